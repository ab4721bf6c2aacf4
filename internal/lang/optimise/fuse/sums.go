package fuse

// In `successes(6, p) - 2 * count_of(1, p)` only the difference matters. As one sum it is
// a single row of weights, where two sums would multiply the states. So wherever an
// expression is affine in the results of several sums, those become one fold.

import (
	"cmp"
	"slices"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
)

// merged returns a rewritten operation with its sums merged, where that can be done.
func (s *scanner) merged(e *ir.Expr) *ir.Expr {
	sum := e
	switch {
	case e.Op == ir.OpCompare && e.Args[0].Type.IsNumeric() && e.Args[1].Type.IsNumeric():
		if difference := s.mergeSums(e.NewNumber(ir.OpSub, e.Args...)); difference != nil {
			return e.NewCompare(e.Holds, difference, e.NewInt(0))
		}
		return e
	case e.Op == ir.OpSum && e.Args[0].Op == ir.OpList, e.Op == ir.OpCount && e.Args[0].Op == ir.OpList && e.Args[0].Type.Items().Is(value.KindBool):
		sum = e.NewInt(0)
		for _, item := range e.Args[0].Args {
			sum = e.NewNumber(ir.OpAdd, sum, item)
		}
	case e.Is(ir.OpSmallest, ir.OpLargest) && e.Args[0].Op == ir.OpList && len(e.Args[0].Args) > 1:
		// Taken two at a time, the results need no list, and the tests of the whole pass on to each.
		best := e.Args[0].Args[0]
		for _, item := range e.Args[0].Args[1:] {
			best = e.NewNumber(e.Op.Pairwise(), best, item)
		}
		return best
	case !e.Is(ir.OpAdd, ir.OpSub):
		return e
	}
	return cmp.Or(s.mergeSums(sum), e)
}

// bare returns arithmetic with the statements of its blocks moved to a list, and with the conditions that are sums as those sums.
func (s *scanner) bare(e *ir.Expr, statements *[]*ir.Expr) *ir.Expr {
	switch e.Op {
	case ir.OpBlock:
		return s.bare(open(e, statements), statements)
	case ir.OpAdd, ir.OpSub, ir.OpNeg, ir.OpMul, ir.OpDiv:
		return e.Map(func(arg *ir.Expr) *ir.Expr { return s.bare(arg, statements) })
	case ir.OpCompare:
		if f := s.foldOf(e.Args[0].Var); f != nil && f.isCondition {
			return e.Args[0]
		}
	}
	return e
}

// mergeSums returns a rewritten sum in which the sums over one pool are one fold, or nil if it has no two such.
func (s *scanner) mergeSums(e *ir.Expr) *ir.Expr {
	var statements []*ir.Expr
	e = ir.Annotated(s.bare(e, &statements))
	var sums ir.VarSet
	for _, v := range e.Free {
		f := s.foldOf(v)
		isSum := f != nil && f.gain != nil && !f.readsFaces && f.hands == nil
		if isSum && (sums == nil || s.sourcesBehind(f).Meets(s.sourcesBehind(s.foldOf(sums[0])))) {
			sums = append(sums, v)
		}
	}
	form := analysis.Linearise(e, sums)
	if len(form.Terms) < 2 || !form.IsPure() || slices.ContainsFunc(form.Terms, func(t analysis.Term) bool { return t.Factor.Op != ir.OpConst }) {
		return nil
	}
	merged := s.newFold(e)
	gain := merged.NewInt(0)
	for _, t := range form.Terms {
		f := s.foldOf(t.Var)
		vars, with := append([]*ir.Var{f.face}, f.counts...), []*ir.Expr{merged.NewRead(merged.face)}
		for _, view := range f.taps {
			with = append(with, merged.tap(view))
		}
		// A fold's total is the last thing that it starts and the last that it does.
		merged.starts = append(merged.starts, f.starts[:len(f.starts)-1]...)
		merged.body = append(merged.body, substitute(f.NewSeq(f.body[:len(f.body)-1]...), vars, with).Args...)
		merged.walksFrom(f.directions)
		gain = merged.NewNumber(ir.OpAdd, gain, merged.NewNumber(ir.OpMul, t.Factor, substitute(f.gain, vars, with)))
	}
	reads := merged.finish(merged.total(gain))
	if reads == nil {
		return nil
	}
	if form.Rest != nil {
		reads[0] = merged.NewNumber(ir.OpAdd, reads[0], ir.Clone(form.Rest))
	}
	return ir.Block(e.Span, statements, reads[0])
}

// sourcesBehind returns the sources that a fold reads, itself or through other folds.
func (s *scanner) sourcesBehind(f *fold) ir.VarSet {
	sources := s.sourcesIn(f.code)
	for _, v := range f.code.Free {
		if earlier := s.foldOf(v); earlier != nil {
			sources = sources.With(s.sourcesBehind(earlier)...)
		}
	}
	return sources
}
