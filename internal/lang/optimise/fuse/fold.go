package fuse

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// fold is one use of the walk's pools, on its way to being a loop over faces, or over hands.
type fold struct {
	*scanner
	maker
	face, hand   *ir.Var
	taps         []*ir.Expr // the static views
	counts       []*ir.Var  // of each
	hands        *ir.Expr
	starts, body []*ir.Expr
	gain         *ir.Expr // at each face, if the result is a sum
	isCondition  bool     // the sum is 1 or 0, for true or false

	// Code that is written over faces must run for just the faces of its own pools, so it must tap all that the loop does.
	readsFaces bool
	tapped     ir.VarSet
	fewestTaps int

	code   *ir.Expr
	result *ir.Var
}

func (s *scanner) newFold(use *ir.Expr) *fold {
	at := maker{use}
	return &fold{scanner: s, maker: at, face: at.variable(nil), hand: at.variable(nil), fewestTaps: math.MaxInt, result: at.deferred(nil)}
}

// carry returns a variable that lasts from face to face.
func (f *fold) carry(typ *ir.Type, start *ir.Expr) *ir.Var {
	v := f.variable(typ)
	f.starts = append(f.starts, f.set(v, start))
	return v
}

// total returns a variable that starts at 0 and gains that much at each face.
func (f *fold) total(gain *ir.Expr) *ir.Var {
	v := f.carry(ir.Number, f.whole(0))
	f.gain, f.body = gain, append(f.body, f.set(v, f.number(ir.OpAdd, f.read(v), gain)))
	return v
}

// finish adds the loop to the walk, and returns what reads each of its outputs afterwards. It returns nil if the loop is unsound.
func (f *fold) finish(outputs ...*ir.Var) (reads []*ir.Expr) {
	if len(f.taps) > f.fewestTaps || f.hands != nil && len(f.taps) > 0 {
		return nil
	}
	loop := f.node(ir.OpFor, nil, f.hands, f.sequence(f.body...))
	if loop.Vars = []*ir.Var{f.hand}; f.hands == nil {
		loop.Vars, loop.Args[0] = append([]*ir.Var{f.face}, f.counts...), f.node(ir.OpFaces, nil, f.taps...)
		loop.Args[0].PerDie = !f.readsFaces
	}
	var parts []*ir.Expr
	reads = []*ir.Expr{}
	for i, v := range outputs {
		read := f.part(f.read(f.result), i, len(outputs))
		read.Type = v.Type
		parts, reads = append(parts, f.read(v)), append(reads, read)
	}
	f.code = ir.Annotated(fresh(f.node(ir.OpBlock, nil, slices.Concat(f.starts, []*ir.Expr{loop, f.pack(parts)})...)))
	f.folds = append(f.folds, f)
	return reads
}

// foldValue returns what stands for an operation that takes a view apart, or nil.
func (s *scanner) foldValue(e, view *ir.Expr) *ir.Expr {
	f := s.newFold(e)
	if size := s.size(view); size != nil && e.Op == ir.OpLen {
		return s.ahead(nil, size)
	}
	s.noteLabels(view)
	view = s.relabelled(view, e.Op != ir.OpIndex)
	switch e.Op {
	case ir.OpIndex:
		return f.index(view)
	case ir.OpSmallest, ir.OpLargest:
		return f.extreme(view)
	}
	st := f.stream(view, true)
	if st == nil {
		return nil
	}
	var result *ir.Var
	switch occurs, count := f.isPositive(st.count), ir.Clone(st.count); e.Op {
	case ir.OpLen:
		result = f.total(count)
	case ir.OpSum:
		result = f.total(f.orZero(occurs, f.number(ir.OpMul, st.item, count)))
	case ir.OpCount:
		result = f.total(f.orZero(f.node(ir.OpAnd, ir.Bool, occurs, st.item), count))
	case ir.OpProduct:
		result = f.carry(ir.Number, f.whole(1))
		f.onlyIf(occurs, f.set(result, f.number(ir.OpMul, f.read(result), f.number(ir.OpPow, st.item, count))))
	case ir.OpAll:
		result = f.carry(ir.Bool, f.truth(true))
		f.onlyIf(occurs, f.set(result, f.node(ir.OpAnd, ir.Bool, f.read(result), st.item)))
	default:
		if e.Op == ir.OpIn {
			sought := s.known(e.Args[0])
			if sought == nil {
				return nil
			}
			st.item = f.compare(num.Equal, sought, st.item)
		}
		result = f.carry(ir.Bool, f.truth(false))
		f.onlyIf(occurs, f.set(result, f.node(ir.OpOr, ir.Bool, f.read(result), st.item)))
	}
	if reads := f.finish(result); reads != nil {
		return reads[0]
	}
	return nil
}

