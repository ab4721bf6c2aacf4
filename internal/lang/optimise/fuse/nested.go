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
		f.holds[m.Var] = f.read(m.Var)
	}
	if ir.Annotated(e).Op != ir.OpSeq {
		return ir.Annotated(f.value(e))
	}
	body := f.sequence(f.statements(e.Args, f.changing)...)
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
	at, passed := outer.tap(f.taps[0]), outer.carry(ir.Number, f.whole(0))
	above := outer.let(f.read(passed))
	outer.body = append(outer.body, f.set(passed, f.number(ir.OpAdd, f.read(passed), ir.Clone(at))))
	below := f.number(ir.OpSub, f.ahead(nil, f.size(fresh(f.taps[0]))), f.read(passed))
	outer.walksFrom(ir.Downward)
	outer.readsFaces = true // two dice in a tail need not be equal

	var joined *ir.Expr
	for i, count := range []*ir.Expr{below, at, above} {
		pass := f.comparedAs(num.OrderOf(i-1), outer, substitute(f.sequence(f.body...), f.counts, []*ir.Expr{count}))
		part := ir.Annotated(fresh(ir.Block(f.Span, slices.Concat(f.starts, pass.Args), f.read(outputs[0]))))
		if part.Free.Has(f.face) {
			return nil
		}
		if joined != nil {
			part = f.node(f.joins, outputs[0].Type, joined, part)
		}
		joined = part
	}
	return []*ir.Expr{joined}
}

// comparedAs returns e for dice that are in that order to the face of the outer fold.
func (f *fold) comparedAs(order num.Order, outer *fold, e *ir.Expr) *ir.Expr {
	reads := func(i int, of *fold) bool { return e.Args[i].Op == ir.OpLocal && e.Args[i].Var == of.face }
	switch {
	case e.Op == ir.OpCompare && reads(0, f) && reads(1, outer):
		return f.truth(e.Holds&order != 0)
	case e.Op == ir.OpCompare && reads(0, outer) && reads(1, f):
		return f.truth(e.Holds&(num.Less*num.Greater/order) != 0) // the opposite order
	}
	return e.Map(func(arg *ir.Expr) *ir.Expr { return f.comparedAs(order, outer, arg) })
}

// regroups reports whether a reduction has a value for every part of a list, even an empty one.
func regroups(op ir.Op) bool {
	return op == ir.OpLen || op.Reduces() && op != ir.OpSmallest && op != ir.OpLargest
}

// regrouped returns a reduction of a comprehension with two loops as a reduction of the reductions of the inner one.
func regrouped(e *ir.Expr) *ir.Expr {
	inner, each, outer := *e, *e.Args[0], *e
	inner.Args = each.Args[2:]
	each.Op, each.Marks, each.Type, each.Args = ir.OpEach, ir.Marks{}, ir.ListOf(e.Type), []*ir.Expr{each.Args[0], each.Args[1], &inner}
	outer.Args = []*ir.Expr{&each}
	if e.Op == ir.OpCount || e.Op == ir.OpLen {
		outer.Op = ir.OpSum
	}
	return ir.Annotated(&outer)
}
