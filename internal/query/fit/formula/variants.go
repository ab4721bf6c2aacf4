package formula

import (
	"math"
	"slices"
)

// variants returns each formula that comes of replacing one part of e by one of its alternatives.
func (e *Expr) variants(alternatives func(part *Expr) []*Expr) []*Expr {
	if e.price > 0 {
		return nil
	}
	all := alternatives(e)
	for i, arg := range e.args {
		for _, variant := range arg.variants(alternatives) {
			args := slices.Clone(e.args)
			args[i] = variant
			all = append(all, e.with(args))
		}
	}
	return all
}

// Simplified returns the formulas that lack one of e's inner roundings, or one of its terms that vary.
func (e *Expr) Simplified() []*Expr {
	return e.variants(func(part *Expr) (simpler []*Expr) {
		if part.op == opRound && part != e {
			return []*Expr{part.args[0]}
		}
		for i, term := range part.args {
			if part.op == opAdd && term.op != opConstant {
				simpler = append(simpler, Add(slices.Concat(part.args[:i], part.args[i+1:])...))
			}
		}
		return simpler
	})
}

// Rescaled returns shorter formulas that nearly equal e, in which c * u^p has become b * (u / d)^p.
// The coefficient of a root is irrational, and so never tidy, unless it is written with the right divisor.
func (e *Expr) Rescaled() []*Expr {
	const greatestDivisor = 200
	return e.variants(func(part *Expr) (shorter []*Expr) {
		c, factors := part.asProduct()
		at := slices.IndexFunc(factors, func(factor *Expr) bool {
			_, exponent := factor.asPower()
			return exponent.D > 1
		})
		if at < 0 {
			return nil
		}
		base, exponent := factors[at].asPower()
		scale, rest := base.asProduct()
		for d := int64(1); d <= greatestDivisor && c.Bits()+scale.Bits() > 10; d++ {
			b := c.Float() * math.Pow(scale.Float()*float64(d), exponent.Float())
			others := slices.Clone(factors)
			others[at] = Pow(Mul(Constant(Frac(1, d)), Mul(rest...)), Constant(exponent))
			for _, tidy := range Tidiest(b-1e-3*math.Abs(b), b+1e-3*math.Abs(b), 1) {
				if variant := Mul(Constant(tidy), Mul(others...)); variant.Bits(1) < part.Bits(1) {
					shorter = append(shorter, variant)
				}
			}
		}
		return shorter
	})
}
