package fuse

// A use of a pool may stand inside another. If it is the same for every die of the outer one, as in
// `count_of(min(p), p)`, it is a fold of its own, and the outer fold reads its result.
//
// If it only compares its dice with the outer die, as in `[x in q for x in p]` or `[x > y for x in p for y in q]`,
// it sees just three kinds of dice: those above the face at hand, at it and below it. The outer fold can count those.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/lang/ir"
)

// inside returns code of the fold, which is in terms of the values at the roll, without its own uses of the pools.
func (f *fold) inside(e *ir.Expr) *ir.Expr {
	if !f.readsSources(e) {
		return e
	}
	outer := *f.scanner
	f.holds, f.loops, f.guards, f.enclosing = map[*ir.Var]*ir.Expr{}, f.loops+1, f.guards+1, append(slices.Clip(f.enclosing), f)
	defer func() {
		f.holds, f.loops, f.guards, f.enclosing = outer.holds, outer.loops, outer.guards, outer.enclosing
	}()
	for _, v := range f.variables() {
		f.holds[v] = nil
	}
	for _, m := range f.sources {
		f.holds[m.Var] = f.NewRead(m.Var)
	}
	if ir.Annotated(e).Op != ir.OpSeq {
		return ir.Annotated(f.value(e))
	}
	body := f.NewSeq(f.statements(e.Args, f.changing)...)
	for _, v := range f.changing {
		f.escape(f.holds[v])
	}
	return ir.Annotated(body)
}

// isOuter reports whether v belongs to a fold around the code at hand, and so changes from face to face.
func (s *scanner) isOuter(v *ir.Var) bool {
	return slices.ContainsFunc(s.enclosing, func(f *fold) bool { return f.variables().Has(v) || f.face == v })
}

func (f *fold) variables() ir.VarSet {
	return ir.Assigned(slices.Concat(f.starts, f.body)...).With(f.changing...).With(f.counts...).With(f.hand)
}

// withinOuter is finish for a fold that reads the face of the one around it. It returns its result as code of that fold, or nil.
func (f *fold) withinOuter(outputs []*ir.Var) []*ir.Expr {
	outer := f.enclosing[len(f.enclosing)-1]
	if f.joins == 0 || f.readsFaces || len(f.starts) != 1 || len(f.taps) != 1 || len(outputs) != 1 {
		return nil
	}
	at, passed := outer.tap(f.taps[0]), outer.carry(ir.Number, f.NewInt(0))
	above := outer.let(f.NewRead(passed))
	outer.body = append(outer.body, f.NewUpdate(passed, ir.OpAdd, ir.Clone(at)))
	below := f.NewNumber(ir.OpSub, f.ahead(nil, f.size(ir.Fresh(f.taps[0]))), f.NewRead(passed))
	outer.walksFrom(ir.Downward)
	outer.readsFaces = true // two dice in a tail need not be equal

	var joined *ir.Expr
	for i, count := range []*ir.Expr{below, at, above} {
		pass := f.comparedAs(num.OrderOf(i-1), outer, substitute(f.NewSeq(f.body...), f.counts, []*ir.Expr{count}))
		part := ir.Annotated(ir.Fresh(ir.Block(f.Span, slices.Concat(f.starts, pass.Args), f.NewRead(outputs[0]))))
		if part.Free.Has(f.face) {
			return nil
		}
		if joined != nil {
			part = f.NewNode(f.joins, outputs[0].Type, joined, part)
		}
		joined = part
	}
	return []*ir.Expr{joined}
}

// comparedAs returns e for dice that are in that order to the face of the outer fold.
func (f *fold) comparedAs(order num.Order, outer *fold, e *ir.Expr) *ir.Expr {

	switch {
	case e.Op == ir.OpCompare && e.Args[0].IsRead(f.face) && e.Args[1].IsRead(outer.face):
		return f.NewBool(e.Holds&order != 0)
	case e.Op == ir.OpCompare && e.Args[0].IsRead(outer.face) && e.Args[1].IsRead(f.face):
		return f.NewBool(e.Holds&(num.Less*num.Greater/order) != 0) // the opposite order
	}
	return e.Map(func(arg *ir.Expr) *ir.Expr { return f.comparedAs(order, outer, arg) })
}

// regroups reports whether a reduction has a value for every part of a list, even an empty one.
func regroups(op ir.Op) bool {
	return op == ir.OpLen || op.Reduces() && op != ir.OpSmallest && op != ir.OpLargest
}

// regrouped returns a reduction of a comprehension with two loops as a reduction of the reductions of the inner one.
func regrouped(e *ir.Expr) *ir.Expr {
	list := e.Args[0]
	each := list.WithArg(2, e.WithArgs(list.Args[2]))
	each.Op, each.Marks, each.Type = ir.OpEach, ir.Marks{}, ir.ListOf(e.Type)
	outer := e.WithArgs(each)
	if e.Is(ir.OpCount, ir.OpLen) {
		outer.Op = ir.OpSum
	}
	return ir.Annotated(outer)
}
