package unknown

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/query/fit/formula"
)

// box has a side for each unknown.
type box []side

// side is the values of one unknown from lo to hi, both included.
type side struct {
	lo, hi num.Num
	splits int // that have led to it
}

// step returns the distance between the constant's values, which is 0 if it may be any number.
func (c constant) step() num.Num {
	switch c.domain.Kind {
	case ir.DomainInteger:
		return num.Int(1)
	case ir.DomainRange:
		return c.domain.Step
	}
	return num.Int(0)
}

// middle returns where a side is split: at 0, then at each power of ten from 1 outwards, and then in half.
// So numbers of an everyday size are reached in the fewest splits.
func (s side) middle() num.Num {
	one, ten := num.Int(1), num.Int(10)
	switch {
	case s.lo.IsNegative() && s.hi.IsPositive():
		return num.Int(0)
	case s.lo.IsNegative():
		return side{lo: s.hi.Neg(), hi: s.lo.Neg()}.middle().Neg()
	case !s.hi.IsAbove(s.lo.Mul(ten)):
		return s.lo.Add(s.hi).Mul(num.Frac(1, 2))
	case !s.hi.IsAbove(one):
		return s.hi.Mul(num.Frac(1, 10))
	case s.lo.IsBelow(one):
		return one
	}
	return s.lo.Mul(ten)
}

// canSplit reports whether a side of the constant has values that are worth telling apart.
func (c constant) canSplit(s side) bool {
	const finest = 1e-10
	if !c.step().IsZero() {
		return s.lo.IsBelow(s.hi)
	}
	lo, hi := s.lo.Float64(), s.hi.Float64()
	return hi-lo > finest*max(math.Abs(lo), math.Abs(hi), finest)
}

// split returns the two parts of a box, cut across the constant, which is its k-th unknown.
func (c constant) split(b box, k int) (below, above box) {
	below, above = slices.Clone(b), slices.Clone(b)
	cut := c.onGrid(b[k].middle(), num.Floor)
	below[k] = side{b[k].lo, cut, b[k].splits + 1}
	above[k] = side{cut.Add(c.step()), b[k].hi, b[k].splits + 1}
	return below, above
}

// tidiest returns a short number of the constant's on a side.
func (c constant) tidiest(s side) num.Num {
	x := s.middle()
	if found := formula.Tidiest(s.lo.Float64(), s.hi.Float64(), 1); len(found) > 0 {
		x = found[0].Num()
	}
	return c.onGrid(x, num.HalfAway).Max(s.lo).Min(s.hi)
}

// span returns the interval that stands for a side. Floating point may tip a rounding from a hair outside it.
func (t *trial) span(lo, hi num.Num) value.Value {
	span := lo.Hull(hi)
	if t.allowsTies {
		const hairs = 1e7
		span = span.Mul(num.Between(num.Frac(hairs-1, hairs), num.Frac(hairs+1, hairs)))
	}
	return value.Number(span)
}
