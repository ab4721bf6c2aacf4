package space

// An unknown worth spreads to the start through chances and through a greatest
// option, but a least option can pass it by. That is right only if no mistake lies
// that way, and if the objective cannot fall below 0 beyond the frontier.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// isCost reports whether what an objective makes least is seen never to be negative, and never to lose from a total.
func (f *flow) isCost(host Host, objective *ir.Expr, minimize bool) bool {
	if minimize {
		return f.isNeverNegative(host, objective, nil)
	}
	return objective.Op == ir.OpNeg && f.isNeverNegative(host, objective.Args[0], nil)
}

// isNeverNegative works by induction over a run, for which it assumes that some variables are not negative so far.
func (f *flow) isNeverNegative(host Host, e *ir.Expr, assumed ir.VarSet) (holds bool) {
	mayBeNegative := func(e *ir.Expr) bool { return !f.isNeverNegative(host, e, assumed) }
	switch {
	case e.Type != nil && e.Type.Is(value.KindBool):
		return true
	case f.countReads(e) == 0:
		succeeds(func() {
			least, isNumber := host.Roll(e)().Value(0).Num()
			holds = isNumber && least.Compare(num.Int(0))&num.Less == 0
		})
		return holds
	case e.Is(ir.OpAdd, ir.OpMul, ir.OpDiv, ir.OpMin, ir.OpMax):
		return !slices.ContainsFunc(e.Args, mayBeNegative)
	case e.Op == ir.OpIf:
		return !slices.ContainsFunc(e.Args[1:], mayBeNegative)
	case e.Op != ir.OpLocal:
		return false
	case assumed.Has(e.Var):
		return true
	}
	const mostAssumed = 4
	assumed = assumed.With(e.Var)
	return len(assumed) <= mostAssumed && !slices.ContainsFunc(f.points, func(at *point) bool {
		return at.target == e.Var && (at.kind == choosing || mayBeNegative(at.expr))
	})
}

// hasFrontier reports whether some of a row's nodes may lead anywhere.
func (r row) hasFrontier() bool { return r.wanted != r.explored || r.at.kind == undecided }

func (s *space) hasFrontier() bool { return slices.ContainsFunc(s.rows, row.hasFrontier) }

// hasSeenEveryEnd reports whether the frontier hides no end that differs from those explored, but for its totals.
func (s *space) hasSeenEveryEnd() bool {
	readsState := func(at *point) bool { return at.kind == ending && at.live != 0 }
	return s.isExplored() || !slices.ContainsFunc(s.points, readsState)
}

// mayReachUnknown reports whether some plan can come to a mistake or to an end with no worth, or else to the frontier if that counts.
func (v *solver) mayReachUnknown(ws worths, frontierCounts bool) bool {
	isSuspect := func(r row) bool { return r.at.kind == failed || frontierCounts && r.hasFrontier() }
	if !slices.ContainsFunc(v.rows, isSuspect) && !slices.ContainsFunc(ws, func(w worth) bool { return w == nil }) {
		return false
	}
	v.needRoom(v.held + v.nodes)
	isUnknown := false
	v.eachReached(func(n node, _ int) bool {
		switch r := &v.rows[n.row]; {
		case r.at.kind == failed:
			isUnknown = true
		case r.at.kind == undecided || !r.explored.has(n.column):
			isUnknown = frontierCounts
		case r.at.kind == ending:
			isUnknown = ws[v.firstEnds[n.row]+int(n.column-r.explored.lo)] == nil
		}
		return !isUnknown
	})
	return isUnknown
}
