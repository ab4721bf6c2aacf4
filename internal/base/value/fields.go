package value

// Records are sorted by their fields as written, but are equal whatever the order of their fields. A pool needs its
// equal items to come together, so those that have the same fields are first given one order of them. The rows of data tables
// are left as they are, since the first field of a row is its key.

import (
	"slices"

	"github.com/savant/savant/internal/base/seqs"
)

// fieldOrders has one shape for each set of fields: of those seen, the first by its names.
type fieldOrders struct {
	shapes  []*Shape
	isMixed bool
}

// HasMixedOrders reports whether any two records in the lists have the same fields in different orders.
func HasMixedOrders(lists ...[]Value) bool { return ordersIn(lists).isMixed }

// InOneOrder replaces the items of the lists, so that they no longer have mixed orders. It reports whether they had.
func InOneOrder(lists ...[]Value) bool {
	orders := ordersIn(lists)
	if !orders.isMixed {
		return false
	}
	for _, list := range lists {
		for i, item := range list {
			list[i] = orders.apply(item)
		}
	}
	return true
}

func ordersIn(lists [][]Value) (orders fieldOrders) {
	for _, list := range lists {
		orders.collect(list)
	}
	return orders
}

func (o *fieldOrders) collect(items []Value) {
	for _, item := range items {
		if !item.mayBeReordered() {
			continue
		}
		if item.Shape() != nil {
			o.add(item.Shape())
		}
		o.collect(item.Items())
	}
}

func (o *fieldOrders) add(shape *Shape) {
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
	if !v.mayBeReordered() {
		return v
	}
	if v.Shape() == nil {
		return List(seqs.Map(v.Items(), o.apply))
	}
	shape := o.shapes[slices.IndexFunc(o.shapes, v.Shape().hasFieldsOf)]
	if slices.Equal(shape.Names, v.Shape().Names) {
		shape = v.Shape()
	}
	return Record(shape, seqs.Map(shape.Names, func(name string) Value {
		field, _ := v.Field(name)
		return o.apply(field)
	}))
}

func (v Value) mayBeReordered() bool {
	isRow := v.Shape() != nil && v.Shape().IsRow
	return v.hasForm() && v.Items() != nil && !isRow && !v.isTable() && !v.IsPool()
}

func (s *Shape) hasFieldsOf(other *Shape) bool { return s == other || cmpNames(s, other) == 0 }
