package fuse

// In `successes(6, p) - count_of(1, p)` only the difference matters. As one sum it is
// a single row of weights, where two sums would multiply the states.

import (
	"slices"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// term is a part of a sum.
type term struct {
	*ir.Expr
	op ir.Op // OpAdd or OpSub
}

func opposite(op ir.Op) ir.Op { return ir.OpAdd + ir.OpSub - op }

// termsOf takes a sum apart, and moves the statements of its blocks to a list.
func termsOf(e *ir.Expr, op ir.Op, statements *[]*ir.Expr) []term {
	switch e = open(e, statements); e.Op {
	case ir.OpAdd:
		return append(termsOf(e.Args[0], op, statements), termsOf(e.Args[1], op, statements)...)
	case ir.OpSub:
		return append(termsOf(e.Args[0], op, statements), termsOf(e.Args[1], opposite(op), statements)...)
	case ir.OpBlock:
		return termsOf(e, op, statements)
	}
	return []term{{e, op}}
}

// sumIn returns the fold that a term reads, if that is a sum over dice.
func (s *scanner) sumIn(t term) *fold {
	i := slices.IndexFunc(s.folds, func(f *fold) bool {
		read := t.Expr
		if f.isCondition && read.Op == ir.OpCompare {
			read = read.Args[0]
		}
		return read.Op == ir.OpLocal && f.result == read.Var
	})
	if i < 0 || s.folds[i].gain == nil || s.folds[i].readsFaces || s.folds[i].hands != nil {
		return nil
	}
	return s.folds[i]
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

// mergeSums returns a rewritten sum in which the sums over one pool are one fold, or nil if it has no two such.
func (s *scanner) mergeSums(e *ir.Expr) *ir.Expr {
	var statements []*ir.Expr
	var sums, others []term
	for _, t := range termsOf(e, ir.OpAdd, &statements) {
		if f := s.sumIn(t); f != nil && (sums == nil || len(s.sourcesBehind(f).Within(s.sourcesBehind(s.sumIn(sums[0])))) > 0) {
			sums = append(sums, t)
		} else {
			others = append(others, t)
		}
	}
	if len(sums) < 2 {
		return nil
	}
	merged := s.newFold(e)
	gain := merged.whole(0)
	for _, t := range sums {
		f := s.sumIn(t)
		vars, with := append([]*ir.Var{f.face}, f.counts...), []*ir.Expr{merged.read(merged.face)}
		for _, view := range f.taps {
			with = append(with, merged.tap(view))
		}
		// A fold's total is the last thing that it starts and the last that it does.
		merged.starts = append(merged.starts, f.starts[:len(f.starts)-1]...)
		merged.body = append(merged.body, substitute(f.sequence(f.body[:len(f.body)-1]...), vars, with).Args...)
		gain = merged.number(t.op, gain, substitute(f.gain, vars, with))
		merged.walksFrom(f.directions)
	}
	reads := merged.finish(merged.total(gain))
	if reads == nil {
		return nil
	}
	sum := reads[0]
	for _, t := range others {
		sum = merged.number(t.op, sum, t.Expr)
	}
	return ir.Block(e.Span, statements, sum)
}

// merged returns a rewritten operation with its sums merged, where that can be done.
func (s *scanner) merged(e *ir.Expr) *ir.Expr {
	at, sum := maker{e}, e
	switch {
	case e.Op == ir.OpCompare && e.Args[0].Type.IsNumeric() && e.Args[1].Type.IsNumeric():
		if difference := s.mergeSums(at.number(ir.OpSub, e.Args...)); difference != nil {
			return at.compare(e.Holds, difference, at.whole(0))
		}
		return e
	case e.Op == ir.OpSum && e.Args[0].Op == ir.OpList, e.Op == ir.OpCount && e.Args[0].Op == ir.OpList && e.Args[0].Type.Items().Is(value.KindBool):
		sum = at.whole(0)
		for _, item := range e.Args[0].Args {
			sum = at.number(ir.OpAdd, sum, item)
		}
	case e.Op != ir.OpAdd && e.Op != ir.OpSub:
		return e
	}
	if sum = s.mergeSums(sum); sum != nil {
		return sum
	}
	return e
}
