package fuse

// The folds that find one die by its rank: the highest, the lowest or the k-th. Such a fold is marked
// as one that settles, so that the engine can let other folds read its result while the walk is under way.

import (
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// endOf returns the direction that starts at the dice which an operation keeps.
func endOf(op ir.Op) order {
	if op == ir.OpLowest || op == ir.OpSmallest {
		return ir.Upward
	}
	return ir.Downward
}

// unsorted returns a view without the `sort` and `reverse` around it, and the order that they put it in.
func unsorted(view *ir.Expr) (*ir.Expr, order) {
	switch view.Op {
	case ir.OpReverse:
		inner, order := unsorted(view.Args[0])
		return inner, reversed(order)
	case ir.OpSort:
		inner, _ := unsorted(view.Args[0])
		return inner, ir.Upward
	}
	return view, ir.Downward
}

// cut returns the first k of a static view, in that order.
func (at maker) cut(order order, k, view *ir.Expr) *ir.Expr {
	if order == ir.Downward {
		return at.NewNode(ir.OpHighest, view.Type, k, view)
	}
	return at.NewNode(ir.OpLowest, view.Type, k, view)
}

// rankedDie is one die of a static view, which the engine can count like any other view.
type rankedDie struct {
	use, pool *ir.Expr
	only      *ir.Expr // the view of just that die, which is empty if there is none
	place     *ir.Expr // nil for `min` and `max`
	isNumber  bool
}

// rankedDie returns nil unless e reads such a die.
func (s *scanner) rankedDie(e *ir.Expr) *rankedDie {
	isExtreme := e.Is(ir.OpSmallest, ir.OpLargest)
	if !isExtreme && e.Op != ir.OpIndex {
		return nil
	}
	at, view := maker{e}, s.view(e.Args[0])
	if view == nil {
		return nil
	}
	s.noteLabels(view)
	pool, order := unsorted(s.relabelled(view, isExtreme))
	switch {
	case !s.isStatic(pool, isExtreme):
		return nil
	case isExtreme:
		return &rankedDie{use: e, pool: pool, only: at.cut(endOf(e.Op), at.NewInt(1), pool), isNumber: true}
	}
	place := s.known(e.Args[1])
	if place == nil {
		return nil
	}
	upTo := at.cut(order, at.NewNumber(ir.OpMax, ir.Clone(place), at.NewInt(0)), pool)
	isNumber := e.Type.Is(value.KindNumber) || pool.Type.Items().Is(value.KindNumber)
	return &rankedDie{e, pool, at.cut(reversed(order), at.NewInt(1), upTo), place, isNumber}
}

// foldDie returns what stands for a ranked die. A number is found as a sum, which can merge with others.
func (s *scanner) foldDie(die *rankedDie) *ir.Expr {
	f := s.newFold(die.use)
	count := f.tap(die.only)
	if !die.isNumber {
		face := f.carry(f.Type, f.NewInt(0))
		f.onlyIf(f.isPositive(count), f.NewAssign(face, f.NewRead(f.face)))
		return s.ifExists(die, f.finish(face)[0])
	}
	f.found, f.settles = f.carry(ir.Bool, f.NewBool(false)), ir.Downward|ir.Upward
	f.onlyIf(f.isPositive(count), f.NewAssign(f.found, f.NewBool(true)))
	return s.ifExists(die, f.finish(f.total(f.orZero(f.isPositive(count), f.NewRead(f.face))))[0])
}

// foldComparison returns what stands for a comparison of two ranked dice, or nil if e is anything else. It is
// a fold over the first die, which reads the second. So it is a sum of 0 or 1, and a count of many is one sum.
func (s *scanner) foldComparison(e *ir.Expr) *ir.Expr {
	if e.Op != ir.OpCompare {
		return nil
	}
	left, right := s.rankedDie(e.Args[0]), s.rankedDie(e.Args[1])
	if left == nil || right == nil || !left.isNumber || !right.isNumber {
		return nil
	}
	var checks []*ir.Expr
	other, f := open(s.foldDie(right), &checks), s.newFold(e)
	holds := f.and(f.isPositive(f.tap(left.only)), f.NewCompare(e.Holds, f.NewRead(f.face), other))
	f.isCondition = true
	result := f.isPositive(f.finish(f.total(f.orZero(holds, f.NewInt(1))))[0])
	return s.ifExists(left, ir.Block(e.Span, checks, result))
}

// ifExists returns the result, after code that fails as the die's use would if the pool has no such die.
func (s *scanner) ifExists(die *rankedDie, result *ir.Expr) *ir.Expr {
	at, size := maker{die.use}, s.ahead(nil, s.size(ir.Fresh(die.pool)))
	if die.place != nil {
		return s.ifAt(die.use, die.place, size, result)
	}
	return at.checked(at.isPositive(size), result, at.ofNothing())
}

// ifAt returns the result, after code that fails as an index would if a list of that size has no such place.
func (s *scanner) ifAt(index, place, size, result *ir.Expr) *ir.Expr {
	at := maker{index}
	place = s.ahead(nil, place)
	exists := at.NewNode(ir.OpInRange, ir.Bool, ir.Clone(place), at.NewInt(1), ir.Clone(size), at.NewInt(1))
	return at.checked(exists, result, at.NewNode(ir.OpIndex, index.Type, at.blanks(size), place))
}

// checked returns the result, after running code that fails if it does not exist.
func (at maker) checked(exists, result, failure *ir.Expr) *ir.Expr {
	return at.NewLet(at.NewVar(nil), at.NewNode(ir.OpIf, nil, exists, at.NewInt(0), failure), result)
}

// ofNothing returns the `min` or `max` at hand of an empty list, which is a mistake.
func (at maker) ofNothing() *ir.Expr {
	return at.NewNumber(at.Op, at.Args[0].NewEmptyList())
}

// extreme folds the `min` or `max` of any view.
func (f *fold) extreme(view *ir.Expr) *ir.Expr {
	st, pick := f.stream(view, true), f.Op.Pairwise()
	if st == nil {
		return nil
	}
	best, found := f.carry(ir.Number, f.NewInt(0)), f.carry(ir.Bool, f.NewBool(false))
	if f.isFace(st) {
		f.found, f.settles = found, endOf(f.Op)
	}
	item := f.NewVar(ir.Number)
	f.onlyIf(f.isPositive(st.count),
		f.NewAssign(item, f.NewNumber(ir.OpAdd, st.item, f.NewInt(0))),
		f.NewAssign(best, f.NewNumber(ir.OpIf, f.NewRead(found), f.NewNumber(pick, f.NewRead(best), f.NewRead(item)), f.NewRead(item))),
		f.NewAssign(found, f.NewBool(true)))
	if reads := f.finish(best, found); reads != nil {
		return f.NewNumber(ir.OpIf, reads[1], reads[0], f.ofNothing())
	}
	return nil
}

// index folds the item that any view has at some place, by counting the items up to there.
func (f *fold) index(view *ir.Expr) *ir.Expr {
	place, st := f.known(f.Args[1]), f.stream(view, false)
	if place == nil || st == nil || st.order == 0 || f.hands != nil {
		return nil
	}
	f.walksFrom(st.order)
	last := f.NewNumber(ir.OpMax, ir.Clone(place), f.NewInt(0))
	latest, passed := f.carry(f.Type, f.NewInt(0)), f.carry(ir.Number, f.NewInt(0))
	f.onlyIf(f.and(f.isPositive(st.count), f.NewCompare(num.Less, f.NewRead(passed), last)),
		f.NewAssign(latest, st.item),
		f.NewAssign(passed, f.NewNumber(ir.OpMin, f.NewNumber(ir.OpAdd, f.NewRead(passed), ir.Clone(st.count)), ir.Clone(last))))
	if reads := f.finish(latest, passed); reads != nil {
		return f.ifAt(f.Expr, place, reads[1], reads[0])
	}
	return nil
}
