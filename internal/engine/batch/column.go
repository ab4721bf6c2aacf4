package batch

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
)

// Column is a value for each lane. It never changes, and it does not know how many lanes there are.
type Column struct {
	kind   kind
	isKept bool // nothing in it belongs to the arena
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
	record
)

type parts struct {
	items  *Column
	faces  *Column // if the lists are pools: lists of their possible faces, high to low, in which a face may be repeated
	shape  *value.Shape
	fields []*Column
}

var zero = &Column{kind: number, d: uniform(1), isKept: true}

func whole(n vector) *Column     { return &Column{kind: number, n: n, d: uniform(1)} }
func condition(n vector) *Column { return &Column{kind: truth, n: n, d: uniform(1)} }

func recordOf(shape *value.Shape, fields []*Column) *Column {
	return &Column{kind: record, parts: &parts{shape: shape, fields: fields}}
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
	c := &Column{kind: kindOf(v), isKept: true}
	n, d, _ := v.Small()
	if c.kind == coded {
		n, d = ev.codes.code(v), 0
	}
	c.n, c.d = uniform(n), uniform(d)
	return c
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
		return &Column{kind: coded, n: vector{at: n}}
	}
	d, common := ev.alloc(len(values)), int64(1)
	for i, v := range values {
		n[i], d[i], _ = v.Small()
		common = lcm(common, d[i])
	}
	c := &Column{kind: shared, n: measured(n), d: measured(d)}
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
	if c == nil || c.isUniform() {
		return c
	}
	gathered := &Column{kind: c.kind, n: ev.take(c.n, positions), d: ev.take(c.d, positions)}
	if c.parts != nil {
		gathered.parts = &parts{items: c.items, faces: ev.gather(c.faces, positions), shape: c.shape, fields: ev.gatherAll(c.fields, positions)}
	}
	return gathered
}

func (ev *Evaluator) gatherAll(columns []*Column, positions []int64) []*Column {
	gathered := make([]*Column, len(columns))
	for i, c := range columns {
		gathered[i] = ev.gather(c, positions)
	}
	return gathered
}

// kept returns c outside the arena, so that it outlives a release. c may be nil.
func (c *Column) kept() *Column {
	if c == nil || c.isKept {
		return c
	}
	kept := *c
	kept.n.at, kept.d.at, kept.isKept = slices.Clone(c.n.at), slices.Clone(c.d.at), true
	if c.parts != nil {
		kept.parts = &parts{items: c.items.kept(), faces: c.faces.kept(), shape: c.shape}
		for _, field := range c.fields {
			kept.fields = append(kept.fields, field.kept())
		}
	}
	return &kept
}
