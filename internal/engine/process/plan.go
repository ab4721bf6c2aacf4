package process

import (
	"cmp"
	"errors"
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/markov"
)

// goal is a compiled objective.
type goal struct {
	expr     *ir.Expr
	minimize bool
	mean     func() (num.Num, bool) // in the loaded state
}

func (p *Process) compileGoal(e *ir.Expr, minimize bool) goal {
	if e.Op == ir.OpNeg {
		return p.compileGoal(e.Args[0], !minimize)
	}
	g := goal{expr: e, minimize: minimize}
	if e.Random {
		roll := p.host.Roll(e)
		g.mean = func() (num.Num, bool) { return roll().Mean() }
	} else {
		get := p.host.Value(e)
		g.mean = func() (num.Num, bool) {
			x, ok := get().Num()
			return x.Tail().Mean, ok && x.Tail().HasMean
		}
	}
	return g
}

// factor is a fixed number that a term is multiplied or divided by. With no expression it is -1.
type factor struct {
	expr    *ir.Expr
	divides bool
}

// eachTerm takes a sum apart into terms, each with the fixed factors that it is scaled by.
func (l *layout) eachTerm(e *ir.Expr, visit func(term *ir.Expr, factors []factor), factors ...factor) {
	with := func(f factor) []factor { return append(slices.Clip(factors), f) }
	switch {
	case e.Op == ir.OpAdd:
		l.eachTerm(e.Args[0], visit, factors...)
		l.eachTerm(e.Args[1], visit, factors...)
	case e.Op == ir.OpSub:
		l.eachTerm(e.Args[0], visit, factors...)
		l.eachTerm(e.Args[1], visit, with(factor{})...)
	case e.Op == ir.OpNeg:
		l.eachTerm(e.Args[0], visit, with(factor{})...)
	case (e.Op == ir.OpMul || e.Op == ir.OpDiv) && l.isFixed(e.Args[1]):
		l.eachTerm(e.Args[0], visit, with(factor{e.Args[1], e.Op == ir.OpDiv})...)
	case e.Op == ir.OpMul && l.isFixed(e.Args[0]):
		l.eachTerm(e.Args[1], visit, with(factor{expr: e.Args[0]})...)
	default:
		visit(e, factors)
	}
}

// objective splits a goal into what its counters earn on the way, and the rest, which the end is worth.
func (c *Chain) objective(g goal) markov.Objective {
	sign := num.Int(1)
	if g.minimize {
		sign = num.Int(-1)
	}
	rates := make([]num.Num, len(c.counters))
	c.eachTerm(g.expr, func(term *ir.Expr, factors []factor) {
		if len(term.Free.Within(c.scope.stakes)) > 0 {
			c.overrate(rates, term, c.product(sign, factors))
		} else if v := c.variables[term.Var]; term.Op == ir.OpLocal && v != nil && v.isCounted {
			rates[v.counter] = rates[v.counter].Add(c.product(sign, factors))
		}
	})
	worths := map[markov.Node]num.Num{}
	for node := range markov.Node(c.graph.Len()) {
		if c.points[c.nodes.row(node)[0]] != c.end {
			continue
		}
		c.load(node)
		worth, ok := g.mean()
		if !ok {
			panic(diag.Errorf(g.expr.Span, "this objective has no mean that is known%s", c.when(c.end)))
		}
		worth = worth.Mul(sign)
		for i, v := range c.counters {
			kept, _ := v.slot.Num()
			worth = worth.Sub(rates[i].Mul(kept))
			c.Rounded = c.Rounded || !rates[i].IsZero() && c.tallies[i].loose
		}
		if !worth.IsZero() {
			worths[node] = c.exactly(worth)
		}
	}
	if len(worths) == 0 {
		return markov.Objective{Rates: rates}
	}
	return markov.Objective{Worth: func(end markov.Node) num.Num { return worths[end] }, Rates: rates}
}

func (c *Chain) product(x num.Num, factors []factor) num.Num {
	for _, f := range factors {
		by := num.Int(-1)
		if f.expr != nil {
			by, _ = c.host.Value(f.expr)().Num()
		}
		if f.divides {
			by, _ = num.Int(1).Div(by) // the objective itself reports a zero
		}
		x = x.Mul(by)
	}
	return c.exactly(x)
}

// exactly rounds an interval, and notes that the plan is then no longer proved best.
func (c *Chain) exactly(x num.Num) num.Num {
	if x.IsExact() {
		return x
	}
	c.Rounded, c.Vague = true, true
	return num.FromFloat(x.Float64())
}

func (c *Chain) plan(explain bool) *markov.Plan {
	defer c.blame()
	objectives := make([]markov.Objective, len(c.goals))
	for i, g := range c.goals {
		objectives[i] = c.objective(g)
	}
	plan, err := c.graph.Plan(c.meter, objectives, explain)
	if noEnd, ok := errors.AsType[*markov.NoEndError](err); ok {
		panic(c.noEnd(noEnd.Trap))
	}
	if gain, ok := errors.AsType[*markov.EndlessGainError](err); ok {
		at := c.load(gain.Node)
		options, _ := c.options(at)
		panic(diag.Errorf(at.statement.Span, "there is no best plan: choosing %s%s starts a cycle that gains for ever", options[gain.Option].Brief(), c.when(at)).
			WithNote(c.goals[min(gain.Objective, len(c.goals)-1)].expr.Span, "each time round improves this").
			WithHint("put a cost or a limit on the cycle, such as `until … or turns >= 100`"))
	}
	return plan
}

func (c *Chain) noEnd(trap markov.Node) *diag.Error {
	// The entry is the first node that is trapped when all are, but it has no state to name.
	at := c.load(min(max(trap, 1), markov.Node(c.graph.Len()-1)))
	return diag.Errorf(c.source.Span, "no plan for `%s` is sure to end: whatever is chosen, it goes on for ever%s", c.name(), c.when(at)).
		WithNote(c.source.Args[untilArg].Span, "from there this never comes true").
		WithHint("end the process in that state too, or add an option that leads out of it")
}

// Choice returns the option that the plan takes at a `choose`, where read gives the
// variables' values. It reports false if the chain has no plan for that state.
func (c *Chain) Choice(statement *ir.Expr, read func(*ir.Var) value.Value) (value.Value, bool) {
	at := c.points[slices.IndexFunc(c.points, func(at *point) bool { return at.statement == statement })]
	for _, v := range at.key {
		*v.slot = read(v.Var)
	}
	node := c.nodes.find(c.keyAt(at))
	if node < 0 || c.doubt != "" {
		return value.Value{}, false
	}
	options, _ := c.options(at)
	return options[c.graph.Pick(node)], true
}

// Doubt says what could not be decided in building the chain, or is "". A chain in doubt has no plan.
func (c *Chain) Doubt() string { return c.doubt }

// Unplanned returns the error for a process whose plan is left in doubt.
func Unplanned(e *ir.Expr, doubt string) *diag.Error {
	return diag.Errorf(e.Span, "the best plan for `%s` cannot be found: %s", e.Span.Source(), cmp.Or(doubt, "a roll has no end")).
		WithHint("limit each roll that has no end, as in `min(explode(d6), 30)`")
}
