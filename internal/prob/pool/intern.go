package pool

import "slices"

// index maps 64-bit keys to 64-bit entries, by open addressing. It is several
// times quicker than a Go map, and the walk looks in one twice for every edge.
type index struct {
	slots []slot
	used  int
}

type slot struct{ key, entry uint64 } // the key is stored plus one, so that 0 is free

func pair(high, low int32) uint64 { return uint64(uint32(high))<<32 | uint64(uint32(low)) }

func unpair(both uint64) (high, low int32) { return int32(both >> 32), int32(both) }

// find returns where a key's entry is kept, until the next call. If the key is new, the caller sets the entry.
func (x *index) find(key uint64) (entry *uint64, isNew bool) {
	if 2*x.used >= len(x.slots) {
		x.grow()
	}
	key++
	mask := uint64(len(x.slots) - 1)
	for i := key * 0x9e3779b97f4a7c15 >> 36; ; i++ {
		switch s := &x.slots[i&mask]; s.key {
		case key:
			return &s.entry, false
		case 0:
			s.key = key
			x.used++
			return &s.entry, true
		}
	}
}

func (x *index) grow() {
	old := x.slots
	x.slots, x.used = make([]slot, max(16, 4*len(old))), 0
	for _, s := range old {
		if s.key != 0 {
			entry, _ := x.find(s.key - 1)
			*entry = s.entry
		}
	}
}

func (x *index) reset() {
	clear(x.slots)
	x.used = 0
}

// numbering gives keys numbers from 0.
type numbering struct {
	ids  index
	keys []uint64
}

func (n *numbering) id(key uint64) (id int32, isNew bool) {
	entry, isNew := n.ids.find(key)
	if isNew {
		*entry, n.keys = uint64(len(n.keys)), append(n.keys, key)
	}
	return int32(*entry), isNew
}

// vectors numbers lists of one length in the order that they are first seen.
type vectors struct {
	width int
	count int32
	cells []int
	ids   index
}

func (v *vectors) at(id int32) []int { return v.cells[int(id)*v.width : int(id+1)*v.width] }

func (v *vectors) add(vector []int) int32 {
	var hash uint64
	for _, n := range vector {
		hash = (hash ^ hash>>29 + uint64(n)) * 0xbf58476d1ce4e5b9
	}
	for hash >>= 2; ; hash++ {
		id, isNew := v.ids.find(hash)
		if isNew {
			*id, v.cells = uint64(v.count), append(v.cells, vector...)
			v.count++
			return v.count - 1
		}
		if slices.Equal(v.at(int32(*id)), vector) {
			return int32(*id)
		}
	}
}
