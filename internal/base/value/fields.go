package value

// Records are sorted by their fields as written, but are equal whatever the order of their fields. A pool needs its
// equal items to come together, so those that have the same fields are first given one order of them. The row of a data table
// keeps its order, since its first field is its key. So one row stands in for all the records and rows that are like it.

import (
	"slices"

	"github.com/savant/savant/internal/base/seqs"
)

// fieldOrders has one shape for each set of fields: of those seen, the first by its names.
type fieldOrders struct {
	shapes  []*Shape
	isMixed bool
	rows    map[uint64][]Value // by hash, if they are to be kept
}

// HasMixedOrders reports whether any two records in the lists have the same fields in different orders.
func HasMixedOrders(lists ...[]Value) bool {
	var orders fieldOrders
	orders.collectAll(lists)
	return orders.isMixed
}

// InOneOrder replaces the items of the lists, so that equal records have one order of fields. It reports whether there were mixed orders.
func InOneOrder(lists ...[]Value) bool {
	if !HasMixedOrders(lists...) {
		return false
	}
	orders := fieldOrders{rows: map[uint64][]Value{}}
	orders.collectAll(lists)
	for _, list := range lists {
		for i, item := range list {
			list[i] = orders.apply(item)
		}
	}
	return true
}

func (o *fieldOrders) collectAll(lists [][]Value) {
	for _, list := range lists {
		o.collect(list)
	}
}

func (o *fieldOrders) collect(items []Value) {
	for _, item := range items {
		if !item.mayBeReordered() {
			continue
		}
		if item.Shape() != nil {
			o.add(item.Shape())
		}
		if o.rows != nil && item.isRow() {
			o.rows[item.Hash()] = append(o.rows[item.Hash()], item)
		}
		o.collect(item.Items())
		if item.IsPool() {
			faces, _ := item.PossibleFaces()
			o.collect(faces.Items())
		}
	}
}

func (o *fieldOrders) add(shape *Shape) {
	if slices.Contains(o.shapes, shape) {
		return
	}
	i := slices.IndexFunc(o.shapes, shape.hasFieldsOf)
	if i < 0 {
		o.shapes = append(o.shapes, shape)
		return
	}
	order := slices.Compare(shape.Names, o.shapes[i].Names)
	o.isMixed = o.isMixed || order != 0
	if order < 0 {
		o.shapes[i] = shape
	}
}

func (o *fieldOrders) apply(v Value) Value {
	switch {
	case !v.mayBeReordered():
		return v
	case v.IsPool():
		faces, _ := v.PossibleFaces()
		possible := slices.CompactFunc(o.applyAndSort(faces.Items()), Same)
		return Pool(o.applyAndSort(v.Items()), List(possible))
	case v.Shape() == nil:
		return List(seqs.Map(v.Items(), o.apply))
	}
	if row, exists := o.rowLike(v); exists {
		return row
	}
	shape := o.shapeFor(v.Shape())
	return Record(shape, seqs.Map(shape.Names, func(name string) Value {
		field, _ := v.Field(name)
		return o.apply(field)
	}))
}

func (o *fieldOrders) applyAndSort(items []Value) []Value {
	items = seqs.Map(items, o.apply)
	slices.SortFunc(items, Descending)
	return items
}

// rowLike returns the least of the rows that are like a record.
func (o *fieldOrders) rowLike(record Value) (least Value, exists bool) {
	for _, row := range o.rows[record.Hash()] {
		if Alike(row, record) && (!exists || Cmp(row, least) < 0) {
			least, exists = row, true
		}
	}
	return least, exists
}

// shapeFor returns the shape that a record which is no row takes in place of its own.
func (o *fieldOrders) shapeFor(own *Shape) *Shape {
	shape := o.shapes[slices.IndexFunc(o.shapes, own.hasFieldsOf)]
	switch {
	case slices.Equal(shape.Names, own.Names):
		return own
	case shape.IsRow:
		return NewShape(shape.Names...)
	}
	return shape
}

func (v Value) isRow() bool { return v.Shape() != nil && v.Shape().IsRow }

// mayBeReordered leaves out a pool that is not exact, whose items might have no known order afterwards.
func (v Value) mayBeReordered() bool {
	return v.hasForm() && v.Items() != nil && !v.isTable() && (v.IsExact() || !v.IsPool())
}

func (s *Shape) hasFieldsOf(other *Shape) bool { return s == other || cmpNames(s, other) == 0 }
