package eval

// Comprehensions, and the shortcuts for lists and records. Each shortcut falls
// back on Machine.apply, its plain twin, for everything else.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// collection compiles a primitive on lists or records that has a shortcut, and returns nil for any other.
func (c compiler) collection(e *ir.Expr) scalar {
	switch {
	case e.Op == ir.OpIndex:
		return c.index(e)
	case e.Op == ir.OpLen:
		return c.length(e)
	case e.Op == ir.OpField:
		return c.fieldOfRecord(e)
	case e.Op.Reduces():
		return c.reduction(e)
	}
	return nil
}

func (c compiler) index(e *ir.Expr) scalar {
	m, of, at := c.m, c.reader(e, 0), c.reader(e, 1)
	return func() value.Value {
		list, index := of.read(), at.read()
		items := list.Items()
		if i, whole := index.Int(); whole && 1 <= i && i <= int64(len(items)) && list.Kind() == value.KindList && !list.HasNumberKeys() {
			return items[i-1]
		}
		return m.apply(e, list, index)
	}
}

func (c compiler) length(e *ir.Expr) scalar {
	if list := e.Args[0]; list.Op == ir.OpRange && !list.Random {
		measure := c.numbers(list)
		return func() value.Value {
			numbers, failure, ok := measure()
			if !ok {
				return failure
			}
			return value.Number(numbers.Count)
		}
	}
	m, operand := c.m, c.reader(e, 0)
	return func() value.Value {
		list := operand.read()
		if list.Kind() == value.KindList {
			return value.Int(int64(len(list.Items())))
		}
		return m.apply(e, list)
	}
}

// fieldOfRecord looks the name up once for each run of records with one shape.
func (c compiler) fieldOfRecord(e *ir.Expr) scalar {
	m, operand := c.m, c.reader(e, 0)
	var known *value.Shape
	position := -1
	return func() value.Value {
		record := operand.read()
		if shape := record.Shape(); shape != known {
			known, position = shape, -1
			if shape != nil {
				position = shape.Position(e.Value.Text())
			}
		}
		if position < 0 || record.Items()[position].IsErrorCell() {
			return m.apply(e, record)
		}
		return record.Items()[position]
	}
}

// lister appends the items of a list. If they are not known, it returns what stands for the list, which Absorbs.
// Unless drain is nil, it hands that the items whenever it has many, and starts again with none.
type lister func(items []value.Value, drain func([]value.Value)) (all []value.Value, failure value.Value)

const itemsAtOnce = 1 << 16

// lister compiles a comprehension.
func (c compiler) lister(e *ir.Expr) lister {
	m, list, bind, wanted := c.m, c.sequence(e), c.binder(e), c.reader(e, 1)
	var item reader
	var inner lister
	if e.Op == ir.OpEachJoin && c.holes[e.Args[2]] == nil && e.Args[2].Op.IsComprehension() {
		inner = c.lister(e.Args[2])
	} else {
		item = c.reader(e, 2)
	}
	steps, isAlways := 2+e.Args[2].Cost/4, ir.IsTrue(e.Args[1]) && e.Op == ir.OpEach
	return func(results []value.Value, drain func([]value.Value)) (_ []value.Value, failure value.Value) {
		items, ok := list()
		if !ok {
			return results, items.failure
		}
		m.at = e
		if isAlways && drain == nil {
			m.meter.NeedItems(float64(items.count))
			results = slices.Grow(results, int(items.count))
		}
		size, pace := 0, m.meter.Pace(items.count)
		for i := range items.count {
			pace.Reach(i)
			m.meter.Spend(steps)
			bind(items.at(i))
			switch condition := wanted.read(); {
			case condition.IsFalse():
				continue
			case !condition.IsTrue():
				return results, undecidedBy(e.Args[1], condition)
			case inner != nil:
				results, failure = inner(results, drain)
			case e.Op == ir.OpEach:
				v := item.read()
				results, size = append(results, v), size+v.Size()
			default:
				failure = item.read()
				results, size = append(results, failure.Items()...), size+failure.Size()-len(failure.Items())
			}
			if failure.Absorbs() {
				return results, failure
			}
			if drain != nil && len(results)+size > itemsAtOnce {
				drain(results)
				results, size = results[:0], 0
			} else if len(results)+size > m.meter.Outcomes {
				m.at = e
				m.meter.NeedItems(float64(len(results) + size))
			}
		}
		return results, value.Value{}
	}
}

func (c compiler) comprehension(e *ir.Expr) scalar {
	m, list := c.m, c.lister(e)
	return func() value.Value {
		items, failure := list(nil, nil)
		if failure.Absorbs() {
			return failure
		}
		m.at = e
		return m.prims.Charge(value.List(slices.Clip(items)))
	}
}

// reduction compiles `sum` and its like.
func (c compiler) reduction(e *ir.Expr) scalar {
	if each := e.Args[0]; each.Op.IsComprehension() && !each.Random && !isInvariant(e, 0) {
		return c.streamedReduction(e)
	}
	m, operand := c.m, c.reader(e, 0)
	return func() value.Value {
		list := operand.read()
		m.meter.Spend(len(list.Items()) / 4)
		if total, ok := reduceSmall(e.Op, list.Items()); ok && list.Kind() == value.KindList {
			return total
		}
		return m.apply(e, list)
	}
}

// streamedReduction reduces a comprehension without making its list, some items at a time.
func (c compiler) streamedReduction(e *ir.Expr) scalar {
	m, list := c.m, c.lister(e.Args[0])
	reduce := func(e *ir.Expr, items []value.Value) value.Value {
		if total, ok := reduceSmall(e.Op, items); ok {
			return total
		}
		return m.apply(e, value.List(items))
	}
	ofParts := new(*e)
	if e.Op == ir.OpCount {
		ofParts.Op = ir.OpSum
	}
	// An item may come back here by recursion, so each evaluation takes the spare room, and its own end of parts.
	var spare, parts []value.Value
	drain := func(items []value.Value) { parts = append(parts, reduce(e, items)) }
	return func() value.Value {
		room, first := spare, len(parts)
		spare = nil
		defer func() { parts = parts[:first] }()
		items, failure := list(room, drain)
		spare = items[:0]
		switch {
		case failure.Absorbs():
			return failure
		case len(parts) == first:
			return reduce(e, items)
		case len(items) > 0:
			drain(items)
		}
		return reduce(ofParts, parts[first:])
	}
}

// reduceSmall is the shortcut for sums and extremes of small numbers, and for tests of plain conditions.
func reduceSmall(op ir.Op, items []value.Value) (total value.Value, ok bool) {
	switch op {
	case ir.OpSum:
		var sum num.Num
		for _, item := range items {
			n, d, isSmall := item.Small()
			sum = sum.Add(num.Reduced(n, d))
			if _, _, fits := sum.Small(); !isSmall || !fits {
				return total, false
			}
		}
		return value.Number(sum), true
	case ir.OpSmallest, ir.OpLargest:
		for i, item := range items {
			below, isSmall := isBelow(item, total)
			if !isSmall {
				return total, false
			} else if i == 0 || below == (op == ir.OpSmallest) {
				total = item
			}
		}
		return total, len(items) > 0
	case ir.OpProduct:
		return total, false
	}
	holding := 0
	for _, item := range items {
		if item.IsTrue() {
			holding++
		} else if !item.IsFalse() {
			return total, false
		}
	}
	if op == ir.OpCount {
		return value.Int(int64(holding)), true
	}
	return value.Bool(op == ir.OpAny && holding > 0 || op == ir.OpAll && holding == len(items)), true
}
