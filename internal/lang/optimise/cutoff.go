package optimise

// `prob(walk.turns <= 20)` is the same whatever a walk does after its twentieth
// turn, and so is anything that is `given` such a condition. So the process need
// not be followed further, even if it has no end of states.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/lang/ir"
)

// cutoffs holds, for some calls of a process, bounds on its turns: a run that passes them all does not count.
type cutoffs map[*ir.Expr][]*ir.Expr

// findCutoffs searches the conditions of every statistic and query.
func (o *optimiser) findCutoffs(queries []*ir.Def) cutoffs {
	found := cutoffs{}
	for _, query := range queries {
		found.search(query.Body, false)
	}
	for _, def := range o.Defs {
		ir.Walk(def.Body, func(e *ir.Expr) bool {
			if e.Op.IsStatistic() {
				found.search(e.Args[0], e.Op == ir.OpProb)
			}
			return true
		})
	}
	return found
}

func (found cutoffs) search(subject *ir.Expr, isCondition bool) {
	condition := subject
	for condition.Op == ir.OpBlock {
		condition = condition.Last()
	}
	if condition.Op == ir.OpGiven {
		condition = condition.Args[1]
	} else if !isCondition {
		return
	}
	for call, bounds := range namesIn(subject).cutoffsOf(condition) {
		found[call] = bounds
	}
}

// names holds the variables that are set inside a statistic, with the value of those that only ever have one.
type names map[*ir.Var]*ir.Expr

func namesIn(subject *ir.Expr) names {
	ns := names{}
	ir.Walk(subject, func(e *ir.Expr) bool {
		if e.Op == ir.OpAssign {
			_, again := ns[e.Var]
			if ns[e.Var] = e.Args[0]; again || subject.Free.Has(e.Var) {
				ns[e.Var] = nil
			}
		}
		if len(e.Vars) == 0 {
			return true
		}
		for _, v := range ir.Bound(e) {
			ns[v] = nil
		}
		return false
	})
	return ns
}

// follow returns the expression whose value e has.
func (ns names) follow(e *ir.Expr) *ir.Expr {
	switch {
	case e.Op == ir.OpBlock:
		return ns.follow(e.Last())
	case e.Op == ir.OpLocal && ns[e.Var] != nil:
		return ns.follow(ns[e.Var])
	}
	return e
}

// cutoffsOf returns the calls that must end in time for a condition to hold.
func (ns names) cutoffsOf(condition *ir.Expr) cutoffs {
	found := cutoffs{}
	switch e := ns.follow(condition); e.Op {
	case ir.OpAnd:
		found = ns.cutoffsOf(e.Args[0])
		for call, bounds := range ns.cutoffsOf(e.Args[1]) {
			found[call] = bounds
		}
	case ir.OpOr:
		others := ns.cutoffsOf(e.Args[1])
		for call, bounds := range ns.cutoffsOf(e.Args[0]) {
			if others[call] != nil {
				found[call] = slices.Concat(bounds, others[call])
			}
		}
	case ir.OpCompare:
		if e.Holds&num.Greater == 0 {
			ns.addBounds(found, e.Args[0], e.Args[1])
		}
		if e.Holds&num.Less == 0 {
			ns.addBounds(found, e.Args[1], e.Args[0])
		}
	case ir.OpInRange:
		ns.addBounds(found, e.Args[0], e.Args[1], e.Args[2])
	}
	return found
}

// addBounds records bounds on a value, if that is the turns of a process and they are known before it is rolled.
func (ns names) addBounds(found cutoffs, bounded *ir.Expr, bounds ...*ir.Expr) {
	field := ns.follow(bounded)
	if field.Op != ir.OpField {
		return
	}
	call := ns.follow(field.Args[0])
	if call.Op != ir.OpCall || !isProcess(call.Def) || field.Value.Text() != call.Def.Body.Process.Turns.Name {
		return
	}
	isSetInside := func(v *ir.Var) bool { _, isSet := ns[v]; return isSet }
	for i, bound := range bounds {
		if bounds[i] = ns.follow(bound); bounds[i].Random || bounds[i].Needs&ir.NeedsChance != 0 || slices.ContainsFunc(bounds[i].Free, isSetInside) {
			return
		}
	}
	found[call] = bounds
}
