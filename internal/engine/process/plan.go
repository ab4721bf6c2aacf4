package process

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/analysis"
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

// objective splits a goal into what its counters earn on the way, and the rest, which the end is worth.
// It leaves the chain in doubt if some of that is not known closely.
func (c *Chain) objective(g goal) markov.Objective {
	sign := num.Int(1)
	if g.minimize {
		sign = num.Int(-1)
	}
	rates := make([]num.Num, len(c.counters))
	for _, term := range analysis.Linearise(g.expr, c.totals).Terms {
		if v := c.variable(term.Var); v.isCounted && c.isFixed(term.Factor) {
			factor, _ := c.host.Value(term.Factor)().Num()
			rates[v.counter] = factor.Mul(sign)
		}
	}
	for _, term := range analysis.Linearise(g.expr, c.scope.stakes).Terms {
		rates[c.variable(term.Var).counter] = c.mostOf(term.Factor, sign)
	}
	worths := map[markov.Node]num.Num{}
	least, most := math.Inf(1), math.Inf(-1)
	for node := range c.loadEnds {
		worth := c.meanAtEnd(g).Mul(sign)
		for i, v := range c.counters {
			kept, _ := v.slot.Num()
			worth = worth.Sub(rates[i].Mul(kept))
		}
		least, most = min(least, worth.Float64()), max(most, worth.Float64())
		if !worth.IsZero() {
			worths[node] = worth
		}
	}
	return c.rounded(worths, rates, max(0, most-least))
}

// loadEnds loads each node in which a run ends.
func (c *Chain) loadEnds(yield func(markov.Node) bool) {
	for node := range markov.Node(c.graph.Len()) {
		if c.pointOf(node) != c.end {
			continue
		}
		c.load(node)
		if !yield(node) {
			return
		}
	}
}

func (c *Chain) meanAtEnd(g goal) num.Num {
	mean, isKnown := g.mean()
	if !isKnown {
		panic(diag.Errorf(g.expr.Span, "this objective has no mean that is known%s", c.when(c.end)))
	}
	return mean
}

// plan returns nil if an objective leaves the chain in doubt.
func (c *Chain) plan(explain bool) *markov.Plan {
	defer c.blame()
	objectives := seqs.Map(c.goals, c.objective)
	if c.doubt != "" {
		return nil
	}
	plan, err := c.graph.Plan(c.meter, objectives, explain)
	if noEnd, ok := errors.AsType[*markov.NoEndError](err); ok {
		panic(c.noEnd(noEnd.Trap))
	}
	if gain, ok := errors.AsType[*markov.EndlessGainError](err); ok {
		at := c.load(gain.Node)
		options, _ := c.options(at)
		choice := options[gain.Option].Brief() + c.when(at)
		panic(diag.Errorf(at.statement.Span, "there is no best plan: choosing %s starts a cycle that gains for ever", choice).
			WithNote(c.goals[min(gain.Objective, len(c.goals)-1)].expr.Span, "each time round improves this").
			WithHint("put a cost or a limit on the cycle, such as `until … or turns >= 100`"))
	}
	return plan
}

func (c *Chain) noEnd(trap markov.Node) *diag.Error {
	// The entry is the first node that is trapped when all are, but it has no state to name.
	at := c.load(min(max(trap, 1), markov.Node(c.graph.Len()-1)))
	return diag.Errorf(c.source.Span, "no plan for `%s` is sure to end: whatever is chosen, it goes on for ever%s", c.name(), c.when(at)).
		WithNote(c.source.Args[ir.ProcessUntil].Span, "from there this never comes true").
		WithHint("end the process in that state too, or add an option that leads out of it")
}

// Choice returns what the plan takes at a `choose`, or at each line of an `at once`, where read gives the variables' values.
// A mixed plan goes by draw, which is even from 0 up to 1. It returns nil if the chain has no plan for that state.
func (c *Chain) Choice(statement *ir.Expr, read func(*ir.Var) value.Value, draw func() float64) []value.Value {
	at := c.points[slices.IndexFunc(c.points, func(at *point) bool { return at.statement == statement })]
	node := c.nodeAt(at, read)
	switch {
	case node < 0 || c.doubt != "":
		return nil
	case c.isGame():
		return c.drawMoves(node, at, draw)
	}
	options, _ := c.options(at)
	return options[c.graph.Pick(node):][:1]
}

// ChoiceKey returns the variables that Choice reads at a statement.
func (p *Process) ChoiceKey(statement *ir.Expr) (key ir.VarSet) {
	at := p.points[slices.IndexFunc(p.points, func(at *point) bool { return at.statement == statement })]
	for _, v := range at.key {
		key = append(key, v.Var)
	}
	return key
}

// Doubt says what could not be decided in building the chain, or is "". A chain in doubt has no plan.
func (c *Chain) Doubt() string { return c.doubt }

// Unplanned returns the error for a process whose plan is left in doubt.
func Unplanned(e *ir.Expr, doubt string) *diag.Error {
	return diag.Errorf(e.Span, "the best plan for `%s` cannot be found: %s", e.Span.Source(), cmp.Or(doubt, "a roll has no end")).
		WithHint("limit each roll that has no end, as in `min(explode(d6), 30)`")
}
