package num

import (
	"cmp"
	"math/big"
	"math/bits"
)

// Order is a set of the ways in which two numbers may be ordered.
type Order uint8

// The members of an Order.
const (
	Less Order = 1 << iota
	Equal
	Greater
)

// OrderOf returns the order of two things whose difference has that sign.
func OrderOf(sign int) Order { return 1 << uint(cmp.Compare(sign, 0)+1) }

// Decide tells whether two numbers that may be in any of these orders are in one of those wanted.
func (possible Order) Decide(wanted Order) (holds, isDecided bool) {
	holds = possible&^wanted == 0
	return holds, holds || possible&wanted == 0
}

// Compare returns every order that x and y may be in: just one, when it is decided.
func (x Num) Compare(y Num) Order {
	if x.IsExact() && y.IsExact() {
		return 1 << uint(x.Cmp(y)+1)
	}
	if s, t := x.symbol(), y.symbol(); s != nil && t != nil && cmpTerms(s, t) == 0 {
		return s.shift.Compare(t.shift)
	}
	xLo, xHi := x.ends()
	yLo, yHi := y.ends()
	lowest, highest := xLo.Cmp(yHi), xHi.Cmp(yLo)
	var possible Order
	if lowest < 0 {
		possible |= Less
	}
	if lowest <= 0 && highest >= 0 {
		possible |= Equal
	}
	if highest > 0 {
		possible |= Greater
	}
	return possible
}

// Cmp is a total order for sorting and merging. It is numeric on exact numbers,
// sorts intervals by their lower end first, and is 0 only for identical values.
func (x Num) Cmp(y Num) int {
	switch {
	case x.form|y.form == 0:
		return cmp.Compare(x.n, y.n)
	case x.form|y.form >= 0:
		leftHi, leftLo := mul128(x.n, y.form+1)
		rightHi, rightLo := mul128(y.n, x.form+1)
		if leftHi != rightHi {
			return cmp.Compare(leftHi, rightHi)
		}
		return cmp.Compare(leftLo, rightLo)
	}
	return cmpWide(x, y)
}

func cmpWide(x, y Num) int {
	switch {
	case x == y:
		return 0
	case x.form == formInterval || y.form == formInterval:
		return cmpIntervals(x.interval(), y.interval())
	case x.isInfinite():
		return x.sign()
	case y.isInfinite():
		return -y.sign()
	case x.sign() != y.sign():
		return cmp.Compare(x.sign(), y.sign())
	}
	a, b := x.parts()
	c, d := y.parts()
	return new(big.Int).Mul(a, d).Cmp(new(big.Int).Mul(c, b))
}

func cmpIntervals(a, b interval) int {
	if order := cmp.Or(a.lo.Cmp(b.lo), a.hi.Cmp(b.hi)); order != 0 {
		return order
	}
	aMoments, bMoments := a.moments, b.moments
	return cmp.Or(
		cmpBools(a.isTail, b.isTail), a.grain.Cmp(b.grain),
		cmpBools(aMoments.hasMean, bMoments.hasMean), aMoments.mean.Cmp(bMoments.mean),
		cmpBools(aMoments.hasSpread, bMoments.hasSpread), aMoments.spread.Cmp(bMoments.spread),
		cmpBools(aMoments.hasVariance, bMoments.hasVariance), aMoments.variance.Cmp(bMoments.variance),
		cmpBools(a.isSampled, b.isSampled), a.guess.Cmp(b.guess),
		cmp.Compare(a.reason, b.reason), cmpSymbols(a.symbol, b.symbol),
	)
}

func cmpBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// Hash returns a hash that is equal for numbers that Cmp finds identical.
func (x Num) Hash() uint64 {
	switch x.form {
	case formBig:
		n, d := x.parts()
		return hashWords(hashWords(uint64(n.Sign()), n), d)
	case formInterval:
		v := x.wide.interval
		return mix(mix(v.lo.Hash(), v.hi.Hash()), v.moments.mean.Hash())
	}
	return mix(uint64(x.n), uint64(x.form))
}

func hashWords(hash uint64, n *big.Int) uint64 {
	for _, word := range n.Bits() {
		hash = mix(hash, uint64(word))
	}
	return hash
}

// mix folds a 128-bit product, so that every bit of a and b affects the result.
func mix(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xd1b54a32d192ed03)
	return hi ^ lo
}

// Min returns the smaller of x and y: that operand itself, when it is decided.
func (x Num) Min(y Num) Num {
	switch order := x.Compare(y); {
	case order&Greater == 0:
		return x
	case order&Less == 0:
		return y
	}
	return maxOverlapping(x.Neg(), y.Neg()).Neg()
}

// Max returns the larger of x and y: that operand itself, when it is decided.
func (x Num) Max(y Num) Num {
	switch order := x.Compare(y); {
	case order&Less == 0:
		return x
	case order&Greater == 0:
		return y
	}
	return maxOverlapping(x, y)
}

// IsBelow reports whether x is surely less than y. It is false where intervals leave that open.
func (x Num) IsBelow(y Num) bool { return x.Compare(y) == Less }

// IsNegative reports whether x is surely below 0.
func (x Num) IsNegative() bool { return x.IsBelow(Num{}) }

// IsPositive reports whether x is surely above 0.
func (x Num) IsPositive() bool { return x.IsAbove(Num{}) }

// MayBeNegative reports whether x is not known to be at least 0.
func (x Num) MayBeNegative() bool { return x.Compare(Num{})&Less != 0 }

// IsAbove reports whether x is surely greater than y.
func (x Num) IsAbove(y Num) bool { return x.Compare(y) == Greater }
