package prim

// What is computed from a run that never ends.
//
// Its turns are an infinity, and an operation on them gives its limit as they grow:
// `min(turns, 9)` is 9, and `1 / turns` is 0. Where there is no one limit, as for
// `turns mod 2` or `0 * turns`, the result equals nothing, as the run's other fields do.
// Only `!=` holds of such a value, and as a condition it is false. So every condition
// is true or false for every run.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

func isNothing(v value.Value) bool { return v.Kind() == value.KindNever && v.Infinite() == 0 }

// absorbed computes a primitive of which some operand is unknown, or comes from a run that never ends.
func (c *Context) absorbed(e *ir.Expr, args []value.Value) (value.Value, error) {
	for _, arg := range args {
		if arg.Kind() == value.KindUnknown {
			return arg, nil
		}
	}
	switch {
	case e.Op == ir.OpCompare:
		holds, err := Compare(e.Holds, args[0], args[1])
		if err != nil {
			return failed(e, args, err)
		}
		return holds, nil
	case e.Op == ir.OpNot:
		return value.Bool(true), nil
	case e.Op == ir.OpIn:
		return value.Contains(args[1].Items(), args[0]), nil
	case e.Op == ir.OpInRange && !args[0].Absorbs() && args[2].Infinite() != 0 && value.Compare(args[3], value.Int(0)) == num.OrderOf(args[2].Infinite()):
		// A range with no end holds the item if the range that stops there does.
		return c.Apply(e, []value.Value{args[0], args[1], args[0], args[3]})
	case e.Op == ir.OpInRange:
		return value.Bool(false), nil
	case e.Op == ir.OpField && args[0] == value.EndlessRun() && e.Value.Text() == "turns":
		return value.Infinity(1), nil
	case e.Op >= ir.OpList || slices.ContainsFunc(args, func(arg value.Value) bool { return !arg.IsOnLine() }):
		return value.Never(), nil
	}
	return limitOf(e.Op, args), nil
}

// limitOf returns the limit of arithmetic on numbers and infinities, of which there is at least one.
func limitOf(op ir.Op, args []value.Value) value.Value {
	x, y := args[0], args[len(args)-1]
	switch op {
	case ir.OpNeg:
		return value.Infinity(-x.Infinite())
	case ir.OpAbs:
		return value.Infinity(1)
	case ir.OpSign:
		return value.Int(int64(x.Infinite()))
	case ir.OpAdd:
		return value.Infinity(max(-1, min(1, x.Infinite()+y.Infinite())))
	case ir.OpSub:
		return value.Infinity(max(-1, min(1, x.Infinite()-y.Infinite())))
	case ir.OpMul:
		return bySign(x, func(a int) value.Value {
			return bySign(y, func(b int) value.Value { return value.Infinity(a * b) })
		})
	case ir.OpDiv:
		if x.Infinite() == 0 {
			return value.Int(0)
		}
		if y.Infinite() == 0 {
			return limitOf(ir.OpMul, args)
		}
	case ir.OpMin:
		return extremeOf(num.Less, x, y)
	case ir.OpMax:
		return extremeOf(num.Greater, x, y)
	case ir.OpClamp:
		return extremeOf(num.Less, extremeOf(num.Greater, x, args[1]), y)
	case ir.OpPow:
		return limitOfPower(x, y)
	case ir.OpExp:
		return limitOfPower(value.Int(2), x)
	case ir.OpRound:
		return value.Infinity(x.Infinite())
	case ir.OpSqrt, ir.OpLn, ir.OpLog2, ir.OpLog10:
		return value.Infinity(max(0, x.Infinite()))
	}
	return value.Never()
}

// bySign returns what then gives for the sign of v, or an unknown value if that sign is undecided.
func bySign(v value.Value, then func(sign int) value.Value) value.Value {
	for sign := -1; sign <= 1; sign++ {
		if value.Compare(v, value.Int(0)) == num.OrderOf(sign) {
			return then(sign)
		}
	}
	return value.Unknown(value.TooClose(v, value.Int(0)))
}

// extremeOf returns the Greater or the Less of two numbers or infinities.
func extremeOf(wanted num.Order, a, b value.Value) value.Value {
	x, aIsNumber := a.Key().Num()
	y, bIsNumber := b.Key().Num()
	switch {
	case aIsNumber && bIsNumber && wanted == num.Less:
		return value.Number(x.Min(y))
	case aIsNumber && bIsNumber:
		return value.Number(x.Max(y))
	case value.Compare(a, b) != wanted:
		return asNumber(b)
	}
	return asNumber(a)
}

func asNumber(v value.Value) value.Value {
	if x, isNumber := v.Key().Num(); isNumber {
		return value.Number(x)
	}
	return v
}

func limitOfPower(base, exponent value.Value) value.Value {
	if value.Compare(base, value.Int(0)) == num.Less {
		return value.Never()
	}
	logarithm := base // or anything with its sign
	if x, isNumber := base.Key().Num(); isNumber {
		logarithm = value.Number(x.Sub(num.Int(1)))
	}
	return bySign(logarithm, func(a int) value.Value {
		return bySign(exponent, func(b int) value.Value {
			return []value.Value{value.Int(0), value.Int(1), value.Infinity(1)}[a*b+1]
		})
	})
}

// reduceAbsorbed reduces a list of which some item is unknown, or comes from a run that never ends.
func (c *Context) reduceAbsorbed(e *ir.Expr, items []value.Value) (total value.Value, err error) {
	items = slices.Clone(items)
	for i, item := range items {
		if item.Kind() == value.KindUnknown {
			return item, nil
		}
		if item.IsFalse() && e.Op >= ir.OpCount && e.Op <= ir.OpAll {
			items[i] = value.Bool(false)
		}
	}
	if e.Is(ir.OpCount, ir.OpAny, ir.OpAll) {
		return c.reduce(e, value.List(items))
	}
	step := e.NewNumber(e.Op.Pairwise(), e.Args[0], e.Args[0])
	total = items[0]
	for i := 1; i < len(items) && err == nil; i++ {
		total, err = c.Apply(step, []value.Value{total, items[i]})
	}
	return total, err
}
