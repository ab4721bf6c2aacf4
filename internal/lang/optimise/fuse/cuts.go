package fuse

// If all that is ever asked of a number is how it compares with some fixed
// ones, the values between two of those are alike, and a walk need keep only
// one of them. So each variable of a walk is followed forward to all its uses:
// through variables, calls and branches, `min` and `max`, and fixed offsets.

import (
	"maps"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// addCuts gives the walks in the definitions their ir.OpCuts.
func addCuts(defs, queries []*ir.Def) {
	f := newFlows(defs, queries)
	walks := f.walks
	found := make([][]*ir.Expr, len(walks))
	for i, walk := range walks {
		for _, statement := range walk.Args {
			if statement.Op == ir.OpAssign && !isSource(statement) {
				found[i] = append(found[i], f.cutsIn(statement.Args[0])...)
			}
		}
	}
	for i, walk := range walks {
		walk.Args = slices.Insert(walk.Args, len(walk.Args)-1, found[i]...)
	}
}

// cutsIn returns the cuts of a fold's counts, and of the variables that it carries.
func (f *flows) cutsIn(fold *ir.Expr) (cuts []*ir.Expr) {
	starts, loop := fold.Args[:len(fold.Args)-2], fold.Args[len(fold.Args)-2]
	for _, v := range ir.Assigned(starts...).With(loop.Vars[1:]...) {
		t := &tracer{flows: f, origin: v, seen: map[any]bool{}, cuts: &ir.Expr{Op: ir.OpCuts, Span: v.Span, Var: v}}
		if t.variable(v, trail{}) && len(t.cuts.Args) > 0 {
			cuts = append(cuts, t.cuts)
		}
	}
	return cuts
}

// tracer follows one variable.
type tracer struct {
	*flows
	origin *ir.Var
	cuts   *ir.Expr
	seen   map[any]bool
	visits int
}

// trail is what has happened to the variable's value on the way to some node.
type trail struct {
	offset  *ir.Expr // a fixed number that has been added, or nil
	negated bool     // before the offset was added
	drifted bool     // something else has been added
	depth   int      // of the lists that it has been packed in
	places  [3]int64 // in each of them
}

const mostTraced, mostCuts = 2000, 64

// visit reports whether the place has not yet been reached by that trail.
func (t *tracer) visit(place any, by trail) bool {
	type key struct {
		place any
		trail
	}
	t.visits++
	isNew := !t.seen[key{place, by}]
	t.seen[key{place, by}] = true
	return isNew
}

func (t *tracer) each(nodes []*ir.Expr, by trail) bool {
	return t.visits < mostTraced && all(nodes, func(e *ir.Expr) bool { return t.follow(e, by) })
}

func (t *tracer) variable(v *ir.Var, by trail) bool {
	if v == t.origin && (by.offset != nil || by.drifted || by.negated) {
		if n, whole := constantOf(by.offset); by.drifted || !whole || n < 0 {
			t.cuts.Index = ir.CutsIfRising
		} else {
			t.cuts.Index = max(t.cuts.Index, ir.CutsAbove)
		}
		return by.depth == 0 && !by.negated
	}
	return !t.shown[v] && (!t.visit(v, by) || t.each(t.reads[v], by))
}

func constantOf(e *ir.Expr) (int64, bool) {
	if e == nil || e.Op != ir.OpConst {
		return 0, false
	}
	return e.Value.Int()
}

// follow reports whether all that becomes of e's value is comparisons, which it records.
func (t *tracer) follow(e *ir.Expr, by trail) bool {
	parent := t.parents[e]
	if parent == nil {
		def := t.owners[e]
		return !t.shown[def] && (!t.visit(def, by) || t.each(t.calls[def], by))
	}
	i := slices.Index(parent.Args, e)
	switch parent.Op {
	case ir.OpAssign:
		return t.variable(parent.Var, by)
	case ir.OpCall:
		return t.variable(parent.Def.Params[i], by)
	case ir.OpBlock:
		return t.follow(parent, by)
	case ir.OpIf:
		return i > 0 && t.follow(parent, by)
	case ir.OpGiven:
		return i == 0 && t.follow(parent, by)
	case ir.OpList:
		if by.depth == len(by.places) {
			return false
		}
		by.places[by.depth], by.depth = int64(i+1), by.depth+1
		return t.follow(parent, by)
	}
	if by.depth > 0 {
		return i == 0 && t.unpack(parent, by)
	}
	switch parent.Op {
	case ir.OpMin, ir.OpMax:
		return t.limited(parent, parent.Args[1-i], by)
	case ir.OpAdd, ir.OpSub:
		op := parent.Op
		if op == ir.OpSub && i == 1 {
			by, op = t.negate(by), ir.OpAdd
		}
		return t.follow(parent, t.shift(by, op, parent.Args[1-i]))
	case ir.OpCompare:
		return t.compared(parent.Holds, i == 1, parent.Args[1-i], by)
	}
	return false
}

// limited follows a `min` or a `max`. If its result is wanted in full, it may still put a ceiling on the variable.
func (t *tracer) limited(e, limit *ir.Expr, by trail) bool {
	if isCeiling := (e.Op == ir.OpMin) != by.negated; !isCeiling || by.drifted || t.fixed(limit, 0) == nil {
		return t.follow(e, by)
	}
	// What a failed search has seen must not count as cleared.
	seen := maps.Clone(t.seen)
	if t.follow(e, by) {
		return true
	}
	t.seen, t.cuts.Value = seen, value.Bool(true)
	return t.compared(num.Less, by.negated, limit, by)
}

func (t *tracer) negate(by trail) trail {
	if by.negated = !by.negated; by.offset != nil {
		by.offset = ir.Annotated(maker{by.offset}.number(ir.OpNeg, by.offset))
	}
	return by
}

func (t *tracer) unpack(e *ir.Expr, by trail) bool {
	by.depth--
	place := by.places[by.depth]
	by.places[by.depth] = 0
	if e.Op == ir.OpIndex {
		wanted, isFixed := constantOf(e.Args[1])
		return isFixed && wanted != place || t.follow(e, by)
	}
	return (e.Op == ir.OpSmallest || e.Op == ir.OpLargest) && by.depth == 0 && t.follow(e, by)
}

func (t *tracer) shift(by trail, op ir.Op, term *ir.Expr) trail {
	at, fixed := maker{term}, t.fixed(term, 0)
	switch n, whole := constantOf(term); {
	case whole && n == 0:
	case len(fixed) != 1 || by.drifted || by.offset != nil && by.offset.Cost > ir.Costly/10:
		by.offset, by.drifted = nil, true
	case by.offset == nil && op == ir.OpAdd:
		by.offset = fixed[0]
	case by.offset == nil:
		by.offset = ir.Annotated(at.number(ir.OpNeg, fixed[0]))
	default:
		by.offset = ir.Annotated(at.number(op, by.offset, fixed[0]))
	}
	return by
}

// compared records a comparison with other, which stands on the left if isReversed.
func (t *tracer) compared(holds num.Order, isReversed bool, other *ir.Expr, by trail) bool {
	at, bounds := maker{other}, t.fixed(other, 0)
	if less, greater := holds&num.Less != 0, holds&num.Greater != 0; isReversed != by.negated && less != greater {
		holds ^= num.Less | num.Greater
	}
	for _, bound := range bounds {
		if by.offset != nil {
			bound = at.number(ir.OpSub, bound, by.offset)
		}
		if by.negated {
			bound = at.number(ir.OpNeg, bound)
		}
		t.cuts.Args = append(t.cuts.Args, at.compare(holds, at.whole(0), fresh(bound)))
	}
	return !by.drifted && len(bounds) > 0 && len(t.cuts.Args) <= mostCuts
}
