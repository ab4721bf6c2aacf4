package game

// Exact numbers, which are reduced only where that pays. The values in one part of a game have
// denominators that share most of their factors, and Euclid's method is quick on such a pair.

import (
	"math"
	"math/big"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
)

// fraction is n/d, with d positive. Fractions share their parts, which never change.
type fraction struct{ n, d *big.Int }

var zero = fraction{new(big.Int), one}

func fractionOf(x *big.Rat) fraction { return fraction{x.Num(), x.Denom()} }

func (x fraction) number() num.Num { return num.FromBig(x.n, x.d) }

func (x fraction) cmp(y fraction) int {
	if x.d.Cmp(y.d) == 0 {
		return x.n.Cmp(y.n)
	}
	return new(big.Int).Mul(x.n, y.d).Cmp(new(big.Int).Mul(y.n, x.d))
}

func (x fraction) minus(y fraction) fraction {
	if x.d.Cmp(y.d) == 0 {
		return fraction{new(big.Int).Sub(x.n, y.n), x.d}
	}
	n := new(big.Int).Mul(x.n, y.d)
	n.Sub(n, new(big.Int).Mul(y.n, x.d))
	return fraction{n, new(big.Int).Mul(x.d, y.d)}
}

func (x fraction) float() float64 {
	n, nShift := leadingBits(x.n)
	d, dShift := leadingBits(x.d)
	return math.Ldexp(n/d, nShift-dShift)
}

// leadingBits returns x as a float and a power of two, however long it is.
func leadingBits(x *big.Int) (mantissa float64, shift int) {
	if x.IsInt64() {
		return float64(x.Int64()), 0
	}
	shift = x.BitLen() - 62
	return float64(new(big.Int).Rsh(x, uint(shift)).Int64()), shift
}

// A bound keeps this many bits.
const boundBits = 128

// roundedAgainst returns a short fraction near x, that is no better for a player.
func (x fraction) roundedAgainst(p Player) fraction {
	d := new(big.Int).Lsh(one, uint(max(0, boundBits-x.n.BitLen()+x.d.BitLen())))
	return fraction{x.timesRounded(d, p), d}
}

// timesRounded returns x times a factor, rounded to a whole number that is no better for a player.
func (x fraction) timesRounded(factor *big.Int, p Player) *big.Int {
	n := new(big.Int).Mul(x.n, factor)
	if p == Second {
		n.Add(n, x.d).Sub(n, one)
	}
	return n.Div(n, x.d)
}

// overCommonDenominator returns new numerators for some fractions, and the least denominator that theirs divide.
func overCommonDenominator(m *budget.Meter, fractions []fraction) (numerators []*big.Int, d *big.Int) {
	d = fractions[0].d
	var factor, rest big.Int
	for _, x := range fractions[1:] {
		if x.d == d || x.d.Cmp(d) == 0 {
			continue
		}
		factor.Quo(x.d, rest.GCD(nil, nil, d, x.d))
		if factor.Cmp(one) != 0 {
			d = new(big.Int).Mul(d, &factor)
		}
		m.Spend(10 + len(d.Bits())*(2+len(factor.Bits())))
	}
	m.NeedBits(float64(d.BitLen()))
	numerators = make([]*big.Int, len(fractions))
	for i, x := range fractions {
		numerators[i] = x.n
		if x.n.Sign() != 0 && x.d.Cmp(d) != 0 {
			factor.QuoRem(d, x.d, &rest)
			numerators[i] = new(big.Int).Mul(x.n, &factor)
			m.Spend(10 + len(d.Bits())*len(factor.Bits())/2)
		}
	}
	return numerators, d
}

// reduce takes out of some numerators and their denominator what they have in common with a factor of the denominator.
func reduce(m *budget.Meter, numerators []*big.Int, d, factor *big.Int) (reduced []fraction) {
	common := new(big.Int).Set(factor)
	for _, n := range numerators {
		if common.Cmp(one) != 0 {
			m.Spend(10 + len(common.Bits())*(10+len(n.Bits())/4))
			common.GCD(nil, nil, common, n)
		}
	}
	isReduced := common.Cmp(one) == 0
	if !isReduced {
		d = new(big.Int).Quo(d, common)
	}
	for _, n := range numerators {
		if !isReduced {
			n = new(big.Int).Quo(n, common)
		}
		reduced = append(reduced, fraction{n, d})
	}
	return reduced
}

// simpleNear returns a fraction with a short denominator that a float seems to stand for, by its continued fraction.
func simpleNear(x, tolerance float64) (_ fraction, found bool) {
	const largest = 1 << 17
	n, d, lastN, lastD := 1.0, 0.0, 0.0, 1.0
	for rest := x; ; {
		whole := math.Floor(rest)
		n, d, lastN, lastD = whole*n+lastN, whole*d+lastD, n, d
		if !(d <= largest && math.Abs(n) < 1<<53) {
			return zero, false
		}
		if math.Abs(x-n/d) <= tolerance {
			return fraction{big.NewInt(int64(n)), big.NewInt(int64(d))}, true
		}
		rest = 1 / (rest - whole)
	}
}
