package batch

// The kernels for the primitives on lists and records.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// collection computes a primitive on lists or records. It returns nil if there is no kernel for these operands.
func (s *scope) collection(e *ir.Expr, args []*Column) *Column {
	if !slices.ContainsFunc(args, func(c *Column) bool { return !c.isUniform() }) {
		return nil
	}
	switch e.Op {
	case ir.OpRecord:
		return s.recordOf(e.Shape, args)
	case ir.OpField, ir.OpSetField:
		return s.field(e, args)
	case ir.OpList:
		return s.tupleOf(args)
	case ir.OpRange:
		return s.expand(args)
	case ir.OpInRange:
		return s.inRange(args)
	case ir.OpIndex, ir.OpSetItem:
		return s.indexed(args)
	case ir.OpIn:
		if args[1].isUniform() && len(s.at(args[1], 0).Items()) > mostScanned {
			return nil // its answers are worth remembering
		}
		return s.contains(args[0], args[1])
	case ir.OpAdd:
		return s.joined(s.asList(args[0]), s.asList(args[1]))
	}
	if e.Op.IsPooled() {
		return s.pooled(e, args)
	}
	l := args[0]
	if l.kind == tuple {
		if c := s.ofTuple(e.Op, l.fields); c != nil {
			return c
		}
		l = s.asList(l)
	}
	switch {
	case l.kind != list:
	case e.Op == ir.OpLen:
		return s.whole(l.n)
	case e.Op.Reduces():
		return s.reduce(e.Op, l)
	case e.Is(ir.OpSort, ir.OpReverse) && !e.KeepsFaces:
		return s.reordered(e.Op, l)
	}
	return nil
}

// ofTuple computes what is simple for a tuple, or returns nil.
func (s *scope) ofTuple(op ir.Op, items []*Column) *Column {
	if op == ir.OpLen {
		return s.whole(uniform(int64(len(items))))
	}
	isNoNumber := func(item *Column) bool { return item.kind != number }
	if op != ir.OpSum && op != ir.OpSmallest && op != ir.OpLargest || slices.ContainsFunc(items, isNoNumber) {
		return nil
	}
	total := items[0]
	for _, item := range items[1:] {
		total = s.combine(op.Pairwise(), 0, total, item)
	}
	return total
}

// field reads or sets a field of records that the program has made, which hold no faulty cells of data.
func (s *scope) field(e *ir.Expr, args []*Column) *Column {
	r := args[0]
	if r.kind != record {
		return nil
	}
	i := r.shape.Position(e.Value.Text())
	switch {
	case i < 0:
		return nil
	case e.Op == ir.OpField:
		return r.fields[i]
	case args[1].kind == coded: // which may be unknown, and take the record over
		return nil
	}
	fields := slices.Clone(r.fields)
	fields[i] = args[1]
	return s.recordOf(r.shape, fields)
}

// literal returns the lists of some columns' values.
func (s *scope) literal(items []*Column) *Column {
	l, total := s.newList(uniform(int64(len(items))))
	pieces := make([]piece, len(items))
	for i, item := range items {
		pieces[i] = piece{item, s.affine(l.d.at, 1, int64(i))}
	}
	l.items = s.merge(total, pieces...)
	return l
}

func (s *scope) expand(args []*Column) *Column {
	from, step, count, ok := s.wholeRange(args)
	if !ok {
		return nil
	}
	l, _ := s.newList(count)
	owners := s.owners(count)
	items := s.plus(s.take(from, owners), 1, s.times(s.take(step, owners), vector{at: s.positions(count, uniform(0))}))
	items.bound = from.bound
	l.items = s.whole(items)
	return l
}

func (s *scope) inRange(args []*Column) *Column {
	x, isWhole := s.wholes(args[0])
	from, step, count, ok := s.wholeRange(args[1:])
	if !isWhole || !ok || !step.is(1) || x.bound > largest/2 {
		return nil
	}
	offset := s.plus(x, -1, from)
	return s.condition(s.extreme(s.compare(num.Greater|num.Equal, offset, uniform(0)), s.compare(num.Less, offset, count), true))
}

// indexed reads the item at an index or, given a third operand, replaces it.
func (s *scope) indexed(args []*Column) *Column {
	index, isWhole := s.wholes(args[1])
	if !isWhole {
		return nil
	}
	if t := args[0]; t.kind == tuple && len(args) == 2 && index.isUniform() && 1 <= index.k && index.k <= int64(len(t.fields)) {
		return t.fields[index.k-1]
	}
	l := s.asPlainList(args[0])
	if l == nil {
		return nil
	}
	least, _ := index.ends()
	if least < 1 || !s.compare(num.Greater, index, l.n).isZero() {
		return nil
	}
	position := s.plus(index, -1, uniform(1))
	if len(args) == 2 {
		return s.item(l, position)
	}
	if args[2].kind == coded && slices.ContainsFunc(s.spelled(args[2].n), func(code int64) bool { return s.codes.values[code].Absorbs() }) {
		return nil
	}
	changed, total := s.newList(l.n)
	items, places := s.itemsOf(l), s.spelled(s.plus(changed.d, 1, position))
	if items.kind > coded || args[2].kind > coded {
		return nil
	}
	changed.items = s.merge(total, piece{items, s.count(total)}, piece{args[2], places})
	return changed
}

