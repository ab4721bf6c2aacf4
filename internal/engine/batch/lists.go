package batch

// The items of all the lanes' lists lie in one column, and each lane has a length and a start in it.
// So an operation on lists works out positions, and leaves it to gather and merge to move items of any kind.

import (
	"slices"

	"github.com/savant/savant/internal/base/value"
)

// mostItems is the most that the lists of one column should hold together.
const mostItems = 1 << 20

// mostScanned is the longest list with whose items a whole column is compared, one by one.
const mostScanned = 8

var emptyList = &Column{kind: list, parts: &parts{items: zero}}

func (ev *Evaluator) listOf(lengths, starts vector, items *Column) *Column {
	c := ev.newColumn(list, lengths, starts)
	c.parts = &parts{items: items}
	return c
}

// newList lays out lists of some lengths end to end. The caller gives them their items, of which it is told the number.
func (s *scope) newList(lengths vector) (l *Column, total int) {
	starts := s.alloc(s.lanes)
	for i := range starts {
		starts[i] = int64(total)
		total += int(s.allowed(lengths.get(i)))
	}
	if total > 2*mostItems {
		abandon()
	}
	return s.listOf(lengths, vector{at: starts, bound: float64(total)}, zero), total
}

// allowed returns a length, unless a list may not be so long.
func (s *scope) allowed(length int64) int64 {
	if length > int64(min(s.prims.Meter.Outcomes, mostWords)) {
		abandon()
	}
	return length
}

// limited returns c, unless one of its values may hold more items, at all depths, than the ordinary evaluator allows.
// Lanes share their items, so such a column can be small though its values would fill the memory.
func (s *scope) limited(c *Column) *Column {
	if c.kind > coded && s.mostInside(c) > float64(s.prims.Meter.Outcomes) {
		abandon()
	}
	return c
}

// mostInside returns a bound on the Size of c's values.
func (s *scope) mostInside(c *Column) (most float64) {
	switch c.kind {
	case coded:
		size := s.codes.values[c.n.k].Size()
		for _, code := range c.n.at {
			size = max(size, s.codes.values[code].Size())
		}
		return float64(size)
	case list:
		longest := max(float64(c.n.k), measured(c.n.at).bound)
		return longest * (1 + s.mostInside(c.items))
	case tuple, record:
		s.prims.Meter.Spend(1)
		for _, field := range c.fields {
			most += 1 + s.mostInside(field)
		}
	}
	return most
}

func (s *scope) roomForItems(lengths vector) []int64 {
	total := int64(0)
	for i := range s.lanes {
		total += s.allowed(lengths.get(i))
	}
	return s.alloc(int(min(total, mostWords+1)))
}

// positions lists, lane by lane, so many numbers from a start on.
func (s *scope) positions(lengths, starts vector) []int64 {
	out := s.roomForItems(lengths)
	rest := out
	for lane := range s.lanes {
		start, length := starts.get(lane), lengths.get(lane)
		for i := range rest[:length] {
			rest[i] = start + int64(i)
		}
		rest = rest[length:]
	}
	return out
}

// owners lists each lane so many times.
func (s *scope) owners(lengths vector) []int64 {
	out := s.roomForItems(lengths)
	rest := out
	for lane := range s.lanes {
		length := lengths.get(lane)
		for i := range rest[:length] {
			rest[i] = int64(lane)
		}
		rest = rest[length:]
	}
	return out
}

// itemsOf returns the items of all the lanes' lists, end to end.
func (s *scope) itemsOf(l *Column) *Column {
	total := int64(0)
	for lane := range s.lanes {
		if l.d.get(lane) != total {
			return s.gather(l.items, s.positions(l.n, l.d))
		}
		total += l.n.get(lane)
	}
	return s.rearranged(l.items, func(v vector) vector { return vector{at: v.at[:total], bound: v.bound} })
}

// item returns the item at a position, counting from 0, that each lane's list has.
func (s *scope) item(l *Column, position vector) *Column {
	at := s.plus(l.d, 1, position)
	if at.isUniform() && l.items.kind <= coded {
		return s.constant(s.at(l.items, int(at.k)))
	}
	return s.gather(l.items, s.spelled(at))
}

// asList returns c as a column of kind list. It is nil unless c holds only plain lists, or only pools.
func (s *scope) asList(c *Column) *Column {
	switch {
	case c.kind == list:
		return c
	case c.kind == tuple:
		return s.literal(c.fields)
	case c.kind != coded:
		return nil
	case c.isUniform():
		return s.decoded(c.n.k)
	}
	firsts, groups := s.distinct([]*Column{c})
	pieces, places := make([]piece, len(firsts)), s.count(len(firsts))
	for i, lane := range firsts {
		l := s.decoded(c.n.at[lane])
		if l == nil || i > 0 && (l.faces == nil) != (pieces[0].faces == nil) {
			return nil
		}
		pieces[i] = piece{l, places[i : i+1]}
	}
	return s.gather(s.mergeLists(len(pieces), pieces), groups)
}

// decoded returns the column of kind list with one coded value in every lane, or nil.
func (ev *Evaluator) decoded(code int64) *Column {
	l, isKnown := ev.codes.lists[code]
	if isKnown {
		return l
	}
	v := ev.codes.values[code]
	possible, hasFaces := v.PossibleFaces()
	if v.Kind() == value.KindList && hasFaces == v.IsPool() {
		l = ev.listOf(uniform(int64(len(v.Items()))), uniform(0), ev.columnOf(v.Items()))
		if hasFaces {
			l.faces = ev.decoded(ev.codes.code(possible))
		}
		l = l.kept()
		ev.codes.size += len(v.Items())
	}
	ev.codes.lists[code] = l
	return l
}

// asPlainList is asList, but it is also nil if a lane may hold a data table, which is more than its items.
func (s *scope) asPlainList(c *Column) *Column {
	isTable := func(code int64) bool {
		items := s.codes.values[code].Items()
		return len(items) > 0 && items[0].Shape() != nil && items[0].Shape().IsRow
	}
	if c.kind == coded && (isTable(c.n.get(0)) || slices.ContainsFunc(c.n.at, isTable)) {
		return nil
	}
	return s.asList(c)
}
