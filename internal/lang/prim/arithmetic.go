package prim

import (
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// arithmetic computes the primitives from numbers to a number.
func (c *Context) arithmetic(e *ir.Expr, args []value.Value) (value.Value, error) {
	var x [3]num.Num
	for i, arg := range args {
		var err error
		x[i], err = Number(e.Args[i], arg)
		if err != nil {
			return arg, err
		}
	}
	if e.Op == ir.OpRound && len(args) == 1 {
		x[1] = num.Int(1)
	}
	result, err := c.calculate(e, x[0], x[1], x[2])
	if err != nil {
		return value.Value{}, err
	}
	if e.Op != ir.OpClamp {
		result = result.ValueOf(int(e.Op), x[0], x[1])
	}
	return c.number(result), nil
}

// number charges for a large result, and refuses one past the limit.
func (c *Context) number(x num.Num) value.Value {
	if _, _, small := x.Small(); !small {
		c.Meter.SpendOnNumber(max(x.Bits(), 64))
	}
	return value.Number(x)
}

func (c *Context) calculate(e *ir.Expr, x, y, z num.Num) (num.Num, error) {
	switch e.Op {
	case ir.OpNeg:
		return x.Neg(), nil
	case ir.OpAdd:
		return x.Add(y), nil
	case ir.OpSub:
		return x.Sub(y), nil
	case ir.OpMul:
		return x.Mul(y), nil
	case ir.OpDiv, ir.OpMod:
		return divide(e, x, y)
	case ir.OpPow:
		c.Meter.NeedBits(x.PowBits(y))
		return x.Pow(y, c.Bits)
	case ir.OpRound:
		return roundTo(e, x, y)
	case ir.OpMin:
		return x.Min(y), nil
	case ir.OpMax:
		return x.Max(y), nil
	case ir.OpClamp:
		if y.IsAbove(z) {
			return x, diag.Errorf(e.Span, "the lower limit, %s, is above the upper one, %s", value.Readable(y), value.Readable(z)).
				WithHint("write `clamp(value, lowest, highest)`")
		}
		return x.Max(y).Min(z), nil
	case ir.OpAbs:
		return x.Abs(), nil
	case ir.OpSign:
		return sign(x), nil
	case ir.OpSqrt:
		return x.Sqrt(c.Bits)
	case ir.OpLn:
		return x.Ln(c.Bits)
	case ir.OpLog2:
		return x.Log2(c.Bits)
	case ir.OpLog10:
		return x.Log10(c.Bits)
	}
	return x.Exp(c.Bits)
}

func divide(e *ir.Expr, x, y num.Num) (num.Num, error) {
	switch {
	case y.IsZero():
		err := diag.Errorf(e.Span, "division by zero")
		if divisor := e.Args[1]; divisor.Op != ir.OpConst {
			err.WithHint("`%s` is 0 here; test for that with `if`", divisor.Span.Source())
		}
		return x, err
	case e.Op == ir.OpMod:
		return x.Mod(y)
	}
	return x.Div(y)
}

func roundTo(e *ir.Expr, x, step num.Num) (num.Num, error) {
	if step.Compare(num.Int(0))&num.Greater == 0 {
		return x, diag.Errorf(e.Args[1].Span, "the step to round to must be above 0, but it is %s", value.Readable(step)).
			WithHint("for a number of decimal places, name it, as in `round(x, places = 0)`")
	}
	steps, err := x.Div(step)
	return steps.Round(e.Rounding).Mul(step), err
}

func sign(x num.Num) num.Num {
	order := x.Compare(num.Int(0))
	lo, hi := int64(0), int64(0)
	switch {
	case order&num.Less != 0:
		lo = -1
	case order&num.Equal == 0:
		lo = 1
	}
	switch {
	case order&num.Greater != 0:
		hi = 1
	case order&num.Equal == 0:
		hi = -1
	}
	if lo == hi {
		return num.Int(lo)
	}
	return num.Between(num.Int(lo), num.Int(hi)).Because(value.TooClose(value.Number(x), value.Int(0)))
}
