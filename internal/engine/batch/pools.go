package batch

// A pool is a list that is sorted high to low, with a list of its possible faces. Items are sorted and matched by their
// ranks: numbers are their own, and other values are ranked once for each distinct one.

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// ranks returns a number for each lane, in the order of c's values, and the way back from such numbers to values.
// It reports false if the order or the equality of two values is in any doubt.
func (s *scope) ranks(c *Column) (ranks []int64, valuesOf func([]int64) *Column, ok bool) {
	if c.isNumeric() && c.d.isUniform() {
		return s.spelled(c.n), func(ranks []int64) *Column {
			return s.newColumn(c.kind, vector{at: ranks, bound: c.n.bound}, c.d)
		}, true
	}
	firsts, groups := s.distinct([]*Column{c})
	values := make([]value.Value, len(firsts))
	for i, lane := range firsts {
		values[i] = s.at(c, int(lane))
		if !values[i].IsExact() || values[i].Absorbs() || values[i].Kind() != values[0].Kind() {
			return nil, nil, false
		}
	}
	s.prims.Meter.Spend(20 * len(values))
	if value.HasMixedOrders(values) {
		return nil, nil, false
	}
	ascending := func(a, b value.Value) int { return value.Descending(b, a) }
	ordered := slices.CompactFunc(slices.SortedFunc(slices.Values(values), ascending), value.Same)
	for i := 1; i < len(ordered); i++ {
		if !value.Differ(ordered[i-1], ordered[i]) {
			return nil, nil, false
		}
	}
	byGroup := s.alloc(len(values))
	for i, v := range values {
		rank, _ := slices.BinarySearchFunc(ordered, v, ascending)
		byGroup[i] = int64(rank)
	}
	return s.take(vector{at: byGroup}, groups).at, func(ranks []int64) *Column { return s.gather(s.columnOf(ordered), ranks) }, true
}

// sortDescending sorts by insertion where that is quicker. Its steps do not branch on the numbers, which are random.
func sortDescending(xs []int64) {
	const mostInserted = 24
	if len(xs) > mostInserted {
		slices.Sort(xs)
		slices.Reverse(xs)
		return
	}
	for i, x := range xs {
		for j, y := range xs[:i] {
			xs[j], x = max(x, y), min(x, y)
		}
		xs[i] = x
	}
}

// descending returns the plain lists of l's items, high to low, or nil.
func (s *scope) descending(l *Column) *Column {
	if s.lanes > 1 && l.n.isUniform() && l.d.isUniform() { // the lanes share one list, as they do a deck
		sorted := s.plain(1).descending(l)
		if sorted == nil {
			return nil
		}
		return s.listOf(l.n, uniform(0), sorted.items)
	}
	sorted, total := s.newList(l.n)
	if total == 0 {
		return sorted
	}
	ranks, valuesOf, ok := s.plain(total).ranks(s.itemsOf(l))
	if !ok {
		return nil
	}
	ranks = s.arena.copyOfWords(ranks)
	s.prims.Meter.Spend(total)
	for lane, start := range sorted.d.at {
		sortDescending(ranks[start : start+l.n.get(lane)])
	}
	sorted.items = valuesOf(ranks)
	return sorted
}

// withFaces returns sorted lists as pools. If either is nil, so is the result.
func (s *scope) withFaces(sorted, faces *Column) *Column {
	if sorted == nil || faces == nil {
		return nil
	}
	pool := s.listOf(sorted.n, sorted.d, sorted.items)
	pool.faces = faces
	return pool
}

// asPool returns lists, which may be nil, as pools. The possible faces of a plain list are its items.
func (s *scope) asPool(l *Column) *Column {
	if l == nil || l.faces != nil {
		return l
	}
	sorted := s.descending(l)
	return s.withFaces(sorted, sorted)
}

func (s *scope) joinedPools(a, b *Column) *Column {
	if a == nil || b == nil {
		return nil
	}
	faces := a.faces
	if b.faces != faces {
		// Without repeats, the faces of a pool that is joined again and again do not pile up.
		if faces = s.faces([]*Column{a, b}, false); faces == nil {
			return nil
		}
	}
	return s.withFaces(s.descending(s.concatenated(a, b)), faces)
}

// pooled computes the primitives that make or take apart pools, or returns nil.
func (s *scope) pooled(e *ir.Expr, args []*Column) *Column {
	switch e.Op {
	case ir.OpAsPool:
		return s.asPool(s.asList(args[0]))
	case ir.OpHighest, ir.OpLowest:
		kept, isCount := s.counts(args[0])
		pool := s.asPool(s.asList(args[1]))
		if !isCount || pool == nil {
			return nil
		}
		kept, starts := s.extreme(kept, pool.n, true), pool.d
		if e.Op == ir.OpLowest {
			starts = s.plus(starts, 1, s.plus(pool.n, -1, kept))
		}
		return s.withFaces(s.listOf(kept, starts, pool.items), pool.faces)
	case ir.OpFaces:
		return s.faceRows(e, args)
	}
	return nil
}

