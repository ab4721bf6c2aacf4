package prim

import (
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// Range is the numbers From, From + Step and so on.
type Range struct {
	From, Step num.Num
	Count      num.Num // a whole number, which may be too large to list
}

// NewRange measures `from..to step size`, given those three operands and their values.
func NewRange(operands []*ir.Expr, values []value.Value) (Range, error) {
	from, fromIsWhole := values[0].Int()
	to, toIsWhole := values[1].Int()
	if fromIsWhole && toIsWhole && values[2] == value.Int(1) && from == int64(int32(from)) && to == int64(int32(to)) {
		return Range{From: num.Int(from), Step: num.Int(1), Count: num.Int(max(0, to-from+1))}, nil
	}
	var x [3]num.Num
	for i, v := range values {
		var err error
		x[i], err = Number(operands[i], v)
		if err != nil {
			return Range{}, err
		}
	}
	if x[2].IsZero() {
		return Range{}, diag.Errorf(operands[2].Span, "a range cannot have a step of 0")
	}
	steps, err := x[1].Sub(x[0]).Div(x[2])
	count := steps.Round(num.Floor).Add(num.Int(1)).Max(num.Int(0))
	if err == nil && !count.IsExact() {
		err = num.ErrUndecided
	}
	return Range{From: x[0], Step: x[2], Count: count}, err
}

// At returns the i-th number, counting from 0.
func (r *Range) At(i int64) value.Value {
	from, isWhole := r.From.Int64()
	if r.Step == num.Int(1) && isWhole && from+i >= from {
		return value.Int(from + i)
	}
	return value.Number(r.From.Add(r.Step.Mul(num.Int(i))))
}

func (c *Context) expand(e *ir.Expr, args []value.Value) (value.Value, error) {
	r, err := NewRange(e.Args, args)
	if err != nil {
		return value.Value{}, err
	}
	c.Meter.NeedItems(r.Count.Float64())
	count, _ := r.Count.Int64()
	items := make([]value.Value, count)
	for i := range items {
		items[i] = r.At(int64(i))
		c.Meter.Spend(1 + items[i].Size())
	}
	return value.List(items), nil
}

func inRange(e *ir.Expr, args []value.Value) (value.Value, error) {
	r, err := NewRange(e.Args[1:], args[1:])
	x, isNumber := args[0].Key().Num()
	if err != nil || !isNumber {
		return value.Bool(false), err
	}
	steps, err := x.Sub(r.From).Div(r.Step)
	// The whole numbers that steps may be run from first to last.
	first, last := steps.Round(num.Ceil), steps.Round(num.Floor)
	lo, hasLo := first.Max(num.Int(0)).Lower()
	hi, hasHi := last.Min(r.Count.Sub(num.Int(1))).Upper()
	switch {
	case hasLo && hasHi && lo.IsAbove(hi):
		return value.Bool(false), err
	case steps.IsExact():
		return value.Bool(true), err
	}
	return value.Maybe(value.TooClose(args[0], value.Number(r.From.Add(r.Step.Mul(lo))))), err
}
