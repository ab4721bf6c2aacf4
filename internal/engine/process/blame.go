package process

// What a process that is too large says: which variables make it so, and what can be done.

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// blame is deferred around long work. It turns a Stop at a limit into an error that names the largest variables.
func (c *Chain) blame() {
	cause := recover()
	if stop, ok := cause.(*budget.Stop); ok && stop.Limit != "" {
		panic(c.tooLarge(stop))
	} else if cause != nil {
		panic(cause)
	}
}

// Overflow is the cause of the error for a process that is too large. It holds what the chain had shown by then.
type Overflow struct {
	*budget.Stop
	source     *ir.Expr
	sizes      []size
	states     int
	turns      int64 // that were followed
	isComplete bool
	hasChoices bool
}

func (o *Overflow) Unwrap() error { return o.Stop }

func (c *Chain) tooLarge(stop *budget.Stop) *diag.Error {
	o := Overflow{source: c.source, sizes: c.largest(), states: c.states, turns: c.turnsBuilt, isComplete: c.complete, hasChoices: c.hasChoices()}
	return o.Refusal(stop)
}

// Refusal returns the error for passing a limit.
func (o Overflow) Refusal(stop *budget.Stop) *diag.Error {
	o.Stop = stop
	name, why := o.source.Span.Source(), stop.Message
	if stop.Excess != "" {
		why = "it " + stop.Excess
	}
	err := diag.Errorf(o.source.Span, "`%s` is too large: %s", name, why)
	err.Cause = &o
	if o.isComplete && stop.Limit == budget.Outcomes {
		return err.WithHint("limit each total in the question, as in `min(…, 1000)`").WithRemedy(diag.Try(diag.Sample), diag.Raise(stop.Limit))
	}
	for _, s := range o.sizes {
		err.WithNote(s.Span, "`%s` takes %s", s.Name, s.describe(o.isComplete))
	}
	if len(o.sizes) > 0 {
		largest := o.sizes[0]
		err.Hint = o.shrink(largest)
		if largest.readAt != nil {
			err.WithNote(largest.readAt.Span, "this reads `%s`, so each of its values makes other states", largest.Name)
		}
	}
	if !o.hasChoices { // a plan needs every state
		const fewTurns, usualTurns = 10, 100
		if turns := min(o.turns/fewTurns*fewTurns/2, usualTurns); !o.isComplete && turns >= fewTurns {
			err.WithRemedy(diag.Advise("ask only about the first turns, as in `prob(%s.turns <= %d)`", name, turns))
		}
		err.WithRemedy(diag.Try(diag.Sample))
	}
	raise := diag.Raise(stop.Limit)
	if !o.isComplete {
		raise.Text = "if its states do come to an end, " + raise.Text
	}
	return err.WithRemedy(raise)
}

// shrink says how the states could be made fewer. A limit on one variable helps only if it has run far, and the others have few values.
func (o Overflow) shrink(s size) string {
	const fewOthers = 50
	least, _ := s.least.Int()
	most, _ := s.most.Int()
	switch {
	case s.isCollection:
		return fmt.Sprintf("keep only what the rules need of `%s`, such as a count or a sum", s.Name)
	case s.isNumber && !s.isWhole:
		return fmt.Sprintf("round `%s` each turn, so that it has fewer values", s.Name)
	case len(o.sizes) > 1 && o.states > fewOthers*s.values:
		names := seqs.Map(o.sizes, func(s size) string { return "`" + s.Name + "`" })
		return fmt.Sprintf("count %s in larger units or leave one out, as each combination of them is a state", diag.Join(names, "and"))
	case !s.isWhole || o.isComplete || least > 0 && s.isFalling:
		return fmt.Sprintf("count `%s` in larger units", s.Name)
	case -least > most/10:
		return fmt.Sprintf("limit `%s` in `until`, as in `or abs(%[1]s) >= 1000`", s.Name)
	case s.readAt != nil:
		return fmt.Sprintf("cap `%s` where it is read, as in `min(%[1]s, 1000)`", s.Name)
	}
	return fmt.Sprintf("limit `%s` in `until`, as in `or %[1]s >= 1000`", s.Name)
}

// size is the range of one variable over the nodes.
type size struct {
	*ir.Var
	readAt            *ir.Expr
	values            int
	isCollection      bool // a list, a record or a text
	isNumber, isWhole bool
	least, most       value.Value // if it is a number that is not long
	isFalling         bool        // it began at its most
}

func (s size) describe(isComplete bool) string {
	text := diag.Count(s.values, "value")
	if !isComplete {
		text = "at least " + text
	}
	if s.isWhole {
		text += fmt.Sprintf(", from %s to %s", s.least.Brief(), s.most.Brief())
	}
	return text
}

// largest returns the named variables that have the most values.
func (c *Chain) largest() (sizes []size) {
	const mostNamed = 3
	seen := map[*variable]*[]int32{}
	lists := make([][]*[]int32, len(c.points)) // by point and place in its key
	for _, at := range c.points {
		for _, v := range at.key {
			seen[v] = cmp.Or(seen[v], new([]int32))
			lists[at.index] = append(lists[at.index], seen[v])
		}
	}
	for node := range int32(c.nodes.len()) {
		row := c.nodes.row(node)
		for i, list := range lists[row[0]] {
			if last := len(*list) - 1; last < 0 || (*list)[last] != row[1+i] {
				*list = append(*list, row[1+i])
			}
		}
	}
	for v, list := range seen {
		if len(*list) == 0 || v.Name == "" {
			continue
		}
		first := c.codes.value((*list)[0])
		slices.Sort(*list)
		if codes := slices.Compact(*list); len(codes) > 1 {
			sizes = append(sizes, c.sizeOf(v, first, codes))
		}
	}
	slices.SortFunc(sizes, func(a, b size) int { return cmp.Or(b.values-a.values, a.Span.Start-b.Span.Start) })
	return sizes[:min(len(sizes), mostNamed)]
}

func (c *Chain) sizeOf(v *variable, first value.Value, codes []int32) size {
	s := size{Var: v.Var, readAt: v.readAt, values: len(codes), least: first, most: first}
	s.isCollection = slices.Contains([]value.Kind{value.KindList, value.KindRecord, value.KindText}, first.Kind())
	s.isNumber = first.Kind() == value.KindNumber
	for _, code := range codes {
		x := c.codes.value(code)
		if _, isWhole := x.Int(); !isWhole {
			n, _ := x.Num()
			s.isNumber = s.isNumber && n.IsExact() && n.Round(num.Floor).Cmp(n) != 0
			return s
		}
		if value.Cmp(x, s.least) < 0 {
			s.least = x
		} else if value.Cmp(x, s.most) > 0 {
			s.most = x
		}
	}
	s.isWhole, s.isFalling = s.isNumber, value.Same(first, s.most)
	return s
}
