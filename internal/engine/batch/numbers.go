package batch

// Arithmetic on columns of fractions. They are not kept in lowest terms, so a sum or a product costs
// no gcd, and a rounded quotient is one division. They are reduced only if a result would not fit.

import (
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/lang/ir"
)

// arithmetic computes a primitive on numbers. It returns nil if there is no kernel for it, or if the result may not fit.
func (s *scope) arithmetic(e *ir.Expr, args []*Column) *Column {
	for _, arg := range args {
		if !arg.isNumeric() {
			return nil
		}
	}
	if e.Op >= ir.OpSqrt || e.Op == ir.OpPow && !isSmallPower(args[1]) {
		return nil
	}
	c := s.calculate(e, args)
	for _, shrink := range []func(*scope, *Column) *Column{(*scope).remeasured, (*scope).reduced} {
		if c != nil {
			break
		}
		smaller := s.newColumns(len(args))
		for i, arg := range args {
			smaller[i] = shrink(s, arg)
		}
		c = s.calculate(e, smaller)
	}
	return c
}

func isSmallPower(exponent *Column) bool {
	return exponent.n.isUniform() && exponent.d.is(1) && 0 <= exponent.n.k && exponent.n.k < 62
}

// fraction returns the column n/d, or nil if it may not fit.
func (s *scope) fraction(n, d vector) *Column {
	if !n.fits() || !d.fits() {
		return nil
	}
	return s.newColumn(number, n, d)
}

func (s *scope) calculate(e *ir.Expr, args []*Column) *Column {
	a, b := args[0], args[len(args)-1]
	switch e.Op {
	case ir.OpNeg:
		return s.fraction(s.plus(uniform(0), -1, a.n), a.d)
	case ir.OpAbs:
		return s.fraction(s.extreme(a.n, s.plus(uniform(0), -1, a.n), false), a.d)
	case ir.OpSign:
		return s.whole(s.signs(a.n))
	case ir.OpMul:
		return s.fraction(s.times(a.n, b.n), s.times(a.d, b.d))
	case ir.OpDiv:
		return s.divide(a, b)
	case ir.OpPow:
		n, d := uniform(1), uniform(1)
		for range b.n.k {
			n, d = s.times(n, a.n), s.times(d, a.d)
		}
		return s.fraction(n, d)
	case ir.OpRound:
		if len(args) == 1 {
			return s.whole(s.quotient(a.n, a.d, e.Rounding))
		}
		s.failWhere(s.compare(num.Less|num.Equal, b.n, uniform(0)))
		return s.multiple(a, b, e.Rounding)
	case ir.OpMod:
		return s.combine(ir.OpSub, 0, a, s.multiple(a, b, num.Floor))
	case ir.OpClamp:
		isCrossed := s.combine(ir.OpCompare, num.Greater, args[1], b)
		if isCrossed == nil {
			return nil
		}
		s.failWhere(isCrossed.n)
		return s.combine(ir.OpMin, 0, s.combine(ir.OpMax, 0, a, args[1]), b)
	}
	return s.combine(e.Op, e.Holds, a, b)
}

// combine computes the operations that bring two numbers over one denominator. If either is nil, so is the result.
func (s *scope) combine(op ir.Op, holds num.Order, a, b *Column) *Column {
	if a == nil || b == nil {
		return nil
	}
	x, y, d := s.overOneDenominator(a, b)
	switch {
	case !x.fits() || !y.fits():
		return nil
	case op == ir.OpAdd:
		return s.fraction(s.plus(x, 1, y), d)
	case op == ir.OpSub:
		return s.fraction(s.plus(x, -1, y), d)
	case op == ir.OpCompare:
		return s.condition(s.compare(holds, x, y))
	}
	return s.fraction(s.extreme(x, y, op == ir.OpMin), d)
}

func (s *scope) overOneDenominator(a, b *Column) (x, y, d vector) {
	forA, forB := b.d, a.d
	if a.d.isUniform() && b.d.isUniform() {
		if a.d.k == b.d.k {
			return a.n, b.n, a.d
		}
		shared := gcd(a.d.k, b.d.k)
		forA, forB = uniform(b.d.k/shared), uniform(a.d.k/shared)
	}
	return s.times(a.n, forA), s.times(b.n, forB), s.times(a.d, forA)
}

func (s *scope) signs(v vector) vector {
	signs := s.plus(s.compare(num.Greater, v, uniform(0)), -1, s.compare(num.Less, v, uniform(0)))
	signs.bound = 1
	return signs
}

// divide returns a/b. The lanes in which b is 0 fail.
func (s *scope) divide(a, b *Column) *Column {
	above, below := b.d, b.n
	if lo, _ := below.ends(); lo <= 0 {
		isZero, signs := s.compare(num.Equal, below, uniform(0)), s.signs(below)
		s.failWhere(isZero)
		above, below = s.times(above, signs), s.plus(s.times(below, signs), 1, isZero)
	}
	return s.fraction(s.times(a.n, above), s.times(a.d, below))
}

// multiple rounds a to a multiple of step.
func (s *scope) multiple(a, step *Column, mode num.Rounding) *Column {
	steps := s.divide(a, step)
	if steps == nil {
		return nil
	}
	return s.fraction(s.times(s.quotient(steps.n, steps.d, mode), step.n), step.d)
}

// remeasured returns c with the least bounds. Those that come from a long chain of operations are far too high.
func (s *scope) remeasured(c *Column) *Column {
	remeasure := func(v vector) vector {
		if v.isUniform() {
			return uniform(v.k)
		}
		return measured(v.at)
	}
	return s.newColumn(c.kind, remeasure(c.n), remeasure(c.d))
}

// reduced returns c in lowest terms.
func (s *scope) reduced(c *Column) *Column {
	if c.d.is(1) {
		return s.remeasured(c)
	}
	n, d, divisors := s.pair(c.n, c.d)
	s.prims.Meter.Spend(4 * len(divisors))
	for i := range divisors {
		divisors[i] = gcd(n[i], d[i])
	}
	by := result(divisors, c.d.bound)
	lowest := s.newColumn(number, s.quotient(c.n, by, num.Floor), s.quotient(c.d, by, num.Floor))
	if lo, hi := lowest.d.ends(); lo == hi {
		lowest.d = uniform(lo)
	}
	return s.remeasured(lowest)
}

// wholes returns the whole numbers in c, if it holds nothing else.
func (s *scope) wholes(c *Column) (vector, bool) {
	if !c.isNumeric() {
		return vector{}, false
	}
	if c.d.is(1) {
		return c.n, true
	}
	floors := s.quotient(c.n, c.d, num.Floor)
	lo, hi := s.plus(c.n, -1, s.times(floors, c.d)).ends()
	return floors, lo == 0 && hi == 0
}
