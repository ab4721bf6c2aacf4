package lua

// What has too many inputs for a table may still have few dice. Then the module
// plays it: the runtime tries every way that the rolls can fall. That is slower than
// a table and grows with the dice, so it is a last resort, for rolls in no loop.

import (
	"maps"
	"math"
	"slices"

	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/ir"
)

const (
	// mostPlays holds at the default inputs. The runtime allows three times as many, for other inputs.
	mostPlays = 10_000
	// usualOutcomes stands in for those of a roll that depends on a variable.
	usualOutcomes = 12
)

var unplayable = math.Inf(1)

// rollFunctions and statistics name the runtime's functions for the operations that can be played.
var (
	rollFunctions = map[ir.Op]string{
		ir.OpDice: "dice", ir.OpKeepHighest: "highest", ir.OpKeepLowest: "lowest", ir.OpUniform: "uniform",
		ir.OpChance: "chance", ir.OpBinomial: "binomial", ir.OpPick: "pick",
	}
	statistics = map[ir.Op]string{
		ir.OpProb: "prob", ir.OpMean: "mean", ir.OpVariance: "variance", ir.OpStdDev: "stddev",
		ir.OpLeast: "least", ir.OpMost: "most", ir.OpQuantile: "quantile",
	}
)

// playWhatHasNoTable takes away each table that cannot be made, where the runtime can play its expression instead.
func (p *plan) playWhatHasNoTable(roots []*ir.Def) {
	tried := map[*lookup]bool{}
	isUntried := func(table *lookup) bool { return table.obstacle != "" && !tried[table] }
	for tables := p.reach(roots...).tables; slices.ContainsFunc(tables, isUntried); tables = p.reach(roots...).tables {
		for _, table := range tables {
			if isUntried(table) && p.tables[table.at] == table && !p.tryToPlay(table, p.openRolls(table.at)) {
				p.tryToPlay(table, nil) // the outcomes of a name are then listed once, which may take fewer plays
			}
			tried[table] = true
		}
	}
}

// tryToPlay reports whether the runtime can play a table's expression, with the given rolls left open.
func (p *plan) tryToPlay(table *lookup, open map[*ir.Expr]bool) bool {
	c := counter{plan: p, open: open, dropped: map[*ir.Expr]bool{}, counting: map[*ir.Def]bool{}}
	plays := c.ways(table.at, newScope(false))
	if !(plays+c.extra <= mostPlays) {
		return false
	}
	for e := range c.dropped {
		// The engine finds the mistakes that show only once a question is linked, and whether a summary can be written.
		answer, ok := p.atDefaults(p.tables[e].query.Body, !p.tables[e].isResult)
		if !ok || answer.Dist != nil && !answer.Dist.IsNumeric() {
			return false
		}
	}
	maps.DeleteFunc(p.tables, func(e *ir.Expr, _ *lookup) bool { return c.dropped[e] })
	maps.Copy(p.open, open)
	p.hasPlays = true
	return true
}

// atDefaults has the engine work out an expression with no free variables, or only link it.
func (p *plan) atDefaults(e *ir.Expr, onlyLink bool) (eval.Result, bool) {
	program, err := p.link(&ir.Def{Span: e.Span, Body: e, Type: e.Type}, nil)
	if err != nil || onlyLink {
		return eval.Result{}, err == nil
	}
	request := p.request.Request
	request.Limits.Outcomes, request.Limits.States, request.Progress = mostPlays, mostPlays, nil
	answer, err := request.Start(program).Eval(p.ctx, 0)
	return answer, err == nil
}

// counter estimates how many plays an expression takes.
type counter struct {
	*plan
	dropped  map[*ir.Expr]bool // the tables that must go
	counting map[*ir.Def]bool  // the definitions that are being counted
	extra    float64           // the plays of inner statistics, and of rolls whose outcomes are listed once
	open     map[*ir.Expr]bool // see wide.go
	widths   []float64         // of the open rolls in the comparison that is being counted
	steps    int
}

// scope is the names that hold one value together, and the rolls that a function's parameters repeat.
type scope struct {
	named    map[*ir.Def]bool
	repeated map[*ir.Var]float64
	replaced bool // a call has replaced something that a table would not follow
}

func newScope(replaced bool) scope {
	return scope{map[*ir.Def]bool{}, map[*ir.Var]float64{}, replaced}
}

// afresh returns the scope in which names are rolled anew, and variables keep their values.
func (s scope) afresh() scope { return scope{map[*ir.Def]bool{}, s.repeated, s.replaced} }

// ways returns about how many ways the rolls of e can fall.
func (c *counter) ways(e *ir.Expr, s scope) float64 {
	const mostSteps = 100_000
	c.heedDeadline()
	c.steps++
	if c.steps > mostSteps {
		return unplayable
	}
	if table := c.tables[e]; table != nil {
		if table.obstacle == "" && !table.isResult && !s.replaced {
			return 1
		}
		c.dropped[e] = true
	}
	switch {
	case e.Def != nil:
		return c.waysOfMention(e, s)
	case statistics[e.Op] != "":
		return c.waysOfStatistic(e, s)
	case c.open[e]:
		const sides = 3 // below, at and above what it is compared with
		width := c.outcomes(e)
		if width > widestPlayed {
			c.widths, width = append(c.widths, width), sides
		}
		return c.waysOfAll(e.Args, s) * width
	case e.Op == ir.OpCompare:
		return c.waysOfComparison(e, s)
	case rollFunctions[e.Op] != "":
		return c.waysOfAll(e.Args, s) * c.outcomes(e)
	case e.Op == ir.OpDraw && e.Args[0].Op == ir.OpLocal:
		return max(s.repeated[e.Args[0].Var], 1)
	case e.Is(ir.OpIf, ir.OpWhen):
		condition := c.ways(e.Args[0], s)
		other := scope{maps.Clone(s.named), s.repeated, s.replaced}
		return condition * max(c.ways(e.Args[1], s), c.ways(e.Args[2], other))
	case e.Op == ir.OpFor || e.Op.IsComprehension():
		list, before := c.ways(e.Args[0], s), c.extra
		if c.waysOfAll(e.Args[1:], s) == 1 {
			c.extra += (c.extra - before) * usualOutcomes
			return list
		}
	case isSupported(e.Op) || e.Op == ir.OpShares:
		return c.waysOfAll(e.Args, s)
	}
	return unplayable
}

