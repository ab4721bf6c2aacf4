package fuse

// `p[1] > q[1]` needs neither die's number, only which of the two turns up first as
// the faces are walked down. That makes it a sum over the faces, of 0 or 1, and
// so a count of many such comparisons is a single sum too (sums.go).

import (
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// rankedDie is one die of a static view, by its place in some order.
type rankedDie struct {
	*ir.Expr // the index
	pool     *ir.Expr
	order    order
	place    *ir.Expr
}

// rankedDieOf returns nil unless e is such a die, and is a number.
func (s *scanner) rankedDieOf(e *ir.Expr) *rankedDie {
	if e.Op != ir.OpIndex {
		return nil
	}
	view, place := s.view(e.Args[0]), s.known(e.Args[1])
	if view == nil || place == nil {
		return nil
	}
	pool, order := unsorted(s.relabelled(view, false))
	if !s.isStatic(pool, false) || !e.Type.Is(value.KindNumber) && !pool.Type.Items().Is(value.KindNumber) {
		return nil
	}
	return &rankedDie{e, pool, order, place}
}

// only returns the view of just that die, which is empty if there is none.
func (f *fold) only(die *rankedDie) *ir.Expr {
	upTo := f.number(ir.OpMax, ir.Clone(die.place), f.whole(0))
	return f.cut(-die.order, f.whole(1), f.cut(die.order, upTo, die.pool))
}

// foldDuel returns what stands for a comparison of two single dice, or nil if e is anything else.
func (s *scanner) foldDuel(e *ir.Expr) *ir.Expr {
	if e.Op != ir.OpCompare {
		return nil
	}
	left, right := s.rankedDieOf(e.Args[0]), s.rankedDieOf(e.Args[1])
	if left == nil || right == nil {
		return nil
	}
	f := s.newFold(e)
	a, b, isOver := f.tap(f.only(left)), f.tap(f.only(right)), f.carry(ir.Bool, f.truth(false))
	shown := f.number(ir.OpAdd, ir.Clone(a), ir.Clone(b))
	// A face that is a tail does not equal itself for certain.
	holds := f.node(ir.OpIf, ir.Bool, f.compare(num.Equal, a, b), f.compare(e.Holds, f.read(f.face), f.read(f.face)), f.compare(e.Holds, ir.Clone(a), ir.Clone(b)))
	gain := f.let(f.orZero(f.and(f.node(ir.OpNot, ir.Bool, f.read(isOver)), f.isPositive(shown)), holds))
	f.onlyIf(f.isPositive(shown), f.set(isOver, f.truth(true)))
	f.isCondition = true
	result := f.isPositive(f.finish(f.total(gain))[0])
	for _, die := range []*rankedDie{right, left} {
		result = f.ifAt(die.Expr, die.place, f.ahead(nil, f.size(fresh(die.pool))), result)
	}
	return result
}
