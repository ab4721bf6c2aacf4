package fuse

// Seen from one face, a list made from pools is just an item and how many times it occurs.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

type stream struct {
	count, item *ir.Expr // the item may be evaluated only if the count is above 0
	order       order
	isPool      bool
}

// order is how the items of a list lie along the faces. It is 0 if they are in neither direction.
type order = ir.Direction

func reversed(o order) order { return [...]order{0, ir.Upward, ir.Downward}[o] }

// isStatic reports whether e is a pool that is only joined and cut, so that the engine can count its faces.
// If loosely is set, a list that is known at the roll counts as well.
func (s *scanner) isStatic(e *ir.Expr, loosely bool) bool {
	if !s.isRolled(e) {
		return loosely
	}
	switch e.Op {
	case ir.OpLocal:
		return s.source(e.Var) != nil && !s.isDeal(e)
	case ir.OpIndex:
		return s.isDeal(e.Args[0]) && !s.isRolled(e.Args[1])
	case ir.OpAsPool:
		return s.isStatic(e.Args[0], true)
	case ir.OpHighest, ir.OpLowest:
		return !s.isRolled(e.Args[0]) && s.isStatic(e.Args[1], true)
	case ir.OpIf:
		return !s.isRolled(e.Args[0]) && s.isStatic(e.Args[1], loosely) && s.isStatic(e.Args[2], loosely)
	case ir.OpAdd:
		// Two plain lists would be put end to end, but nothing that takes a list loosely can tell.
		a, b := e.Args[0], e.Args[1]
		return s.isStatic(a, true) && s.isStatic(b, true) && (loosely || s.isStatic(a, false) || s.isStatic(b, false))
	}
	return false
}

// size returns the length of a view, or nil if that depends on the roll.
func (s *scanner) size(e *ir.Expr) *ir.Expr {
	at := maker{e}
	if !s.isRolled(e) {
		return at.NewNumber(ir.OpLen, e)
	}
	var sizes []*ir.Expr
	for _, list := range listOperands(e) {
		sizes = append(sizes, s.size(list))
	}
	if slices.Contains(sizes, nil) {
		return nil
	}
	switch {
	case e.Op == ir.OpLocal && s.source(e.Var) != nil:
		return at.counted(ir.Fresh(s.source(e.Var).to.Args[0]))
	case e.Op == ir.OpIndex && s.isStatic(e, false):
		return at.counted(ir.Fresh(s.source(e.Args[0].Var).to.Args[1]))
	case e.Is(ir.OpHighest, ir.OpLowest) && !s.isRolled(e.Args[0]):
		return at.NewNumber(ir.OpMin, at.counted(e.Args[0]), sizes[0])
	case e.Op == ir.OpIf && !s.isRolled(e.Args[0]):
		return at.NewNumber(ir.OpIf, e.Args[0], sizes[0], sizes[1])
	case e.Op == ir.OpAdd:
		return at.NewNumber(ir.OpAdd, sizes...)
	case e.Op == ir.OpAsPool, e.Op == ir.OpSort, e.Op == ir.OpReverse, e.Op == ir.OpEach && ir.IsTrue(e.Args[1]):
		return sizes[0]
	}
	return nil
}

// counted returns n, which fails unless it can be a number of dice.
func (at maker) counted(n *ir.Expr) *ir.Expr {
	if whole, ok := n.ConstInt(); ok && whole >= 0 {
		return n
	}
	return at.NewNumber(ir.OpLen, at.blanks(n))
}

func (at maker) blanks(n *ir.Expr) *ir.Expr { return at.NewNode(ir.OpCopies, nil, n, at.NewInt(0)) }

func (at maker) isPositive(n *ir.Expr) *ir.Expr {
	return at.NewCompare(num.Greater, ir.Clone(n), at.NewInt(0))
}

func (at maker) and(a, b *ir.Expr) *ir.Expr {
	if ir.IsTrue(b) {
		return a
	}
	return at.NewNode(ir.OpAnd, ir.Bool, a, b)
}

// orZero returns n if the condition holds.
func (at maker) orZero(condition, n *ir.Expr) *ir.Expr {
	return at.NewNumber(ir.OpIf, condition, ir.Clone(n), at.NewInt(0))
}

// let returns a variable that holds a number for the rest of the loop's body.
func (f *fold) let(n *ir.Expr) *ir.Expr {
	v := f.NewVar(ir.Number)
	f.body = append(f.body, f.NewAssign(v, n))
	return f.NewRead(v)
}

func (f *fold) isFace(st *stream) bool {
	return st != nil && st.item.IsRead(f.face)
}