func (c *counter) waysOfAll(operands []*ir.Expr, s scope) float64 {
	product := 1.0
	for _, operand := range operands {
		product *= c.ways(operand, s)
	}
	return product
}

func (c *counter) waysOfStatistic(e *ir.Expr, s scope) float64 {
	parts := e.Args[:1]
	if parts[0].Op == ir.OpGiven {
		parts = parts[0].Args
	}
	plays := c.waysOfAll(parts, s.afresh())
	c.extra += plays
	return c.waysOfAll(e.Args[1:], s)
}

func (c *counter) waysOfMention(e *ir.Expr, s scope) float64 {
	def, arguments := e.Def, e.Args[:len(e.Args)-len(e.Swapped)]
	// Lua works a replacement out at the call, which is not where its dice are rolled.
	if slices.ContainsFunc(e.Args[len(arguments):], c.mayRoll) {
		return unplayable
	}
	product, inner := c.waysOfAll(e.Args[len(arguments):], s), newScope(s.replaced || c.replacesWhatIsForgotten(e))
	for i, argument := range arguments {
		if def.Params[i].Repeatable {
			inner.repeated[def.Params[i]] = c.waysOfRepeated(argument, s)
			product = max(product, inner.repeated[def.Params[i]])
		} else {
			product *= c.ways(argument, s)
		}
	}
	switch {
	case c.hasNoDefault(def), !c.hard[def] && !inner.replaced, e.Op == ir.OpName && s.named[def]:
		return product
	case c.counting[def]:
		return unplayable
	case e.Op == ir.OpName:
		s.named[def], inner.named = true, s.named
	}
	c.counting[def] = true
	body := c.ways(c.graph.Body(def), inner)
	c.counting[def] = false
	if c.isRolledAgain(e) && !c.reachesAny(e, c.open) {
		c.extra += body
		return min(body, c.outcomes(e))
	}
	return product * body
}

func (c *counter) waysOfRepeated(e *ir.Expr, s scope) float64 {
	if e.Op == ir.OpLocal {
		return max(s.repeated[e.Var], 1)
	}
	if e.Op != ir.OpRepeat {
		return unplayable
	}
	return c.ways(e.Args[0], s.afresh())
}

// outcomes returns how many a roll has at the default inputs.
func (c *counter) outcomes(roll *ir.Expr) float64 {
	switch {
	case roll.Op == ir.OpChance:
		return 2
	case len(roll.Free) > 0:
		return usualOutcomes
	case roll.Is(ir.OpKeepHighest, ir.OpKeepLowest):
		count, _ := roll.Args[0].Value.Int()
		sides, _ := roll.Args[1].Value.Int()
		c.extra += math.Pow(float64(sides), float64(count))
	}
	answer, ok := c.atDefaults(roll, false)
	switch {
	case !ok:
		return unplayable
	case answer.Dist == nil:
		return 2 // it may have more at other inputs
	}
	return max(float64(answer.Dist.Len()), 2)
}

func (p *plan) mayRoll(e *ir.Expr) bool {
	return p.namesARoll(e) || p.graph.HasOwnDice(e) || ir.Any(e, func(node *ir.Expr) bool { return node.Op == ir.OpRepeat })
}

func (p *plan) namesARoll(e *ir.Expr) (found bool) {
	ir.WalkShared(e, func(node *ir.Expr) { found = found || node.Op == ir.OpName && p.graph.MayRoll(node.Def) })
	return found
}

// isRolledAgain reports whether e is an independent copy of a random name, as in damage().
func (p *plan) isRolledAgain(e *ir.Expr) bool {
	return e.Op == ir.OpCall && e.Def.Kind != ir.DefFunction && len(e.Swapped) == 0 && p.graph.MayRoll(e.Def)
}

func (p *plan) reachesAny(e *ir.Expr, rolls map[*ir.Expr]bool) bool {
	return len(rolls) > 0 && p.anyUnder(e, func(node *ir.Expr) bool { return rolls[node] })
}

// played writes an operation that involves chance.
func (f *function) played(e *ir.Expr) code {
	switch {
	case e.Op == ir.OpDraw:
		return call(f.expr(e.Args[0]).text)
	case e.Op == ir.OpShares:
		return call("roll.shares", "list"+braced(f.operands(e.Args)), e.Value.String())
	case e.Op == ir.OpRepeat:
		return code{text: f.closure(nil, func() {
			if f.namesARoll(e.Args[0]) {
				f.line("local m = roll.afresh(m)")
			}
			f.result(e.Args[0])
		})}
	case e.Op.IsRoll():
		return call("roll."+rollFunctions[e.Op], f.operands(e.Args)...)
	}
	play := f.closure([]string{"m"}, func() {
		subject := e.Args[0]
		if subject.Op == ir.OpGiven {
			f.line("if %s then return nil end", negated(f.condition(subject.Args[1])).text)
			subject = subject.Args[0]
		}
		f.result(subject)
	})
	return call("statistic."+statistics[e.Op], append([]string{"m", play}, f.operands(e.Args[1:])...)...)
}
