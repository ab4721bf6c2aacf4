package batch

import (
	"slices"

	"github.com/savant/savant/internal/base/budget"
)

// arena hands out all that a batch works with, and takes it back at once. So the garbage
// collector has little to do, and the same few blocks stay in the processor's cache.
type arena struct {
	words    slab[int64]
	columns  slab[Column]
	operands slab[*Column]
	scopes   slab[scope]
	bindings slab[binding]
	slots    slab[*binding]
	youth    int // makes the columns of a spare arena younger than any in the main one
}

func newSpare() arena { return arena{youth: 2 * mostNodes} }

// mark says how much of an arena is in use.
type mark struct{ words, columns, operands, scopes, bindings, slots int }

const (
	blockWords = 1 << 17
	blockItems = 1 << 8
	mostWords  = 1 << 24
	mostNodes  = 1 << 19
)

// abandon gives up a batch for the memory that it would take.
func abandon() { budget.Overrun(budget.Memory, "is too large for a batch") }

func (a *arena) mark() mark {
	return mark{a.words.used, a.columns.used, a.operands.used, a.scopes.used, a.bindings.used, a.slots.used}
}

// release takes back all that was handed out since a mark.
func (a *arena) release(m mark) {
	a.words.used, a.columns.used, a.operands.used = m.words, m.columns, m.operands
	a.scopes.used, a.bindings.used, a.slots.used = m.scopes, m.bindings, m.slots
}

// hasGrown reports whether enough has been handed out since a mark to be worth a release.
func (a *arena) hasGrown(m mark) bool {
	return a.words.used-m.words > blockWords/4 || a.columns.used-m.columns > 2*blockItems
}

// slab is the part of an arena for one type.
type slab[T any] struct {
	blocks [][]T
	used   int // with what is left over at the ends of blocks
}

// take returns room for n items, which hold anything. The size of a block must be a power of two.
func (s *slab[T]) take(n, blockSize int) []T {
	if n > blockSize {
		s.used += n
		return make([]T, n)
	}
	if left := blockSize - s.used&(blockSize-1); n > left {
		s.used += left
	}
	block, start := s.used/blockSize, s.used&(blockSize-1)
	for block >= len(s.blocks) {
		s.blocks = append(s.blocks, nil)
	}
	if s.blocks[block] == nil {
		s.blocks[block] = make([]T, blockSize)
	}
	s.used += n
	return s.blocks[block][start : start+n : start+n]
}

// next returns room for one item, which holds anything.
func (s *slab[T]) next() *T {
	if block := s.used / blockItems; block < len(s.blocks) {
		s.used++
		return &s.blocks[block][uint(s.used-1)%blockItems]
	}
	if s.used > mostNodes {
		abandon()
	}
	return &s.take(1, blockItems)[0]
}

// alloc returns room for n words, which hold anything. Every kernel comes here, so this is where work is counted.
func (ev *Evaluator) alloc(n int) []int64 {
	ev.prims.Meter.Spend(3 + n/16)
	if ev.arena.words.used+n > mostWords {
		abandon()
	}
	return ev.arena.words.take(n, blockWords)
}

// zeros is alloc for words that start at 0.
func (ev *Evaluator) zeros(n int) []int64 {
	words := ev.alloc(n)
	clear(words)
	return words
}

func (ev *Evaluator) newColumn(kind kind, n, d vector) *Column {
	c := ev.arena.columns.next()
	c.kind, c.age, c.n, c.d, c.parts = kind, int32(ev.arena.columns.used), n, d, nil
	return c
}

func (ev *Evaluator) newColumns(n int) []*Column { return ev.arena.operands.take(n, blockItems) }

// copyOf returns c, with all that is younger than a mark copied to the arena. If the arena is nil, the copy
// is on the heap, and outlives every release. c may be nil.
func (a *arena) copyOf(c *Column, since mark) *Column {
	if c == nil || int(c.age) <= since.columns {
		return c
	}
	var twin *Column
	if a == nil {
		twin = &Column{kind: c.kind}
	} else {
		twin = a.columns.next()
		*twin = Column{kind: c.kind, age: int32(a.columns.used + a.youth)}
	}
	twin.n, twin.d = c.n, c.d
	twin.n.at, twin.d.at = a.copyOfWords(c.n.at), a.copyOfWords(c.d.at)
	if c.parts != nil {
		twin.parts = &parts{items: a.copyOf(c.items, since), faces: a.copyOf(c.faces, since), shape: c.shape}
		for _, field := range c.fields {
			twin.fields = append(twin.fields, a.copyOf(field, since))
		}
	}
	return twin
}

func (a *arena) copyOfWords(words []int64) []int64 {
	if a == nil || words == nil {
		return slices.Clone(words)
	}
	return append(a.words.take(len(words), blockWords)[:0], words...)
}

// kept returns c outside any arena.
func (c *Column) kept() *Column { return (*arena)(nil).copyOf(c, mark{}) }
