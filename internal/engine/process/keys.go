package process

import (
	"slices"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/prob/markov"
)

// codes gives each value a short number, so that a million states take little room and hold no pointers.
// An even code is twice a small whole number, and an odd one a row of the table.
type codes struct {
	table   *value.Table
	bytes   int64
	longest int // the bits of a number
}

func (c *codes) of(v value.Value) int32 {
	if n, ok := v.Int(); ok && n == int64(int32(n<<1)>>1) {
		return int32(n << 1)
	}
	return c.listed(v)
}

func (c *codes) listed(v value.Value) int32 {
	row, isNew := c.table.Add([]value.Value{v})
	if isNew {
		// The collector lets the heap grow to twice what is kept.
		const perValue, perItem, perInterval = 2 * 200, 2 * 24, 2 * 1500
		x, _ := v.Num()
		c.bytes, c.longest = c.bytes+int64(perValue+perItem*v.Size()+x.Bits()/2), max(c.longest, x.Bits())
		if !v.IsExact() {
			c.bytes += perInterval
		}
	}
	return int32(row<<1 | 1)
}

func (c *codes) value(code int32) value.Value {
	if code&1 == 0 {
		return value.Int(int64(code >> 1))
	}
	return c.table.Row(int(code >> 1))[0]
}

// nodes numbers the keys of the chain's nodes, and gives the keys back.
//
// The outcomes of a roll lead to keys that differ a little. So that looking them
// up stays within a few cache lines, keys that differ only in the low bits of two
// codes share a tile, and only the tiles are hashed.
type nodes struct {
	rows
	tiles   keys
	numbers [][tileSize]int32 // by tile; they count from 1
	tileKey []int32           // of the last key looked up
	tile    int32             // its number, or -1
	place   int32             // the key's, in the tile
}

const (
	tileBits = 2
	tileSize = 1 << (2 * tileBits)
)

// low is the bits of a code that choose a place in a tile. Its lowest bit tells only its kind.
const low = (1<<tileBits - 1) << 1

// seek sets n.tile to the tile of a key, and n.place to its place there.
func (n *nodes) seek(key []int32) {
	moved := len(key) != len(n.tileKey)
	if moved {
		n.tileKey = append(n.tileKey[:0], key...)
	}
	n.place = 0
	for i, code := range key {
		if i == 1 || i == 2 {
			n.place |= code & low >> 1 << (tileBits * (i - 1))
			code &^= low
		}
		if code != n.tileKey[i] {
			moved, n.tileKey[i] = true, code
		}
	}
	if moved {
		n.tile = n.tiles.find(n.tileKey)
	}
}

// findBeside is find for the last key that was looked up, with another code in one cell.
func (n *nodes) findBeside(cell int, code int32) int32 {
	rest := code
	if cell <= 2 {
		shift := tileBits * (cell - 1) & 31
		n.place = n.place&^(low>>1<<shift) | code&low>>1<<shift
		rest &^= low
	}
	if rest != n.tileKey[cell] {
		n.tileKey[cell] = rest
		n.tile = n.tiles.find(n.tileKey)
	}
	return n.found()
}

func (n *nodes) found() int32 {
	if n.tile < 0 {
		return -1
	}
	return n.numbers[n.tile][n.place] - 1
}

// find returns the number of a key, or -1.
func (n *nodes) find(key []int32) int32 {
	n.seek(key)
	return n.found()
}

func (n *nodes) add(key []int32) (node int32, isNew bool) {
	n.seek(key)
	if n.tile < 0 {
		n.tile, n.numbers = n.tiles.add(n.tileKey), append(markov.WithRoom(n.numbers, 1), [tileSize]int32{})
	}
	number := &n.numbers[n.tile][n.place]
	isNew = *number == 0
	if isNew {
		*number = n.push(key) + 1
	}
	return *number - 1, isNew
}

func (n *nodes) bytes() int64 {
	return n.rows.bytes() + n.tiles.bytes() + int64(8*len(n.tiles.slots)+4*tileSize*cap(n.numbers))
}

// freeze frees what only finding and adding need.
func (n *nodes) freeze() { *n = nodes{rows: n.rows} }

// rows holds rows of codes end to end.
type rows struct {
	cells  []int32
	starts []uint32
}

func (r *rows) len() int     { return len(r.starts) }
func (r *rows) bytes() int64 { return int64(4*cap(r.cells) + 4*cap(r.starts)) }

// row returns the cells from the start of a row on.
func (r *rows) row(i int32) []int32 { return r.cells[r.starts[i]:] }

func (r *rows) push(row []int32) int32 {
	r.starts, r.cells = append(markov.WithRoom(r.starts, 1), uint32(len(r.cells))), append(markov.WithRoom(r.cells, len(row)), row...)
	return int32(r.len() - 1)
}

// keys numbers rows of codes in the order that they are first seen.
type keys struct {
	rows
	slots value.Slots
}

// place returns the slot of a key, or the empty one where it belongs. A key's first cell must decide its length.
func (k *keys) place(key []int32) (at *value.Slot, hash uint32) {
	if 2*k.len() >= len(k.slots) {
		k.slots = k.slots.Grown()
	}
	var wide uint64
	for _, code := range key {
		wide = (wide ^ wide>>29 ^ uint64(uint32(code))) * 0x9e3779b97f4a7c15
	}
	hash = uint32(wide >> 32)
	for i, mask := hash, uint32(len(k.slots)-1); ; i++ {
		at = &k.slots[i&mask]
		if at.Row == 0 {
			return at, hash
		}
		if at.Hash == hash {
			if row := k.row(at.Row - 1); row[0] == key[0] && slices.Equal(row[:len(key)], key) {
				return at, hash
			}
		}
	}
}

// find returns the number of a key, or -1.
func (k *keys) find(key []int32) int32 {
	at, _ := k.place(key)
	return at.Row - 1
}

// add returns the number of a key that is new.
func (k *keys) add(key []int32) int32 {
	at, hash := k.place(key)
	*at = value.Slot{Hash: hash, Row: k.push(key) + 1}
	return at.Row - 1
}
