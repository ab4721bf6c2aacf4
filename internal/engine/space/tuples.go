package space

import (
	"math/bits"
	"slices"

	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
)

// tuples numbers lists of words in the order that they are first seen. The zero value is empty.
type tuples struct {
	words []int64
	ends  []int32
	slots value.Slots
}

func (t *tuples) len() int { return len(t.ends) }

func (t *tuples) at(id int32) []int64 {
	if id == 0 {
		return t.words[:t.ends[0]]
	}
	return t.words[t.ends[id-1]:t.ends[id]]
}

// add returns the number of a tuple, and copies it in if it is new.
func (t *tuples) add(tuple []int64) (id int32, isNew bool) {
	if t.slots == nil {
		t.slots = make(value.Slots, 16)
	}
	hash, mask := hashOf(tuple), uint32(len(t.slots)-1)
	at := hash & mask
	for ; t.slots[at].Row != 0; at = (at + 1) & mask {
		if slot := t.slots[at]; slot.Hash == hash && slices.Equal(t.at(slot.Row-1), tuple) {
			return slot.Row - 1, false
		}
	}
	t.words = append(seqs.WithRoom(t.words, len(tuple)), tuple...)
	t.ends = seqs.Push(t.ends, int32(len(t.words)))
	t.slots[at] = value.Slot{Hash: hash, Row: int32(len(t.ends))}
	if 2*len(t.ends) > len(t.slots) {
		t.slots = t.slots.Grown()
	}
	return int32(len(t.ends) - 1), true
}

func hashOf(tuple []int64) uint32 {
	const odd = 0x9e3779b97f4a7c15
	hash := uint64(odd)
	for _, word := range tuple {
		hi, lo := bits.Mul64(hash^uint64(word), odd)
		hash = hi ^ lo
	}
	return uint32(hash)
}

// codes gives each value a word: twice itself for a whole number that fits, and otherwise an odd number.
type codes struct {
	others *value.Table
	bytes  int64
}

const falseCode, trueCode, failedCode = 1, 3, -1

func newCodes() codes {
	c := codes{others: value.NewTable(1)}
	c.others.Add([]value.Value{value.Bool(false)})
	c.others.Add([]value.Value{value.Bool(true)})
	return c
}

func (c *codes) of(v value.Value) int64 {
	if n, ok := v.Int(); ok && n<<1>>1 == n {
		return n << 1
	}
	switch {
	case v.IsTrue():
		return trueCode
	case v.IsFalse():
		return falseCode
	}
	id, known := c.others.FindOne(v)
	if !known {
		id, _ = c.others.Add([]value.Value{v})
		c.bytes += int64(v.Bytes())
	}
	return int64(id)<<1 | 1
}

func (c *codes) value(code int64) value.Value {
	if code&1 == 0 {
		return value.Int(code >> 1)
	}
	return c.others.Row(int(code >> 1))[0]
}