func (f *fold) onlyIf(condition *ir.Expr, statements ...*ir.Expr) {
	if ir.IsTrue(condition) {
		f.body = append(f.body, statements...)
		return
	}
	f.body = append(f.body, f.node(ir.OpWhen, nil, condition, f.sequence(statements...), f.sequence()))
}

// unsorted returns a view without the `sort` and `reverse` around it, and the order that they put it in.
func unsorted(view *ir.Expr) (*ir.Expr, order) {
	switch view.Op {
	case ir.OpReverse:
		inner, order := unsorted(view.Args[0])
		return inner, -order
	case ir.OpSort:
		inner, _ := unsorted(view.Args[0])
		return inner, ascending
	}
	return view, descending
}

// cut returns the first k of a static view, in that order.
func (f *fold) cut(order order, k, view *ir.Expr) *ir.Expr {
	if order == descending {
		return f.node(ir.OpHighest, view.Type, k, view)
	}
	return f.node(ir.OpLowest, view.Type, k, view)
}

// onlyDie returns the number on the one die of a static view, as a sum.
func (f *fold) onlyDie(view *ir.Expr) *ir.Expr {
	count := f.tap(view)
	return f.finish(f.total(f.orZero(f.isPositive(count), f.number(ir.OpMul, f.read(f.face), count))))[0]
}

// checked returns the result, after running code that fails if it does not exist.
func (at maker) checked(exists, result, failure *ir.Expr) *ir.Expr {
	check := at.set(at.variable(nil), at.node(ir.OpIf, nil, exists, at.whole(0), failure))
	return ir.Block(at.Span, []*ir.Expr{check}, result)
}

func (f *fold) extreme(view *ir.Expr) *ir.Expr {
	ofNothing := f.number(f.Op, ir.Const(f.Args[0].Span, value.List(nil)))
	order, pick := descending, ir.OpMax
	if f.Op == ir.OpSmallest {
		order, pick = ascending, ir.OpMin
	}
	if pool, _ := unsorted(view); f.isStatic(pool, true) {
		return f.checked(f.isPositive(f.ahead(nil, f.size(fresh(pool)))), f.onlyDie(f.cut(order, f.whole(1), pool)), ofNothing)
	}
	st := f.stream(view, true)
	if st == nil {
		return nil
	}
	best, found := f.carry(ir.Number, f.whole(0)), f.carry(ir.Bool, f.truth(false))
	item := f.variable(ir.Number)
	f.onlyIf(f.isPositive(st.count),
		f.set(item, f.number(ir.OpAdd, st.item, f.whole(0))),
		f.set(best, f.number(ir.OpIf, f.read(found), f.number(pick, f.read(best), f.read(item)), f.read(item))),
		f.set(found, f.truth(true)))
	if reads := f.finish(best, found); reads != nil {
		return f.number(ir.OpIf, reads[1], reads[0], ofNothing)
	}
	return nil
}

func (f *fold) index(view *ir.Expr) *ir.Expr {
	place := f.known(f.Args[1])
	if place == nil {
		return nil
	}
	var item, size *ir.Expr
	if pool, order := unsorted(view); f.isStatic(pool, false) {
		size, view = f.ahead(nil, f.size(fresh(pool))), f.only(&rankedDie{pool: pool, order: order, place: place})
		if f.Type.Is(value.KindNumber) || pool.Type.Items().Is(value.KindNumber) {
			item = f.onlyDie(view)
		} else {
			face := f.carry(f.Type, f.whole(0))
			f.onlyIf(f.isPositive(f.tap(view)), f.set(face, f.read(f.face)))
			item = f.finish(face)[0]
		}
	} else if item, size = f.countTo(view, f.number(ir.OpMax, ir.Clone(place), f.whole(0))); item == nil {
		return nil
	}
	return f.ifAt(f.Expr, place, size, item)
}

