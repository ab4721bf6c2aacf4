package report

// Writing what is known only within bounds.

import (
	"math"
	"strings"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
)

// Chance returns that of a random answer's i-th outcome, with its bounds if it has any.
func (a Answer) Chance(i int) num.Num {
	if a.Histogram != nil {
		return a.Histogram.Chance(i, i+1)
	}
	return a.Dist.ChanceBounds(i)
}

// largeNumbers names the powers of a thousand from a million on.
var largeNumbers = []string{"million", "billion", "trillion", "quadrillion"}

// scaleOf returns the power of ten that a number is named by, and its name, or "" if it has none.
func scaleOf(x num.Num) (power int, name string) {
	for i, large := range largeNumbers {
		if x.Abs().Cmp(num.PowerOfTen(6+3*i)) >= 0 && x.Abs().Cmp(num.PowerOfTen(9+3*i)) < 0 {
			return 6 + 3*i, large
		}
	}
	return 0, ""
}

// between writes a range, rounded outwards to the digits that tell its ends apart. It is "" for one that Num.String writes as well.
func (n notation) between(lo, hi num.Num) string {
	width := hi.Sub(lo).Float64()
	if !(width > 1e-300 && width < 1e300) {
		return ""
	}
	last := int(math.Floor(math.Log10(width))) // the power of ten of the last digit
	switch n.format.Kind {
	case num.Plain, num.Fraction:
		power, name := scaleOf(lo.Abs().Max(hi.Abs()))
		if name == "" || last < power-4 {
			return ""
		}
		lo, hi = outwards(lo, hi, last)
		scale, places := num.PowerOfTen(-power), max(power-last, 0)
		return lo.Mul(scale).Decimal(places) + " to " + hi.Mul(scale).Decimal(places) + " " + name
	case num.Odds:
		return n.format.Apply(hi) + " to " + n.format.Apply(lo)
	case num.Percent:
		last = max(last, -n.format.Places-2)
	default:
		last = max(last, -n.format.Places)
	}
	lo, hi = outwards(lo, hi, last)
	return n.format.Apply(lo) + " to " + n.format.Apply(hi)
}

func outwards(lo, hi num.Num, power int) (below, above num.Num) {
	round := func(x num.Num, mode num.Rounding) num.Num {
		return x.Mul(num.PowerOfTen(-power)).Round(mode).Mul(num.PowerOfTen(power))
	}
	return round(lo, num.Floor), round(hi, num.Ceil)
}

// bin names the values of a histogram from one outcome to another.
func (n notation) bin(first, last num.Num) string {
	lo, hasLo := first.Lower()
	hi, hasHi := last.Upper()
	end := func(x num.Num, mode num.Rounding) string {
		x = x.Mul(num.PowerOfTen(9)).Round(num.HalfEven).Mul(num.PowerOfTen(-9)) // a bin of irrational totals ends just short of the next
		power, name := scaleOf(x)
		if name == "" || n.format.Kind != num.Plain {
			return n.exact(x).Text
		}
		thousandths := x.Mul(num.PowerOfTen(3 - power)).Round(mode)
		return thousandths.Mul(num.PowerOfTen(-3)).Significant(answerDigits) + " " + name
	}
	switch {
	case !hasLo && !hasHi:
		return "any number"
	case !hasLo:
		return "at most " + end(hi, num.Ceil)
	case !hasHi:
		return "at least " + end(lo, num.Floor)
	}
	from, to := end(lo, num.Floor), end(hi, num.Ceil)
	if _, name, isNamed := strings.Cut(to, " "); isNamed && n.format.Kind == num.Plain {
		if from == to {
			return lo.String() + " to " + hi.String()
		}
		from = strings.TrimSuffix(from, " "+name)
	}
	return from + " to " + to
}

// anchor returns a number that an outcome or a bin holds.
func anchor(v value.Value) num.Num {
	x, _ := v.Num()
	if lo, ok := x.Lower(); ok {
		return lo
	}
	hi, _ := x.Upper()
	return hi
}

// commonBins returns the function that puts the outcomes of two answers in the same bins, or nil if neither has bins.
func commonBins(answers [2]Answer) func(value.Value) value.Value {
	var width, gap num.Num
	for _, a := range answers {
		if a.Histogram == nil || a.Dist.Len() < 4 {
			continue
		}
		x, _ := a.Dist.Value(a.Dist.Len() / 2).Num()
		if bin := x.Tail(); x.IsTail() {
			width = width.Max(num.PowerOfTen(int(math.Ceil(math.Log10(bin.Hi.Sub(bin.Lo).Float64()) - 1e-9))))
			if gap = width.Mul(num.PowerOfTen(-12)); bin.Hi.IsWhole() {
				gap = num.Int(1)
			}
		}
	}
	if width.IsZero() {
		return nil
	}
	return func(v value.Value) value.Value {
		x, isNumber := v.Num()
		if !isNumber {
			return v
		}
		bins, _ := anchor(v).Div(width)
		lo := bins.Round(num.Floor).Mul(width)
		_, hasHi := x.Upper()
		return value.Number(num.FromTail(num.Tail{Lo: lo, Hi: lo.Add(width).Sub(gap), HasLo: true, HasHi: hasHi}))
	}
}

// writeExactEnds is writeEnds for a figure that is called a float, but happens to be exact.
func writeExactEnds(x num.Num) (lower, upper string) {
	const shortBits = 128
	if x.Bits() <= shortBits {
		return x.String(), x.String()
	}
	slack := x.Abs().Mul(num.PowerOfTen(-spreadsheetDigits - 2))
	return writeEnds(x.Sub(slack), x.Add(slack))
}