func (s *scope) faceRows(e *ir.Expr, args []*Column) *Column {
	pools := make([]*Column, len(args))
	for i, arg := range args {
		pools[i] = s.asPool(s.asList(arg))
		if pools[i] == nil {
			return nil
		}
	}
	rows := s.faces(pools, true)
	if rows != nil && e.Faces == ir.Upward {
		return s.reordered(ir.OpReverse, rows)
	}
	return rows
}

// counts returns the numbers in c, if they are all whole and none is negative.
func (s *scope) counts(c *Column) (vector, bool) {
	n, isWhole := s.wholes(c)
	least, _ := n.ends()
	return n, isWhole && least >= 0
}

// faces lists the possible faces of some pools, high to low, or returns nil. With counts, each
// is a list of the face and how many of each pool's items show it.
func (s *scope) faces(pools []*Column, withCounts bool) *Column {
	// The faces of each pool, and then the items of each, are ranked together, and merged as sorted runs.
	var lists []*Column
	for _, pool := range pools {
		lists = append(lists, pool.faces)
	}
	if withCounts {
		lists = append(lists, pools...)
	}
	ranks, starts, valuesOf := s.ranksOfLists(lists)
	if ranks == nil {
		return nil
	}
	room := 0
	for _, pool := range pools {
		_, most := pool.faces.n.ends()
		room += int(most) * s.lanes
	}
	found := make([][]int64, 1+len(lists)-len(pools)) // the faces, and the counts for each pool
	for i := range found {
		found[i] = s.alloc(room)
	}
	lengths, runs, total := s.alloc(s.lanes), make([][]int64, len(lists)), 0
	for lane := range lengths {
		for i, l := range lists {
			runs[i] = ranks[i][starts[i].get(lane):][:l.n.get(lane)]
		}
		end := mergeRuns(runs[:len(pools)], runs[len(pools):], found, total)
		lengths[lane], total = int64(end-total), end
	}
	l, _ := s.newList(measured(lengths))
	if total == 0 {
		return l
	}
	l.items = valuesOf(found[0][:total])
	if withCounts {
		row := []*Column{l.items}
		for i, pool := range pools {
			row = append(row, s.whole(vector{at: found[1+i][:total], bound: pool.n.bound}))
		}
		l.items = s.tupleOf(row)
	}
	return l
}

// ranksOfLists returns the ranks of each column's items, all on one scale, and where each lane's begin among them. It returns nil if there are none.
func (s *scope) ranksOfLists(lists []*Column) (ranks [][]int64, starts []vector, valuesOf func([]int64) *Column) {
	first, bound := lists[0].items, 0.0
	isUnlike := func(l *Column) bool { return l.items.kind != number || l.items.isUniform() || !l.items.d.is(first.d.k) }
	if !slices.ContainsFunc(lists, isUnlike) {
		for _, l := range lists {
			ranks, starts, bound = append(ranks, l.items.n.at), append(starts, l.d), max(bound, l.items.n.bound)
		}
		return ranks, starts, func(ranks []int64) *Column { return s.newColumn(number, vector{at: ranks, bound: bound}, first.d) }
	}
	pieces, total := make([]piece, len(lists)), 0
	for i, l := range lists {
		own := s
		if l.n.isUniform() && l.d.isUniform() { // the lanes share one list, as they do a deck's faces
			own = s.plain(1)
		}
		packed, size := own.newList(l.n)
		pieces[i] = piece{own.itemsOf(l), s.affine(s.count(size), 1, int64(total))}
		starts = append(starts, s.plus(result(packed.d.at, packed.d.bound), 1, uniform(int64(total))))
		total += size
	}
	all, valuesOf, ok := s.plain(max(total, 1)).ranks(s.merge(total, pieces...))
	if !ok {
		return nil, nil, nil
	}
	return slices.Repeat([][]int64{all}, len(lists)), starts, valuesOf
}

// mergeRuns writes one lane's faces in found[0] from a position on, and how many of each run of items show them
// in the rest of found. It uses up the runs, and returns the position after the last face.
func mergeRuns(faces, items, found [][]int64, at int) int {
	skip := func(run []int64, face int64) (n int) {
		for n < len(run) && run[n] == face {
			n++
		}
		return n
	}
	for ; ; at++ {
		face := int64(math.MinInt64) // which no number in a column is
		for _, run := range faces {
			if len(run) > 0 {
				face = max(face, run[0])
			}
		}
		if face == math.MinInt64 {
			return at
		}
		found[0][at] = face
		for i, run := range faces {
			faces[i] = run[skip(run, face):]
		}
		for i, run := range items {
			n := skip(run, face)
			found[1+i][at], items[i] = int64(n), run[n:]
		}
	}
}