// stream adds to the loop what it takes to follow a view. It returns nil if that cannot be done.
func (f *fold) stream(e *ir.Expr, loosely bool) *stream {
	isCut := e.Is(ir.OpHighest, ir.OpLowest)
	switch {
	case f.isDeal(e):
		f.hands = e
		return &stream{count: f.NewInt(1), item: f.NewRead(f.hand), order: ir.Downward}
	case f.isStatic(e, loosely):
		return &stream{count: f.tap(e), item: f.NewRead(f.face), order: ir.Downward, isPool: f.isStatic(e, false)}
	case e.Op.IsComprehension():
		return f.comprehension(e)
	case e.Op == ir.OpAdd:
		return f.join(f.stream(e.Args[0], true), f.stream(e.Args[1], true))
	case !e.Is(ir.OpAsPool, ir.OpSort, ir.OpReverse) && (!isCut || f.isRolled(e.Args[0])):
		return nil
	}
	inner := f.stream(e.Last(), e.Op != ir.OpReverse)
	switch {
	case inner != nil && e.Op == ir.OpReverse:
		return &stream{count: inner.count, item: inner.item, order: reversed(inner.order)}
	case inner != nil && !f.isFace(inner) && e.Op == ir.OpAsPool:
		return &stream{count: inner.count, item: inner.item}
	case !f.isFace(inner):
		return nil
	case e.Op == ir.OpSort:
		return &stream{count: inner.count, item: inner.item, order: ir.Upward}
	case isCut:
		f.walksFrom(endOf(e.Op))
		room := f.carry(ir.Number, f.counted(e.Args[0]))
		inner.count = f.let(f.NewNumber(ir.OpMin, ir.Clone(inner.count), f.NewRead(room)))
		f.body = append(f.body, f.NewUpdate(room, ir.OpSub, ir.Clone(inner.count)))
	}
	inner.order, inner.isPool = ir.Downward, true
	return inner
}

func (f *fold) join(a, b *stream) *stream {
	if !f.isFace(a) || !f.isFace(b) {
		return nil
	}
	joined := &stream{count: f.let(f.NewNumber(ir.OpAdd, ir.Clone(a.count), ir.Clone(b.count))), item: a.item}
	if a.isPool || b.isPool {
		joined.order, joined.isPool = ir.Downward, true
	}
	return joined
}

// tap returns the count of a static view.
func (f *fold) tap(view *ir.Expr) *ir.Expr {
	i := slices.IndexFunc(f.taps, func(other *ir.Expr) bool { return ir.SameCode(view, other) })
	if i < 0 {
		i, f.taps, f.counts = len(f.taps), append(f.taps, view), append(f.counts, f.NewVar(ir.Number))
	}
	if !f.tapped.Has(f.counts[i]) {
		f.tapped = append(f.tapped, f.counts[i])
	}
	return f.NewRead(f.counts[i])
}

// faces follows `faces(p, q)`. It returns the face and the counts, or nil.
func (f *fold) faces(e *ir.Expr) (parts []*ir.Expr) {
	outer := f.tapped
	f.tapped, f.readsFaces, f.seesZeros = nil, true, f.seesZeros || !e.IgnoresZeros
	defer func() { f.tapped = outer.With(f.tapped...) }()
	parts = []*ir.Expr{f.NewRead(f.face)}
	for _, arg := range e.Args {
		st := f.stream(arg, true)
		if !f.isFace(st) {
			return nil
		}
		parts = append(parts, st.count)
	}
	f.fewestTaps = min(f.fewestTaps, len(f.tapped))
	return parts
}

func (f *fold) comprehension(e *ir.Expr) *stream {
	var parts []*ir.Expr
	st, present := &stream{count: f.NewInt(1), order: ir.Downward}, f.NewBool(true)
	if list := e.Args[0]; list.Op == ir.OpFaces {
		parts = f.faces(list)
	} else if inner := f.stream(list, false); inner != nil {
		parts, present, st.count, st.order = []*ir.Expr{inner.item}, f.isPositive(inner.count), inner.count, inner.order
	}
	if len(parts) != len(e.Vars) {
		return nil
	}
	wanted := f.and(present, f.inside(substitute(e.Args[1], e.Vars, parts)))
	st.item = f.inside(substitute(e.Args[2], e.Vars, parts))
	if f.readsSources(wanted) || f.readsSources(st.item) {
		return nil
	}
	if inner := st.item; e.Op == ir.OpEachJoin {
		// Only a second loop that repeats one item can be followed.
		if inner.Op != ir.OpEach || !ir.IsTrue(inner.Args[1]) ||
			ir.Annotated(inner.Args[2]).Free.Meets(inner.Vars) || !inner.Args[0].Type.Is(value.KindList) {
			return nil
		}
		st.count = f.NewNumber(ir.OpMul, ir.Clone(st.count), f.NewNumber(ir.OpLen, inner.Args[0]))
		st.item = inner.Args[2]
	}
	if e.Op == ir.OpEachJoin || !ir.IsTrue(e.Args[1]) {
		st.count = f.let(f.orZero(wanted, st.count))
	}
	return st
}

// substitute returns a copy of e with other expressions in the place of some variables.
func substitute(e *ir.Expr, vars []*ir.Var, with []*ir.Expr) *ir.Expr {
	if i := slices.Index(vars, e.Var); e.Op == ir.OpLocal && i >= 0 {
		return ir.Fresh(with[i])
	}
	return e.Map(func(arg *ir.Expr) *ir.Expr { return substitute(arg, vars, with) })
}
