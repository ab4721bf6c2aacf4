package lua

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/optimise"
	"github.com/savant/savant/internal/query/report"
)

// To find every value of a definition, at most this many cases are tried.
const mostCases = 200_000

// mostTableBytes is several times what a wiki saves as one page.
const mostTableBytes = 16 << 20

// lookup is an expression that the engine works out for every combination of its keys.
type lookup struct {
	name     string
	query    *ir.Def
	at       *ir.Expr   // what it stands in for
	isResult bool       // it holds a whole result, which may be random
	format   num.Format // of a random result
	keys     []*ir.Def
	entries  []string // as Lua, the last key changing fastest
	obstacle string   // why there are no entries, or ""
}

// newLookup keys a table by inputs. If they have too many values, it tries the
// nearest definitions that Lua can work out, which often have far fewer.
func (p *plan) newLookup(e *ir.Expr, name string) *lookup {
	const longestName = 60
	name = strings.Join(strings.Fields(name), " ")
	if len([]rune(name)) > longestName {
		name = string([]rune(name)[:longestName]) + "…"
	}
	table := &lookup{name: name, at: e, query: &ir.Def{Name: name, Span: e.Span, Body: e, Type: e.Type}}
	inputs, obstacle := p.keysOf(table.query, func(def *ir.Def) bool { return p.covered[def] && p.isListed(def) })
	table.keys = inputs
	if obstacle == "" && p.size(inputs) > float64(p.request.MaxEntries) {
		obstacle = p.tooLarge(name, inputs)
		table.keys, _ = p.keysOf(table.query, p.isListed)
		if p.size(table.keys) <= float64(p.request.MaxEntries) {
			obstacle = ""
		}
	}
	table.obstacle = obstacle
	if obstacle != "" {
		table.keys = nil
	}
	for _, key := range table.keys {
		p.visit(key)
	}
	return table
}

// keysOf returns the first inputs, or definitions that pass the test, on each way down from the query.
func (p *plan) keysOf(query *ir.Def, isKey func(*ir.Def) bool) (keys []*ir.Def, obstacle string) {
	var replaced []*ir.Def
	p.descend(query.Body, func(e *ir.Expr) bool {
		replaced = append(replaced, e.Swapped...)
		return true
	})
	p.descend(query.Body, func(e *ir.Expr) bool {
		// A key is held at one value, so it would not follow a replacement of something that it depends on.
		def := e.Def
		if p.isFollower(def) {
			obstacle = fmt.Sprintf("the used models give `%s` different defaults, and a look-up table has only one; declare it again, or fix it", def.Name)
		}
		follows := slices.IndexFunc(replaced, func(target *ir.Def) bool { return target != def && p.graph.DependsOn(def, target) })
		if !p.isOpen(def) && (follows >= 0 || !isKey(def)) {
			return true
		}
		if follows >= 0 {
			obstacle = fmt.Sprintf("`%s` replaces `%s`, which the default of `%s` follows; fix that input, as in %[3]s=VALUE",
				query.Name, replaced[follows].Name, def.Name)
		}
		if !slices.Contains(keys, def) {
			keys = append(keys, def)
		}
		return false
	})
	// What is replaced wherever it is used needs no key.
	all := slices.Clone(keys)
	return slices.DeleteFunc(keys, func(key *ir.Def) bool {
		return !p.graph.Reaches(query, key, slices.DeleteFunc(slices.Clone(all), func(other *ir.Def) bool { return other == key }))
	}), obstacle
}

// descend visits each mention of a definition under e, and goes into that definition once if visit says so.
func (p *plan) descend(e *ir.Expr, visit func(mention *ir.Expr) bool) {
	p.heedDeadline()
	seen := map[*ir.Def]bool{}
	var into func(e *ir.Expr) bool
	into = func(e *ir.Expr) bool {
		if e.Def != nil && visit(e) && !seen[e.Def] {
			seen[e.Def] = true
			ir.Walk(p.graph.Body(e.Def), into)
		}
		return true
	}
	ir.Walk(e, into)
}

// isListed reports whether def is a value that Lua works out with no table, and of which all cases are known.
func (p *plan) isListed(def *ir.Def) bool {
	body := p.graph.Body(def)
	return def.Kind == ir.DefValue &&
		!p.anyUnder(body, func(e *ir.Expr) bool { return !isSupported(e.Op) }) &&
		p.anyUnder(body, func(e *ir.Expr) bool { return e.Def != nil && p.isOpen(e.Def) }) &&
		p.valuesOf(def) != nil
}

// valuesOf returns all that a key can be, and perhaps more, or nil if that is too many.
func (p *plan) valuesOf(def *ir.Def) []value.Value {
	if values, known := p.values[def]; known {
		return values
	}
	var values []value.Value
	if p.isOpen(def) {
		count, ok := def.Domain.Len()
		if ok && count <= int64(max(mostCases, p.request.MaxEntries)) {
			for i := range count {
				values = append(values, def.Domain.At(i))
			}
		}
		p.values[def] = values
		return values
	}
	p.values[def] = nil // while its own cases are tried
	query := &ir.Def{Name: def.Name, Span: def.Span, Body: p.graph.Body(def), Type: def.Type}
	keys, obstacle := p.keysOf(query, p.isListed)
	if obstacle != "" || p.size(keys) > mostCases {
		return nil
	}
	distinct, room := value.NewTable(1), mostTableBytes
	err := p.tabulate(query, keys, func(result eval.Result, mistake error) error {
		// A case with a mistake in it may never arise, and Lua reports it if it does.
		if mistake == nil {
			c, isWritable := literal(result.Value, nil)
			room -= len(c.text)
			if room < 0 || !isWritable || !result.Value.IsExact() {
				return errors.ErrUnsupported
			}
			if _, isNew := distinct.Add([]value.Value{result.Value}); isNew {
				values = append(values, result.Value)
			}
		}
		return nil
	})
	if err != nil {
		return nil
	}
	slices.SortFunc(values, value.Cmp)
	p.values[def] = values
	return values
}

