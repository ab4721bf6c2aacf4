package analysis

// `prob(walk.turns <= 20 and walk.gold > 5)` is the same whatever a walk does after its
// twentieth turn, and so is anything that is `given` such a condition. So the process need
// not be followed further, even if it has no end of states.
//
// A cutoff is a test of the turns that must hold for a condition to be true, or else one that must hold for it
// to be false. If the test fails for all the turns from some point on, and for endless turns too,
// then the runs that go so far may be taken never to end.

import (
	"cmp"
	"maps"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/lang/ir"
)

// Cutoffs returns the cutoffs of the calls of processes in every statistic and query.
func Cutoffs(defs, queries []*ir.Def) map[*ir.Expr][]*ir.Expr {
	found := map[*ir.Expr][]*ir.Expr{}
	for _, query := range queries {
		findCutoffs(query.Body, false, found)
	}
	for _, def := range defs {
		for e := range ir.Nodes(def.Body) {
			if e.Op.IsStatistic() {
				findCutoffs(e.Args[0], e.Op == ir.OpProb, found)
			}
		}
	}
	return found
}

func findCutoffs(subject *ir.Expr, isCondition bool, found map[*ir.Expr][]*ir.Expr) {
	condition, outcomes := subject, []bool{true, false}
	for condition.Op == ir.OpBlock {
		condition = condition.Last()
	}
	if condition.Op == ir.OpGiven {
		condition, outcomes = condition.Args[1], outcomes[:1]
	} else if !isCondition {
		return
	}
	ir.Walk(subject, func(e *ir.Expr) bool {
		if e.CallsProcess() {
			g := &guard{values: Values{}.record(subject), outer: subject.Free.Without(ir.Bound(subject)...), call: e}
			for _, outcome := range outcomes {
				if test := g.necessary(condition, outcome); test != nil {
					found[e] = append(found[e], test)
				}
			}
		}
		return e.Vars == nil && !e.Op.IsStatistic() // a call in a loop is rolled many times
	})
}

// guard finds the cutoffs of one call.
type guard struct {
	values Values
	outer  ir.VarSet
	call   *ir.Expr
	visits int
}

// follow returns the expression whose value e has.
func (g *guard) follow(e *ir.Expr) *ir.Expr {
	const mostVisits = 1000
	g.visits++
	switch {
	case g.visits > mostVisits:
	case e.Op == ir.OpBlock:
		return g.follow(e.Last())
	case e.Op == ir.OpLocal && g.values[e.Var] != nil:
		return g.follow(g.values[e.Var])
	case e.Op == ir.OpCall && !e.Def.Random && len(e.Args) > 0:
		if code := opened(e); code != nil {
			maps.Copy(g.values, Values{}.record(code))
			for i, arg := range e.Args {
				if param := code.Args[i].Var; g.values[param] != nil {
					g.values[param] = arg
				}
			}
			return g.follow(code)
		}
	}
	return e
}

// necessary returns a test of the turns that holds whenever a condition has that outcome, or nil.
func (g *guard) necessary(condition *ir.Expr, outcome bool) *ir.Expr {
	e := g.follow(condition)
	switch e.Op {
	case ir.OpNot:
		return g.necessary(e.Args[0], !outcome)
	case ir.OpAnd, ir.OpOr:
		a, b := g.necessary(e.Args[0], outcome), g.necessary(e.Args[1], outcome)
		needsBoth := (e.Op == ir.OpAnd) == outcome
		switch {
		case a != nil && b != nil && needsBoth:
			return node(ir.OpAnd, e, ir.Bool, a, b)
		case a != nil && b != nil:
			return node(ir.OpOr, e, ir.Bool, a, b)
		case needsBoth:
			return cmp.Or(a, b)
		}
	case ir.OpCompare, ir.OpIn, ir.OpInRange:
		// An induction variable can stand for the turns only where it is false of a run that never ends, as it then has no value.
		isFalseOfNothing := outcome && (e.Op != ir.OpCompare || e.Holds != num.Less|num.Greater)
		test := g.operation(e, isFalseOfNothing)
		switch {
		case test == nil || !test.Free.Has(ir.Hole):
		case outcome:
			return test
		default:
			return node(ir.OpNot, e, ir.Bool, test)
		}
	}
	return nil
}

// operation returns a primitive in terms of the turns and the outer variables, or nil.
func (g *guard) operation(e *ir.Expr, allowsInductions bool) *ir.Expr {
	test := e.Map(func(arg *ir.Expr) *ir.Expr { return g.operand(arg, allowsInductions) })
	if slices.Contains(test.Args, nil) {
		return nil
	}
	return refreshed(test)
}

func (g *guard) operand(e *ir.Expr, allowsInductions bool) *ir.Expr {
	if fixed := g.values.fixed(e, g.outer, 0); fixed != nil && fixed.Needs&ir.NeedsChance == 0 {
		return fixed
	}
	e = g.follow(e)
	if e.Op.IsArithmetic() {
		return g.operation(e, allowsInductions)
	}
	if e.Op != ir.OpField || g.follow(e.Args[0]) != g.call {
		return nil
	}
	process, turns := g.call.Def.Body, local(e, ir.Hole)
	if e.Value.Text() == process.Process.Turns.Name {
		return turns
	}
	for v, value := range Inductions(process, turns) {
		if allowsInductions && v.Name == e.Value.Text() && len(value.Free) == 1 {
			return value
		}
	}
	return nil
}