// ifAt returns the result, after code that fails as an index would if a list of that size has no such place.
func (f *fold) ifAt(index, place, size, result *ir.Expr) *ir.Expr {
	place = f.ahead(nil, place)
	exists := f.node(ir.OpInRange, ir.Bool, ir.Clone(place), f.whole(1), ir.Clone(size), f.whole(1))
	return f.checked(exists, result, maker{index}.node(ir.OpIndex, index.Type, f.blanks(size), place))
}

// countTo returns the item that a view has at some place, and how many it has up to there.
func (f *fold) countTo(view, place *ir.Expr) (item, size *ir.Expr) {
	st := f.stream(view, false)
	if st == nil || st.order != descending || f.hands != nil {
		return nil, nil
	}
	latest, passed := f.carry(f.Type, f.whole(0)), f.carry(ir.Number, f.whole(0))
	f.onlyIf(f.and(f.isPositive(st.count), f.compare(num.Less, f.read(passed), place)),
		f.set(latest, st.item),
		f.set(passed, f.number(ir.OpMin, f.number(ir.OpAdd, f.read(passed), ir.Clone(st.count)), ir.Clone(place))))
	if reads := f.finish(latest, passed); reads != nil {
		return reads[0], reads[1]
	}
	return nil, nil
}

// foldLoop returns the statements that stand for a loop over a view.
func (s *scanner) foldLoop(loop, view *ir.Expr, live ir.VarSet) (replacement []*ir.Expr, ok bool) {
	f, assigned := s.newFold(loop), ir.Assigned(loop)
	// The loop gets variables of its own, as what moves with it may read the values that the old ones have at the roll.
	written, twins := ir.Rename(loop.Args[1], assigned)
	body := s.atRoll(ir.Annotated(written), ir.VarSet(twins).With(loop.Vars...))
	if body == nil || body.Random || s.isRolled(body) || contains(body, func(e *ir.Expr) bool { return e.Op == ir.OpChoose }) {
		return nil, false
	}
	var outputs []*ir.Var
	var offsets []bool
	for i, v := range assigned {
		if !live.Has(v) && !loop.Free.Has(v) {
			continue
		}
		start := s.known(ir.Annotated(f.read(v)))
		// A sum starts from 0 whatever it adds to, so that the walk does not depend on that.
		isOffset := (start == nil || start.Op != ir.OpConst) && v.Type.Is(value.KindNumber) && ir.OnlyAdds(loop, v)
		if isOffset {
			start = f.whole(0)
		} else if start == nil {
			return nil, false
		}
		if f.starts = append(f.starts, f.set(twins[i], start)); live.Has(v) {
			outputs, offsets = append(outputs, twins[i]), append(offsets, isOffset)
		}
	}
	if s.noteLabels(view); !f.runs(loop, s.relabelled(view, false), body) {
		return nil, false
	}
	reads := f.finish(outputs...)
	if reads == nil {
		return nil, false
	}
	for i, read := range reads {
		v := assigned[slices.Index(twins, outputs[i])]
		if offsets[i] {
			read = f.number(ir.OpAdd, f.read(v), read)
		}
		replacement = append(replacement, f.set(v, read))
	}
	for _, v := range assigned {
		s.holds[v] = nil
	}
	return replacement, true
}

// runs adds a loop's body to the fold: once for each face, or once for each item.
func (f *fold) runs(loop, view, body *ir.Expr) bool {
	if view.Op == ir.OpFaces {
		parts := f.faces(view)
		if len(parts) != len(loop.Vars) {
			return false
		}
		f.body = append(f.body, substitute(body, loop.Vars, parts).Args...)
		return true
	}
	st := f.stream(view, false)
	if st == nil || len(loop.Vars) != 1 {
		return false
	}
	isOrderless := all(ir.Assigned(body), func(v *ir.Var) bool { return v.Type.Is(value.KindNumber) && ir.OnlyAdds(body, v) })
	if st.order != descending && !isOrderless {
		return false
	}
	each := f.node(ir.OpFor, nil, f.node(ir.OpRange, nil, f.whole(1), ir.Clone(st.count), f.whole(1)), substitute(body, loop.Vars, []*ir.Expr{st.item}))
	each.Vars, f.body = []*ir.Var{f.variable(ir.Number)}, append(f.body, each)
	return true
}