func (p *plan) size(keys []*ir.Def) float64 {
	const endless = 1e100
	size := 1.0
	for _, key := range keys {
		size *= cmp.Or(float64(len(p.valuesOf(key))), endless)
	}
	return size
}

func (p *plan) tooLarge(name string, inputs []*ir.Def) string {
	var parts []string
	for _, input := range inputs {
		count := "too many values"
		if values := p.valuesOf(input); values != nil {
			count = diag.Count(len(values), "value")
		}
		parts = append(parts, fmt.Sprintf("%s (%s)", input.Name, count))
	}
	return fmt.Sprintf("`%s` involves chance, and a look-up table over %s would have more than %d entries",
		name, strings.Join(parts, ", "), p.request.MaxEntries)
}

func (p *plan) link(query *ir.Def, keys []*ir.Def) (*ir.Program, error) {
	limits := budget.Limits{Time: cmp.Or(p.request.Limits.StageTime(), -1)}
	return optimise.Link(budget.NewMeter(p.ctx, limits, nil), p.graph, []*ir.Def{query}, keys)
}

// tabulate answers the query for each combination of the keys. A mistake in the model is passed on, but an exhausted budget ends it.
func (p *plan) tabulate(query *ir.Def, keys []*ir.Def, take func(result eval.Result, mistake error) error) error {
	program, err := p.link(query, keys)
	if err != nil {
		return err
	}
	machine, total := p.request.Start(program), int(p.size(keys))
	answer := func(n int) (eval.Result, error) {
		for i, rest := len(keys)-1, n; i >= 0; i-- {
			values := p.valuesOf(keys[i])
			machine.Set(i, values[rest%len(values)])
			rest /= len(values)
		}
		return machine.Eval(p.ctx, 0)
	}
	forecast := pace{limit: p.request.Limits.Work, total: total, try: func(n int) int64 {
		_, _ = answer(n)
		return machine.Spent()
	}}
	var spent int64
	for n := range total {
		if forecast.isHopeless(n, spent) {
			return fmt.Errorf("its %d entries would take too much work", total)
		}
		if progress := p.request.Progress; progress != nil {
			progress(query.Name, int64(n), int64(total))
		}
		result, mistake := answer(n)
		spent += machine.Spent()
		p.heedDeadline()
		if _, isStop := errors.AsType[*budget.Stop](mistake); isStop {
			return mistake
		}
		if err := take(result, mistake); err != nil {
			return err
		}
	}
	return nil
}

func (p *plan) fill(table *lookup) {
	if table.obstacle != "" {
		return
	}
	var firstMistake error
	answered, room := false, mostTableBytes
	err := p.tabulate(table.query, table.keys, func(result eval.Result, mistake error) error {
		if mistake != nil {
			firstMistake = cmp.Or(firstMistake, mistake)
			table.entries = append(table.entries, "{ error = "+quoted(diag.All(mistake)[0].Message)+" }")
			return nil
		}
		entry, isWritable := table.entry(result)
		if !isWritable {
			return errors.New("its value is one that Lua cannot hold")
		}
		room -= len(entry)
		if room < 0 {
			return fmt.Errorf("it would take more than %d MB", mostTableBytes>>20)
		}
		table.entries, answered = append(table.entries, entry), true
		return nil
	})
	if err == nil && !answered {
		err = firstMistake
	}
	if err != nil {
		table.entries = nil
		table.obstacle = fmt.Sprintf("`%s` needs a look-up table, but %s", table.name, diag.All(err)[0].Message)
	}
}

func (t *lookup) entry(result eval.Result) (string, bool) {
	d := result.Dist
	if d != nil && d.Len() == 1 && d.Value(0).IsExact() {
		result = eval.Result{Value: d.Value(0)}
	}
	if result.Dist == nil {
		if x, _ := result.Value.Num(); result.Value.Kind() == value.KindNumber {
			return numberEntry(x)
		}
		c, ok := literal(result.Value, nil)
		return "{ " + c.text + " }", ok
	}
	answer := report.Answer{Question: report.Question{Format: t.format}, Result: result}
	parts := []string{quoted(answer.Summary(report.Style{})), "false", "false", "false"}
	if d := result.Dist; d.IsNumeric() {
		for i, statistic := range []func() (num.Num, bool){answer.Mean, d.Least, d.Most} {
			x, ok := statistic()
			if ok && !x.IsTail() {
				parts[1+i], _ = numberEntry(x)
			}
		}
	}
	return "{ " + strings.Join(parts, ", ") + " }", true
}

// numberEntry puts a fraction in quotes, so that only the entry that is asked for is worked out.
func numberEntry(x num.Num) (string, bool) {
	c, ok := numberLiteral(x)
	if !c.isPlain && fitsDoubles(x) {
		return quoted(x.String()), true
	}
	return c.text, ok
}
