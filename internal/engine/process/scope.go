package process

import (
	"slices"

	"github.com/savant/savant/internal/lang/ir"
)

// Scope says which uses a compiled process can serve. The zero Scope serves a plan.
type Scope struct {
	fields ir.VarSet // the states whose final values can be read
	feeds  bool      // totals are added to one another, and so have only moments
	stakes ir.VarSet // the states that are kept only up to a cap
	// atEnd is set for Rewards, whose chain must hold all that these read, and any limit on turns.
	atEnd []*ir.Expr
}

// ScopeOf returns what a process should be compiled for, to serve one use of it. The fields that other
// uses read are included if they leave the states as they are, so that the uses can share one chain.
func ScopeOf(e *ir.Expr) Scope {
	var own, all ir.VarSet
	for i, v := range e.Process.States {
		if e.Process.Demands[i].IsRead() {
			own = append(own, v)
		}
		if e.Process.Shared.Body.Process.EverRead.Has(v) {
			all = append(all, v)
		}
	}
	if fed := (Scope{fields: own, feeds: true}); newLayout(e, fed).servesWithFeeds() {
		return fed
	}
	if len(own) < len(all) && newLayout(e, Scope{fields: own}).stateSize() < newLayout(e, Scope{fields: all}).stateSize() {
		return Scope{fields: own}
	}
	return Scope{fields: all}
}

// servesWithFeeds reports whether some total feeds another, and only moments are read of them all.
func (l *layout) servesWithFeeds() bool {
	for i, v := range l.allFields() {
		if l.hasFeeds && l.source.Process.Demands[i].ListsValues() && l.roleOf(v).isCounted {
			return false
		}
	}
	return l.hasFeeds
}

// stateSize counts the variables that tell states apart.
func (l *layout) stateSize() int {
	return len(slices.DeleteFunc(slices.Clone(l.turn.live), func(v *ir.Var) bool { return l.roleOf(v).isOnlyCounted() }))
}

// HeldStates returns the variables of which a use's chain holds every value that a run can reach.
// It returns none if the chain may stop short, at some turn or at some depth of a roll.
func HeldStates(e *ir.Expr, scope Scope) ir.VarSet {
	l := newLayout(e, scope)
	isEndless := slices.ContainsFunc(e.Args, func(code *ir.Expr) bool { return code.Needs&ir.NeedsDepth != 0 })
	if isEndless || l.limits != nil || e.Process.Cutoffs != nil || e.Process.Demands[len(e.Process.States)].Tests != nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(l.turn.live.Without(l.findStakes()...)), func(v *ir.Var) bool {
		role := l.roleOf(v)
		return !role.isKept || role.tests != nil
	})
}
