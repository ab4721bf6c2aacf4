package eval

// The shortcuts for numbers that fit in machine words. Each falls back on
// Machine.apply, its plain twin, for everything else.

import (
	"math"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// arithmetic compiles a primitive that has a shortcut, and returns nil for any other.
func (c compiler) arithmetic(e *ir.Expr) scalar {
	switch e.Op {
	case ir.OpAdd, ir.OpSub:
		return c.sum(e)
	case ir.OpMul, ir.OpDiv:
		m, left, right := c.m, c.reader(e, 0), c.reader(e, 1)
		return func() value.Value {
			a, b := left.read(), right.read()
			if n, d, ok := unreduced(e.Op, a, b); ok {
				return fraction(n, d)
			}
			return m.apply(e, a, b)
		}
	case ir.OpMod:
		return c.remainder(e)
	case ir.OpMin, ir.OpMax:
		return c.extreme(e)
	case ir.OpCompare:
		return c.comparison(e)
	case ir.OpRound:
		return c.rounding(e)
	case ir.OpNot:
		m, operand := c.m, c.reader(e, 0)
		return func() value.Value {
			v := operand.read()
			if v.Kind() == value.KindBool {
				return value.Bool(v.IsFalse())
			}
			return m.apply(e, v)
		}
	case ir.OpNeg, ir.OpAbs:
		return c.negation(e)
	case ir.OpClamp:
		return c.clamp(e)
	}
	return nil
}

// short returns a number whose parts are small enough to multiply without overflow. A boolean counts as one.
func short(v value.Value) (n, d int64, ok bool) {
	n, d, ok = v.Small()
	return n, d, (ok || v.Kind() == value.KindBool) && n == int64(int32(n)) && d <= math.MaxInt32
}

// fraction returns n/d in lowest terms, for a positive d.
func fraction(n, d int64) value.Value {
	if d == 1 {
		return value.Int(n)
	}
	return value.Number(num.Frac(n, d))
}

func (c compiler) sum(e *ir.Expr) scalar {
	m, left, right := c.m, c.reader(e, 0), c.reader(e, 1)
	sign := int64(1)
	if e.Op == ir.OpSub {
		sign = -1
	}
	return func() value.Value {
		a, b := left.read(), right.read()
		x, xIsWhole := a.Int()
		y, yIsWhole := b.Int()
		if sum := x + sign*y; xIsWhole && yIsWhole && (sum > x) == (sign*y > 0) && y != math.MinInt64 {
			return value.Int(sum)
		}
		xn, xd, xIsShort := short(a)
		yn, yd, yIsShort := short(b)
		if xIsShort && yIsShort {
			return fraction(xn*yd+sign*yn*xd, xd*yd)
		}
		return m.apply(e, a, b)
	}
}

// unreduced returns a product or a quotient as n/d with d positive, but not in lowest terms.
func unreduced(op ir.Op, a, b value.Value) (n, d int64, ok bool) {
	xn, xd, xIsShort := short(a)
	yn, yd, yIsShort := short(b)
	switch {
	case op == ir.OpMul:
		return xn * yn, xd * yd, xIsShort && yIsShort
	case yn < 0:
		return -xn * yd, -xd * yn, xIsShort && yIsShort
	}
	return xn * yd, xd * yn, xIsShort && yIsShort && yn != 0
}

func (c compiler) remainder(e *ir.Expr) scalar {
	m, left, right := c.m, c.reader(e, 0), c.reader(e, 1)
	return func() value.Value {
		a, b := left.read(), right.read()
		x, xIsWhole := a.Int()
		if y, yIsWhole := b.Int(); xIsWhole && yIsWhole && y > 0 {
			return value.Int(x - divide(x, y, num.Floor)*y)
		}
		return m.apply(e, a, b)
	}
}

func (c compiler) negation(e *ir.Expr) scalar {
	m, operand := c.m, c.reader(e, 0)
	return func() value.Value {
		v := operand.read()
		switch n, d, ok := v.Small(); {
		case !ok || n == math.MinInt64:
			return m.apply(e, v)
		case e.Op == ir.OpAbs && n >= 0:
			return v
		default:
			return value.Number(num.Reduced(-n, d))
		}
	}
}

// isBelow reports whether a < b, if both are numbers that can be compared in machine words.
func isBelow(a, b value.Value) (below, ok bool) {
	xn, xd, xIsSmall := a.Small()
	yn, yd, yIsSmall := b.Small()
	if xd == yd {
		return xn < yn, xIsSmall && yIsSmall
	}
	return num.Reduced(xn, xd).Cmp(num.Reduced(yn, yd)) < 0, xIsSmall && yIsSmall
}

func (c compiler) extreme(e *ir.Expr) scalar {
	m, left, right, isMin := c.m, c.reader(e, 0), c.reader(e, 1), e.Op == ir.OpMin
	return func() value.Value {
		a, b := left.read(), right.read()
		switch below, ok := isBelow(a, b); {
		case !ok:
			return m.apply(e, a, b)
		case below == isMin:
			return a
		}
		return b
	}
}

func (c compiler) clamp(e *ir.Expr) scalar {
	m, number, lowest, highest := c.m, c.reader(e, 0), c.reader(e, 1), c.reader(e, 2)
	return func() value.Value {
		v, lo, hi := number.read(), lowest.read(), highest.read()
		isLow, isNumber := isBelow(v, lo)
		isHigh, _ := isBelow(hi, v)
		switch isCrossed, ok := isBelow(hi, lo); {
		case !isNumber || !ok || isCrossed:
			return m.apply(e, v, lo, hi)
		case isLow:
			return lo
		case isHigh:
			return hi
		}
		return v
	}
}

func (c compiler) comparison(e *ir.Expr) scalar {
	m, left, right := c.m, c.reader(e, 0), c.reader(e, 1)
	less, equal, greater := e.Holds&num.Less != 0, e.Holds&num.Equal != 0, e.Holds&num.Greater != 0
	return func() value.Value {
		a, b := left.read(), right.read()
		x, xIsWhole := a.Int()
		y, yIsWhole := b.Int()
		if !xIsWhole || !yIsWhole {
			xn, xd, xIsShort := short(a)
			yn, yd, yIsShort := short(b)
			if !xIsShort || !yIsShort {
				if less == greater && a.Kind() == value.KindText && b.Kind() == value.KindText {
					if a.Text() == b.Text() {
						return value.Bool(equal)
					}
					return value.Bool(less)
				}
				return m.apply(e, a, b)
			}
			x, y = xn*yd, yn*xd
		}
		return value.Bool(x < y && less || x == y && equal || x > y && greater)
	}
}

// rounding compiles rounding to a whole number. A rounded product or quotient is one division, with no reducing first.
func (c compiler) rounding(e *ir.Expr) scalar {
	if len(e.Args) > 1 {
		return c.roundingToStep(e)
	}
	m, mode, inner := c.m, e.Rounding, e.Args[0]
	if inner.Is(ir.OpMul, ir.OpDiv) && c.holes[inner] == nil {
		op, left, right := inner.Op, c.reader(inner, 0), c.reader(inner, 1)
		return func() value.Value {
			a, b := left.read(), right.read()
			if n, d, ok := unreduced(op, a, b); ok {
				return value.Int(divide(n, d, mode))
			}
			return m.apply(e, m.apply(inner, a, b))
		}
	}
	operand := c.reader(e, 0)
	return func() value.Value {
		v := operand.read()
		if n, d, ok := v.Small(); ok {
			return value.Int(divide(n, d, mode))
		}
		return m.apply(e, v)
	}
}

func (c compiler) roundingToStep(e *ir.Expr) scalar {
	m, number, step := c.m, c.reader(e, 0), c.reader(e, 1)
	return func() value.Value {
		a, b := number.read(), step.read()
		size, _, _ := b.Small()
		if n, d, ok := unreduced(ir.OpDiv, a, b); ok && size > 0 {
			n, d, ok = unreduced(ir.OpMul, value.Int(divide(n, d, e.Rounding)), b)
			if ok {
				return fraction(n, d)
			}
		}
		return m.apply(e, a, b)
	}
}

// divide returns n/d rounded, for a positive d.
func divide(n, d int64, mode num.Rounding) int64 {
	if d == 1 {
		return n
	}
	quotient, remainder := n/d, n%d
	away := int64(1)
	if remainder < 0 {
		away, remainder = -1, -remainder
	}
	switch {
	case remainder == 0:
	case mode == num.Floor && away < 0, mode == num.Ceil && away > 0,
		mode == num.HalfAway && remainder >= d-remainder,
		mode == num.HalfEven && (remainder > d-remainder || remainder == d-remainder && quotient&1 != 0):
		return quotient + away
	}
	return quotient
}
