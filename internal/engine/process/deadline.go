package process

// A limit on turns, such as `until … or turns >= 50`, needs no states of its own: the
// chain is built once without it, and stepped that many times. The limit may be any comparison
// that is affine in the turns, or in a state that counts them. A plan does need the turns in its states.

import (
	"cmp"
	"maps"
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
)

// limit is a part of `until` that holds when factor * turns + rest is in one of some orders to 0.
type limit struct {
	source       *ir.Expr
	holds        num.Order
	factor, rest *ir.Expr

	factorValue, restValue func() value.Value // once it is compiled
}

// findLimits takes the limits on turns out of `until`, if nothing else reads the turns.
func (l *layout) findLimits() {
	turns := l.source.Process.Turns
	isReadInTurn := func(v *ir.Var) bool {
		return slices.ContainsFunc(l.points, func(at *point) bool { return at != l.turn && at.target != v && at.expr != nil && at.expr.Free.Has(v) })
	}
	if l.hasChoices() || l.scope.atEnd != nil || isReadInTurn(turns) {
		return
	}
	counts := analysis.Inductions(l.source, read(turns))
	maps.DeleteFunc(counts, func(v *ir.Var, _ *ir.Expr) bool { return isReadInTurn(v) })
	var limits []limit
	var rest *ir.Expr
	for _, condition := range analysis.Disjuncts(l.turn.expr) {
		if found, isLimit := l.limitIn(analysis.Substitute(condition, counts)); isLimit {
			limits = append(limits, found)
		} else if rest == nil {
			rest = condition
		} else {
			rest = l.turn.expr.NewNode(ir.OpOr, ir.Bool, rest, condition)
			ir.Refresh(rest)
		}
	}
	rest = cmp.Or(rest, l.turn.expr.NewBool(false))
	if limits != nil && !rest.Free.Has(turns) {
		l.turn.expr, l.limits = rest, limits
	}
}

func (l *layout) limitIn(condition *ir.Expr) (limit, bool) {
	turns := ir.VarSet{l.source.Process.Turns}
	var flipped num.Order
	if condition.Op == ir.OpNot {
		condition, flipped = condition.Args[0], num.Less|num.Equal|num.Greater
	}
	if condition.Op != ir.OpCompare || condition.Random || !slices.Equal(condition.Free.Within(l.changing), turns) {
		return limit{}, false
	}
	form := analysis.Difference(condition, turns)
	rest := cmp.Or(form.Rest, condition.NewInt(0))
	return limit{source: condition, holds: condition.Holds ^ flipped, factor: form.Factor(turns[0]), rest: rest}, form.IsPure()
}

// firstLimit returns the first turn at which some limit holds, or Endless.
func (p *Process) firstLimit() int64 {
	first := int64(Endless)
	for _, l := range p.limits {
		factor, hasFactor := l.factorValue().Num()
		rest, hasRest := l.restValue().Num()
		root, _ := rest.Neg().Div(factor) // with no factor, only turn 0 has to be tried
		candidates := []num.Num{{}, root.Round(num.Ceil), root.Round(num.Floor).Add(num.Int(1))}
		if !hasFactor || !hasRest || !candidates[1].IsExact() || !candidates[2].IsExact() {
			panic(diag.Errorf(l.source.Span, "a limit on turns must be a number that is known exactly"))
		}
		for _, candidate := range candidates {
			turn, fits := candidate.Int64()
			if fits && turn >= 0 && factor.Mul(candidate).Add(rest).Compare(num.Num{})&^l.holds == 0 {
				first = min(first, turn)
			}
		}
	}
	return first
}
