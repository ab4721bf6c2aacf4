package analysis

// Which numbers a set of tests can tell apart.
//
// A test is an expression that reads ir.Hole, and whose other operands are known by now. Its partition is found
// from the root down: each operation turns a partition of its result into one of its operand. Comparisons make
// cuts, sums and products move them, `min` and `max` merge one side, and a remainder makes both sides periodic.
// All of that is exact, however large the numbers are. For any other operation, such as a power, a search
// finds an unbounded interval on which its result stays within one class.

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/savant/savant/internal/base/num"
)

// Partition describes classes of numbers. The zero Partition has them all alike.
type Partition struct {
	// High describes the large numbers. Low describes the small ones as High would their negatives.
	High, Low Side
	// Cuts are numbers at which the class may change. Those between two neighbouring cuts are alike, unless it is Dense.
	Cuts  []num.Num
	Dense bool
}

// Side says which of the large numbers are alike: from the saturation point on, those that are a whole number of periods apart.
type Side struct {
	Distinct bool    // there is no such point
	HasFrom  bool    // or else it holds for all the numbers
	From     num.Num // the saturation point, which is exact
	Open     bool    // From itself is left out
	Period   num.Num // 0 if they are all alike
}

// distinct tells every number apart.
var distinct = Partition{High: Side{Distinct: true}, Low: Side{Distinct: true}, Dense: true}

// IsConstant reports whether all the numbers beyond some point are alike.
func (s Side) IsConstant() bool { return !s.Distinct && s.Period.IsZero() }

// Holds reports whether a number, or all of an interval, is at or beyond the saturation point.
func (s Side) Holds(x num.Num) bool {
	if s.Distinct || !s.HasFrom {
		return !s.Distinct
	}
	order := x.Compare(s.From)
	return order == num.Greater || !s.Open && order&num.Less == 0
}

// First returns the least whole number that is at or beyond the saturation point, or 0 if there is no such point.
func (s Side) First() num.Num { return s.firstMultipleOf(num.Int(1)) }

func (s Side) firstMultipleOf(step num.Num) num.Num {
	steps := quotient(s.From, step)
	if s.Open {
		return steps.Round(num.Floor).Add(num.Int(1)).Mul(step)
	}
	return steps.Round(num.Ceil).Mul(step)
}

// NameOfClasses names a variable of which one value is kept for each class. That is its own name, unless the classes repeat.
func (p Partition) NameOfClasses(name string) string {
	for i, side := range []Side{p.High, p.Low} {
		first := side.First()
		if i == 1 {
			first = first.Neg()
		}
		switch {
		case side.Distinct || side.Period.IsZero():
		case first.IsZero():
			return fmt.Sprintf("%s mod %v", name, side.Period)
		default:
			return fmt.Sprintf("%s (repeating every %v from %v)", name, side.Period, first)
		}
	}
	return name
}

// from returns the side that begins at x, or just above it if x is known only within bounds.
func from(x num.Num, open bool) Side {
	upper, isBounded := x.Upper()
	return Side{Distinct: !isBounded, HasFrom: true, From: upper, Open: open || !x.IsExact()}
}

// Join returns the side on which both hold.
func (s Side) Join(other Side) Side {
	period := commonPeriod(s.Period, other.Period)
	isDistinct := s.Distinct || other.Distinct
	order := other.From.Cmp(s.From)
	if other.HasFrom && (!s.HasFrom || order > 0 || order == 0 && other.Open) {
		s = other
	}
	s.Distinct, s.Period = isDistinct, period
	return s
}

// commonPeriod returns the least common multiple of two exact periods.
func commonPeriod(a, b num.Num) num.Num {
	if a.IsZero() || b.IsZero() {
		return a.Add(b)
	}
	return a.Mul(num.FromBig(quotient(a, b).Rat().Denom(), big.NewInt(1)))
}

func (p Partition) join(other Partition) Partition {
	return Partition{p.High.Join(other.High), p.Low.Join(other.Low), slices.Concat(p.Cuts, other.Cuts), p.Dense || other.Dense}
}

// The methods below turn a partition of a result into one of the operand x.

// through is for the result scale * x + shift, where scale is positive.
func (p Partition) through(scale, shift num.Num) Partition {
	moved := func(s Side, shift num.Num) Side {
		var result Side
		if s.HasFrom {
			result = from(quotient(s.From.Sub(shift), scale), s.Open)
		}
		if scale.IsExact() {
			result.Period = quotient(s.Period, scale)
		}
		result.Distinct = result.Distinct || s.Distinct || !s.Period.IsZero() && !scale.IsExact()
		return result
	}
	result := Partition{High: moved(p.High, shift), Low: moved(p.Low, shift.Neg()), Dense: p.Dense}
	for _, cut := range p.Cuts {
		result.Cuts = append(result.Cuts, quotient(cut.Sub(shift), scale))
	}
	return result
}

// negated is for -x.
func (p Partition) negated() Partition {
	result := Partition{High: p.Low, Low: p.High, Dense: p.Dense}
	for _, cut := range p.Cuts {
		result.Cuts = append(result.Cuts, cut.Neg())
	}
	return result
}

// scaled is for factor * x.
func (p Partition) scaled(factor num.Num) Partition {
	switch factor.Compare(num.Num{}) {
	case num.Equal:
		return Partition{}
	case num.Greater:
		return p.through(factor, num.Num{})
	case num.Less:
		return p.through(factor.Neg(), num.Num{}).negated()
	}
	return distinct
}

// capped is for min(x, limit).
func (p Partition) capped(limit num.Num) Partition {
	p.Dense = p.Dense || !p.High.IsConstant() || !p.Low.IsConstant()
	if !p.High.IsConstant() || !p.High.From.IsBelow(limit) {
		p.High = from(limit, false)
	}
	if !p.Low.IsConstant() {
		p.Low = p.Low.Join(from(limit.Neg(), false))
	}
	p.Cuts = append(slices.Clip(p.Cuts), limit)
	return p
}

// floored is for max(x, limit).
func (p Partition) floored(limit num.Num) Partition { return p.negated().capped(limit.Neg()).negated() }

// rounded is for x rounded to a multiple of a positive step.
func (p Partition) rounded(step num.Num, rounding num.Rounding) Partition {
	widened := func(s Side) Side {
		if s.HasFrom {
			s.From, s.Open = s.firstMultipleOf(step), false
		}
		switch {
		case s.Period.IsZero():
			return s
		case rounding == num.Floor || rounding == num.Ceil:
			return s.Join(Side{Period: step})
		}
		// The other roundings depend on the sign, or on whether a multiple is even.
		return s.Join(Side{HasFrom: true, Period: step.Add(step)})
	}
	return between(widened(p.High), widened(p.Low))
}

// between returns the partition in which the numbers between the two sides are all distinct.
func between(high, low Side) Partition {
	return Partition{High: high, Low: low, Cuts: []num.Num{high.From, low.From.Neg()}, Dense: true}
}

// compared returns the partition of a comparison that holds if x is in one of some orders to the bound.
func compared(holds num.Order, bound num.Num) Partition {
	differs := func(side num.Order) bool { return (holds&num.Equal == 0) != (holds&side == 0) }
	return Partition{High: from(bound, differs(num.Greater)), Low: from(bound.Neg(), differs(num.Less)), Cuts: []num.Num{bound}}
}