func (s *scope) contains(x, items *Column) *Column {
	if !x.isNumeric() {
		return nil
	}
	l := s.asList(items)
	if l == nil || !l.items.isNumeric() {
		return nil
	}
	if l.n.isUniform() && l.d.isUniform() {
		return s.among(x, l)
	}
	found, total := s.newList(l.n)
	if total == 0 {
		return s.condition(uniform(0))
	}
	found.items = s.plain(total).combine(ir.OpCompare, num.Equal, s.gather(x, s.owners(l.n)), s.itemsOf(l))
	if found.items == nil {
		return nil
	}
	return s.reduce(ir.OpAny, found)
}

// among is contains for a list that all the lanes share. A long one is searched once for each distinct value.
func (s *scope) among(x, l *Column) *Column {
	if l.n.k > mostScanned {
		items := s.at(l, 0).Items()
		firsts, groups := s.distinct([]*Column{x})
		found := s.alloc(len(firsts))
		for i, lane := range firsts {
			s.prims.Meter.Spend(len(items))
			found[i] = bit(value.Contains(items, s.at(x, int(lane))).IsTrue())
		}
		return s.condition(s.take(vector{at: found, bound: 1}, groups))
	}
	found := uniform(0)
	for i := range l.n.k {
		matches := s.combine(ir.OpCompare, num.Equal, x, s.item(l, uniform(i)))
		if matches == nil {
			return nil
		}
		found = s.extreme(found, matches.n, false)
	}
	return s.condition(found)
}

// joined adds two columns of lists, either of which may be nil.
func (s *scope) joined(a, b *Column) *Column {
	switch {
	case a == nil || b == nil:
		return nil
	case a.faces != nil || b.faces != nil:
		return s.joinedPools(s.asPool(a), s.asPool(b))
	}
	return s.concatenated(a, b)
}

// concatenated returns the plain lists of the items of a, and then of b.
func (s *scope) concatenated(a, b *Column) *Column {
	l, total := s.newList(measured(s.spelled(s.plus(a.n, 1, b.n))))
	first := piece{s.itemsOf(a), s.positions(a.n, l.d)}
	second := piece{s.itemsOf(b), s.positions(b.n, s.plus(l.d, 1, a.n))}
	l.items = s.merge(total, first, second)
	return l
}

func (s *scope) reordered(op ir.Op, l *Column) *Column {
	if op == ir.OpSort {
		if l.items.kind != number {
			return nil
		}
		if l = s.descending(l); l == nil {
			return nil
		}
	}
	reversed, _ := s.newList(l.n)
	from := s.positions(l.n, l.d)
	for lane, start := range reversed.d.at {
		slices.Reverse(from[start : start+l.n.get(lane)])
	}
	reversed.items = s.gather(l.items, from)
	return reversed
}

// reduce computes sum, count, any, all, min and max.
func (s *scope) reduce(op ir.Op, l *Column) *Column {
	items := l.items
	shortest, longest := l.n.ends()
	isLogical := op == ir.OpCount || op == ir.OpAny || op == ir.OpAll
	isExtreme := op == ir.OpSmallest || op == ir.OpLargest
	if longest == 0 {
		items = s.condition(uniform(0))
	}
	if op == ir.OpProduct || !items.isNumeric() || !items.d.isUniform() || isLogical && items.kind != truth {
		return nil
	}
	out := vector{at: s.alloc(s.lanes), bound: items.n.bound * float64(longest)}
	for lane := range out.at {
		start, length := l.d.get(lane), l.n.get(lane)
		out.at[lane] = fold(op, items.n, start, length)
	}
	s.prims.Meter.Spend(s.lanes * int(longest) / 8)
	switch {
	case isExtreme:
		out.bound = items.n.bound
		if shortest == 0 {
			s.failWhere(s.compare(num.Equal, l.n, uniform(0)))
		}
	case op == ir.OpAny:
		return s.condition(s.compare(num.Greater, out, uniform(0)))
	case op == ir.OpAll:
		return s.condition(s.compare(num.Equal, out, l.n))
	}
	return s.fraction(out, items.d)
}

// fold returns the least or the greatest of a run of numbers if op asks for that, and otherwise their sum.
func fold(op ir.Op, v vector, start, length int64) (total int64) {
	isExtreme := op == ir.OpSmallest || op == ir.OpLargest
	switch {
	case length == 0:
		return 0
	case v.isUniform() && isExtreme:
		return v.k
	case v.isUniform():
		return v.k * length
	case op == ir.OpSmallest:
		return slices.Min(v.at[start : start+length])
	case op == ir.OpLargest:
		return slices.Max(v.at[start : start+length])
	}
	for _, x := range v.at[start : start+length] {
		total += x
	}
	return total
}
