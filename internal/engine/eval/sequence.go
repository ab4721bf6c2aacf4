package eval

import (
	"errors"
	"math"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/prim"
)

// sequence is what a loop runs over. A range is not listed first.
type sequence struct {
	count   int64
	items   []value.Value
	numbers prim.Range
	failure value.Value // what stands for the list, if it is not known
}

func (s *sequence) at(i int64) value.Value {
	if s.items != nil {
		return s.items[i]
	}
	return s.numbers.At(i)
}

// sequence compiles the list that the loop e runs over. The result is false if the list is not known.
func (c compiler) sequence(e *ir.Expr) func() (sequence, bool) {
	list := e.Args[0]
	if list.Op != ir.OpRange {
		compute := c.operand(e, 0)
		return func() (sequence, bool) { return sequenceOf(list, compute()) }
	}
	measure := c.numbers(list)
	compute := func() sequence {
		numbers, failure, _ := measure()
		count, fits := numbers.Count.Int64()
		if !fits {
			count = math.MaxInt64
		}
		return sequence{count: count, numbers: numbers, failure: failure}
	}
	if len(list.Free) == 0 && !list.Random && c.mode != tracing {
		compute = cached(c.m, list.Needs, compute)
	}
	return func() (sequence, bool) {
		items := compute()
		return items, !items.failure.Absorbs()
	}
}

// numbers compiles a range that is not listed. If it is not known, the code gives what stands for it.
func (c compiler) numbers(list *ir.Expr) func() (numbers prim.Range, failure value.Value, ok bool) {
	operands := c.operands(list)
	return func() (prim.Range, value.Value, bool) {
		var room [3]value.Value
		ends := evaluate(room[:0], operands)
		for _, end := range ends {
			if end.Absorbs() {
				return prim.Range{}, end.Absorbed(), false
			}
		}
		numbers, err := prim.NewRange(list.Args, ends)
		if errors.Is(err, num.ErrUndecided) {
			return prim.Range{}, prim.Undecided(list, ends...), false
		}
		return must(numbers, err), value.Value{}, true
	}
}

func sequenceOf(e *ir.Expr, list value.Value) (sequence, bool) {
	if list.Absorbs() {
		return sequence{failure: list}, false
	}
	items := must(prim.Items(e, list))
	return sequence{count: int64(len(items)), items: items}, true
}

// binder returns what gives a loop's variables an item, or its parts.
func (c compiler) binder(loop *ir.Expr) func(value.Value) {
	slots := c.layout(loop.Vars)
	if len(slots) == 1 {
		slot := slots[0]
		return func(item value.Value) { *slot = item }
	}
	return func(item value.Value) {
		switch {
		case item.Absorbs():
			slots.fill(item)
		case item.Kind() == value.KindList && len(item.Items()) == len(slots):
			slots.load(item.Items())
		default:
			panic(diag.Errorf(loop.Args[0].Span, "the item %s cannot be split over %d names", item.Brief(), len(slots)).
				WithHint("each item must be a list with one value for each name"))
		}
	}
}
