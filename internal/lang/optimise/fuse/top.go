package fuse

// In `count_of(max(p), p)` one use of a pool needs the result of another. But the
// faces are walked from the top, so the highest die is known before any die is looked at.

import (
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// topOf returns the static view of numbers whose highest die e is, or nil. e is in terms of the values at the roll.
func (s *scanner) topOf(e *ir.Expr) *ir.Expr {
	if e == nil || e.Op != ir.OpLargest && e.Op != ir.OpIndex {
		return nil
	}
	if place, _ := constantOf(e.Last()); e.Op == ir.OpIndex && place != 1 {
		return nil
	}
	if view := e.Args[0]; s.isStatic(view, false) && view.Type.Items().Is(value.KindNumber) {
		return bare(view)
	}
	return nil
}

func bare(view *ir.Expr) *ir.Expr {
	for view.Op == ir.OpAsPool {
		view = view.Args[0]
	}
	return view
}

// withTop returns a comprehension over a static view that reads the view's highest die from a variable of the loop.
func (f *fold) withTop(each *ir.Expr) *ir.Expr {
	var top *ir.Var
	view := bare(each.Args[0])
	var replace func(e *ir.Expr) *ir.Expr
	replace = func(e *ir.Expr) *ir.Expr {
		if other := f.topOf(e); other == nil || !ir.SameCode(other, view) {
			return e.Map(replace)
		}
		if top == nil {
			isFound := f.carry(ir.Bool, f.truth(false))
			top = f.carry(ir.Number, f.whole(0))
			f.onlyIf(f.and(f.node(ir.OpNot, ir.Bool, f.read(isFound)), f.isPositive(f.tap(each.Args[0]))), f.set(top, f.read(f.face)), f.set(isFound, f.truth(true)))
		}
		return f.read(top)
	}
	replaced := *each
	replaced.Args = []*ir.Expr{each.Args[0], replace(each.Args[1]), replace(each.Args[2])}
	return &replaced
}
