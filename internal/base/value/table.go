package value

// Table numbers tuples of a fixed width in the order that they are first seen.
// Rows lie end to end, and are found by open addressing.
type Table struct {
	width int
	rows  int
	cells []Value
	slots Slots
}

// NewTable returns an empty table of tuples with that many values.
func NewTable(width int) *Table { return &Table{width: width} }

// Len returns the number of rows.
func (t *Table) Len() int { return t.rows }

// Row returns the i-th tuple, which must not be changed.
func (t *Table) Row(i int) []Value { return t.cells[i*t.width : (i+1)*t.width : (i+1)*t.width] }

// Add returns the number of the tuple, and copies it in if it is new.
func (t *Table) Add(tuple []Value) (index int, isNew bool) {
	if 2*t.rows >= len(t.slots) {
		t.slots = t.slots.Grown()
	}
	hash := hashTuple(tuple)
	place := t.probe(tuple, hash)
	if place.Row != 0 {
		return int(place.Row) - 1, false
	}
	t.cells = append(t.cells, tuple...)
	t.rows++
	*place = Slot{hash, int32(t.rows)}
	return t.rows - 1, true
}

// Find returns the number of the tuple, if it is in the table.
func (t *Table) Find(tuple []Value) (index int, ok bool) {
	if t.rows == 0 {
		return -1, false
	}
	row := t.probe(tuple, hashTuple(tuple)).Row
	return int(row) - 1, row != 0
}

// FindOne is Find for a table of single values.
func (t *Table) FindOne(v Value) (index int, ok bool) {
	if t.rows == 0 {
		return -1, false
	}
	hash, mask := uint32(mix(0, v.Hash())>>16), uint32(len(t.slots)-1)
	for i := hash & mask; ; i = (i + 1) & mask {
		if place := t.slots[i]; place.Row == 0 || place.Hash == hash && Same(t.cells[place.Row-1], v) {
			return int(place.Row) - 1, place.Row != 0
		}
	}
}

// Reset empties the table. It keeps its memory only if that is little.
func (t *Table) Reset() {
	if len(t.slots) > 64 {
		t.slots, t.cells = nil, nil
	}
	clear(t.slots)
	t.rows, t.cells = 0, t.cells[:0]
}

func hashTuple(tuple []Value) uint32 {
	var hash uint64
	for _, v := range tuple {
		hash = mix(hash, v.Hash())
	}
	return uint32(hash >> 16)
}

// probe returns the tuple's slot, or the empty one where it belongs.
func (t *Table) probe(tuple []Value, hash uint32) *Slot {
	mask := uint32(len(t.slots) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		place := &t.slots[i]
		if place.Row == 0 || place.Hash == hash && sameTuple(t.Row(int(place.Row)-1), tuple) {
			return place
		}
	}
}

func sameTuple(a, b []Value) bool {
	for i := range a {
		if !Same(a[i], b[i]) {
			return false
		}
	}
	return true
}
