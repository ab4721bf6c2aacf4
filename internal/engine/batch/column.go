package batch

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
)

// Column is a value for each lane. It never changes, and it does not know how many lanes there are.
type Column struct {
	kind   kind
	age    int32 // how many columns the arena held with this one, or 0 if nothing in it belongs to an arena
	n, d   vector
	*parts // of a list or a record
}

type kind uint8

// The kinds of column. Any value can be coded, and the other kinds are for those that the kernels work on.
const (
	number kind = iota // n/d, with d positive, and not always in lowest terms
	truth              // n is 0 or 1, and d is 1
	coded              // n is a code in the dictionary
	list               // n items, from position d of the items on
	tuple              // lists of one length, with a column for each position as for each field of a record
	record
)

type parts struct {
	items  *Column
	faces  *Column // if the lists are pools: lists of their possible faces, high to low, in which a face may be repeated
	shape  *value.Shape
	fields []*Column
}

var zero = &Column{kind: number, d: uniform(1)}

func (ev *Evaluator) whole(n vector) *Column     { return ev.newColumn(number, n, uniform(1)) }
func (ev *Evaluator) condition(n vector) *Column { return ev.newColumn(truth, n, uniform(1)) }

func (ev *Evaluator) recordOf(shape *value.Shape, fields []*Column) *Column {
	c := ev.newColumn(record, vector{}, vector{})
	c.parts = &parts{shape: shape, fields: fields}
	return c
}

func (ev *Evaluator) tupleOf(items []*Column) *Column {
	c := ev.recordOf(nil, items)
	c.kind = tuple
	return c
}

func (c *Column) isNumeric() bool { return c.kind <= truth }

// isUniform reports whether it is plain that every lane holds the same.
func (c *Column) isUniform() bool { return c.kind <= coded && c.n.isUniform() && c.d.isUniform() }

// dictionary gives codes to values. It goes by their identity, as values that are the Same can differ in how they are looked up or sorted.
type dictionary struct {
	values []value.Value
	codes  map[value.Value]int64
	lists  map[int64]*Column // the items of some of the values
	size   int
}

// newDictionary gives the code 0 to the number 0, so that a lane of zeros is valid in every kind of column.
func newDictionary() dictionary {
	return dictionary{values: []value.Value{{}}, codes: map[value.Value]int64{{}: 0}, lists: map[int64]*Column{}}
}

func (d *dictionary) code(v value.Value) int64 {
	code, isKnown := d.codes[v]
	if !isKnown {
		code = int64(len(d.values))
		d.values, d.codes[v] = append(d.values, v), code
		d.size += 4 + v.Bytes()/24
		if d.size > mostWords/4 {
			abandon()
		}
	}
	return code
}

// at returns the value in one lane.
func (ev *Evaluator) at(c *Column, lane int) value.Value {
	n, d := c.n.get(lane), c.d.get(lane)
	switch c.kind {
	case number:
		if d == 1 {
			return value.Int(n)
		}
		return value.Number(num.Frac(n, d))
	case truth:
		return value.Bool(n != 0)
	case coded:
		return ev.codes.values[n]
	case tuple:
		return value.List(ev.row(nil, c.fields, lane))
	case record:
		return value.Record(c.shape, ev.row(nil, c.fields, lane))
	}
	items := make([]value.Value, n)
	for i := range items {
		items[i] = ev.at(c.items, int(d)+i)
	}
	if c.faces == nil {
		return value.List(items)
	}
	possible := slices.Clone(ev.at(c.faces, lane).Items())
	return value.Pool(items, value.List(slices.CompactFunc(possible, value.Same)))
}

// row appends the values of some columns in one lane.
func (ev *Evaluator) row(values []value.Value, columns []*Column, lane int) []value.Value {
	for _, c := range columns {
		values = append(values, ev.at(c, lane))
	}
	return values
}

// kindOf returns the kind of column that suits a value.
func kindOf(v value.Value) kind {
	switch n, d, isSmall := v.Small(); {
	case isSmall && -largest < n && n < largest && d < largest:
		return number
	case v.Kind() == value.KindBool:
		return truth
	}
	return coded
}

func (ev *Evaluator) constant(v value.Value) *Column {
	kind := kindOf(v)
	n, d, _ := v.Small()
	if kind == coded {
		n, d = ev.codes.code(v), 0
	}
	return ev.newColumn(kind, uniform(n), uniform(d))
}

// columnOf returns the column of some values. Fractions get a common denominator if they have a small one.
func (ev *Evaluator) columnOf(values []value.Value) *Column {
	if len(values) == 0 {
		return zero
	}
	shared, isUniform := kindOf(values[0]), true
	for _, v := range values[1:] {
		if kindOf(v) != shared {
			shared = coded
		}
		isUniform = isUniform && v == values[0]
	}
	if isUniform {
		return ev.constant(values[0])
	}
	n := ev.alloc(len(values))
	if shared == coded {
		for i, v := range values {
			n[i] = ev.codes.code(v)
		}
		return ev.newColumn(coded, vector{at: n}, vector{})
	}
	d, common := ev.alloc(len(values)), int64(1)
	for i, v := range values {
		n[i], d[i], _ = v.Small()
		common = lcm(common, d[i])
	}
	c := ev.newColumn(shared, measured(n), measured(d))
	if common == 1 {
		c.d = uniform(1)
	} else if common > 0 && c.n.bound*float64(common) <= largest {
		for i := range n {
			n[i] *= common / d[i]
		}
		c.n, c.d = measured(n), uniform(common)
	}
	return c
}

// gather returns the lanes of c at some positions. c may be nil.
func (ev *Evaluator) gather(c *Column, positions []int64) *Column {
	return ev.rearranged(c, func(v vector) vector { return ev.take(v, positions) })
}

// rearranged returns c, which may be nil, with the lanes of each of its vectors moved in the same way.
func (ev *Evaluator) rearranged(c *Column, move func(vector) vector) *Column {
	if c == nil || c.isUniform() {
		return c
	}
	moved := ev.newColumn(c.kind, c.n, c.d)
	if !c.n.isUniform() {
		moved.n = move(c.n)
	}
	if !c.d.isUniform() {
		moved.d = move(c.d)
	}
	if c.parts != nil {
		moved.parts = &parts{items: c.items, faces: ev.rearranged(c.faces, move), shape: c.shape, fields: ev.newColumns(len(c.fields))}
		for i, field := range c.fields {
			moved.fields[i] = ev.rearranged(field, move)
		}
	}
	return moved
}

func (ev *Evaluator) gatherAll(columns []*Column, positions []int64) []*Column {
	gathered := ev.newColumns(len(columns))
	for i, c := range columns {
		gathered[i] = ev.gather(c, positions)
	}
	return gathered
}
