package num

import (
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"strings"
)

const (
	// shortDigits is how many digits a long end of a wide interval is shown with.
	// An interval whose ends agree on as many is shown as one number.
	shortDigits = 6
	// Significant uses exponent form outside these powers of ten.
	leastPlainExponent, mostPlainExponent = -7, 20
)

// String returns "3" or "21/2" for an exact number, the digits on which both
// ends of a narrow interval agree, and otherwise "2 to 3" or "at least 25".
func (x Num) String() string {
	switch {
	case x.form == 0:
		return strconv.FormatInt(x.n, 10)
	case x.form > 0:
		return strconv.FormatInt(x.n, 10) + "/" + strconv.FormatInt(x.form+1, 10)
	case x.form == formBig:
		return x.wide.rat.RatString()
	}
	v := x.interval()
	if digits, ok := v.agreedDigits(); ok {
		return digits
	}
	return v.describe(func(end Num, outwards Rounding) string {
		if isShort(end) {
			return end.String()
		}
		return toScientific(end, v.digitsToTellApart(), outwards).trimmed().String()
	})
}

// isShort reports whether an end reads better as a fraction than as a decimal.
func isShort(end Num) bool { return end.form >= 0 && end.form < 1_000_000 }

// sharedDigits estimates how many leading digits the ends have in common.
func (v interval) sharedDigits() int {
	if !v.isBounded() || v.lo.sign() != v.hi.sign() {
		return 0
	}
	return int(float64(v.lo.exponent()-v.hi.Sub(v.lo).exponent()) * math.Log10(2))
}

func (v interval) digitsToTellApart() int { return max(shortDigits, v.sharedDigits()+2) }

// agreedDigits keeps trailing zeros, so that 3.000000 is not taken for an exact 3.
func (v interval) agreedDigits() (string, bool) {
	if isShort(v.lo) && isShort(v.hi) {
		return "", false
	}
	most := int(float64(max(v.precision, guessBits)) * math.Log10(2))
	for digits := min(v.sharedDigits(), most); digits >= shortDigits; digits-- {
		lo := toScientific(v.lo, digits, HalfAway)
		if lo != toScientific(v.hi, digits, HalfAway) {
			continue
		}
		if lo.exponent >= digits-1 {
			return lo.exponentForm(), true
		}
		return lo.String(), true
	}
	return "", false
}

// describe words an interval, given the way to write its ends.
func (v interval) describe(write func(end Num, outwards Rounding) string) string {
	switch {
	case v.lo.isInfinite() && v.hi.isInfinite():
		return "any number"
	case v.hi.isInfinite():
		return "at least " + write(v.lo, Floor)
	case v.lo.isInfinite():
		return "at most " + write(v.hi, Ceil)
	}
	lo, hi := write(v.lo, Floor), write(v.hi, Ceil)
	if lo == hi {
		return lo
	}
	return lo + " to " + hi
}

// written applies a way of writing exact numbers to any number. A sample is
// written as its guess, and an interval as a range unless its ends read alike.
func (x Num) written(write func(Num) string) string {
	v := x.interval()
	if x.IsExact() || v.isSampled {
		return write(x.Guess())
	}
	return v.describe(func(end Num, _ Rounding) string { return write(end) })
}

// Decimal returns x to a fixed number of places, with halves away from zero.
// An interval whose ends round differently is written as a range.
func (x Num) Decimal(places int) string {
	places = max(places, 0)
	return x.written(func(x Num) string {
		digits, negative := shiftedDigits(x, places, HalfAway)
		return withPoint(digits, places, negative)
	})
}

// shiftedDigits returns the digits of x * 10^places, rounded to a whole number.
func shiftedDigits(x Num, places int, mode Rounding) (digits string, negative bool) {
	power := PowerOfTen(places)
	if x.form|power.form >= 0 {
		return cutSign(x.Mul(power).Round(mode).String())
	}
	// Long fractions are not worth reducing only to be rounded.
	a, b := x.parts()
	c, d := power.parts()
	return cutSign(roundQuotient(new(big.Int).Mul(a, c), new(big.Int).Mul(b, d), mode).String())
}

// withPoint writes digits / 10^places.
func withPoint(digits string, places int, negative bool) string {
	if places <= 0 {
		digits += strings.Repeat("0", -places)
	} else {
		digits = strings.Repeat("0", max(0, places+1-len(digits))) + digits
		digits = digits[:len(digits)-places] + "." + digits[len(digits)-places:]
	}
	if negative {
		return "-" + digits
	}
	return digits
}

// Significant returns x to a number of significant digits, without trailing
// zeros, and in exponent form ("1.5e-12") when it is tiny or huge.
func (x Num) Significant(digits int) string {
	return x.written(func(x Num) string {
		return toScientific(x, max(digits, 1), HalfAway).trimmed().String()
	})
}

// scientific is d.ddd times 10^exponent.
type scientific struct {
	digits   string
	exponent int
	negative bool
}

func toScientific(x Num, count int, mode Rounding) scientific {
	if x.IsZero() {
		return scientific{digits: "0"}
	}
	// Start from an exponent that is not too large, and rise until the digits fit.
	exponent := int(math.Floor(float64(x.exponent()-1)*math.Log10(2) - 1e-6))
	for ; ; exponent++ {
		if digits, negative := shiftedDigits(x, count-1-exponent, mode); len(digits) <= count {
			return scientific{digits, exponent, negative}
		}
	}
}

func (s scientific) trimmed() scientific {
	s.digits = s.digits[:1] + strings.TrimRight(s.digits[1:], "0")
	return s
}

func (s scientific) String() string {
	if s.exponent < leastPlainExponent || s.exponent > mostPlainExponent {
		return s.exponentForm()
	}
	return withPoint(s.digits, len(s.digits)-1-s.exponent, s.negative)
}

func (s scientific) exponentForm() string {
	return withPoint(s.digits, len(s.digits)-1, s.negative) + "e" + strconv.Itoa(s.exponent)
}

// Terminating returns the full decimal of x, if x is exact and its decimal ends.
func (x Num) Terminating() (string, bool) {
	switch {
	case x.IsWhole():
		return x.String(), true
	case !x.IsExact():
		return "", false
	}
	if _, d, isSmall := x.Small(); isSmall {
		twos, fives := bits.TrailingZeros64(uint64(d)), 0
		for d >>= twos; d%5 == 0; d /= 5 {
			fives++
		}
		if d != 1 {
			return "", false
		}
		return x.Decimal(max(twos, fives)), true
	}
	_, d := x.parts()
	twos := d.TrailingZeroBits()
	odd := new(big.Int).Rsh(d, twos)
	fives := int64(math.Round(log2Of(odd) / math.Log2(5)))
	if odd.Cmp(new(big.Int).Exp(big.NewInt(5), big.NewInt(fives), nil)) != 0 {
		return "", false
	}
	return x.Decimal(max(int(twos), int(fives))), true
}
