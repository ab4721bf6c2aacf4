package num

// An interval is closed, and its ends are exact numbers or infinite. Arithmetic
// on the ends is exact; interval.num then rounds outwards any end that has grown
// too long, so a result always holds the true value and its size stays bounded.

import (
	"cmp"
	"math"
	"math/big"
)

const (
	// exactEndBits is how long an end that came from exact numbers may grow.
	exactEndBits = 4096
	// maxExponent bounds the size of ends, between 2^-maxExponent and 2^maxExponent.
	maxExponent = 1 << 18
	// guardBits is the precision kept beyond what was asked for.
	guardBits = 32
	// guessBits is the precision of a sampled guess.
	guessBits = 64
)

type interval struct {
	lo, hi    Num
	precision int // in bits; 0 while the ends come from exact numbers alone
	reason    string
	isSampled bool
	guess     Num
	isTail    bool
	grain     Num     // it stands for multiples of this alone; 0 if for any number
	moments   moments // of a tail
	symbol    *symbol // nil unless it is known which number this is
}

// interval views any number as an interval.
func (x Num) interval() interval {
	if x.form == formInterval {
		return *x.wide.interval
	}
	return interval{lo: x, hi: x}
}

func (x Num) ends() (lo, hi Num) {
	if x.form == formInterval {
		return x.wide.interval.lo, x.wide.interval.hi
	}
	return x, x
}

func (v interval) isBounded() bool { return !v.lo.isInfinite() && !v.hi.isInfinite() }

// num finishes an interval: it is exact if the ends meet, and shortened otherwise.
func (v interval) num() Num {
	if v.lo.Cmp(v.hi) == 0 {
		return v.lo
	}
	v.lo, v.hi = shorten(v.lo, v.precision, Floor), shorten(v.hi, v.precision, Ceil)
	if v.isSampled {
		v.guess = lesser(greater(shorten(v.guess, guessBits, Trunc), v.lo), v.hi)
	}
	if v.isTail {
		v.moments = v.moments.within(v)
	}
	return Num{form: formInterval, wide: &wide{interval: &v}}
}

// shorten rounds a long end to a binary fraction of about precision bits, by
// Floor, Ceil or Trunc.
func shorten(end Num, precision int, mode Rounding) Num {
	keep, limit := precision+guardBits, precision+2*guardBits
	if precision == 0 {
		keep, limit = exactEndBits/2, exactEndBits
	}
	if end.Bits() <= limit {
		return end
	}
	sign, exponent := end.sign(), end.exponent()
	up := mode.goesUp(sign < 0, false, 0)
	outwards := up == (sign > 0)
	switch {
	case exponent > maxExponent && outwards:
		return Num{n: int64(sign), form: formInfinite}
	case exponent > maxExponent:
		return dyadic(big.NewInt(int64(sign)), -maxExponent)
	case exponent < -maxExponent && outwards:
		return dyadic(big.NewInt(int64(sign)), maxExponent)
	case exponent < -maxExponent:
		return Num{}
	}
	m, exact := end.scaled(keep - exponent)
	if up && !exact {
		m.Add(m, bigOne)
	}
	return dyadic(m, keep-exponent)
}

// lesser and greater choose between ends.
func lesser(a, b Num) Num {
	if b.Cmp(a) < 0 {
		return b
	}
	return a
}

func greater(a, b Num) Num {
	if b.Cmp(a) > 0 {
		return b
	}
	return a
}

// derive starts the result of an operation on a and b, with all that it inherits.
func derive(a, b interval, lo, hi Num) interval {
	v := interval{
		lo: lo, hi: hi,
		precision: max(a.precision, b.precision),
		reason:    a.reason,
		isSampled: a.isSampled || b.isSampled,
		isTail:    a.isTail || b.isTail,
	}
	if v.reason == "" {
		v.reason = b.reason
	}
	return v
}

// Between returns some number from lo to hi. Either may be an interval itself.
func Between(lo, hi Num) Num { return lo.Hull(hi) }

// Hull returns the least interval that holds both x and y.
func (x Num) Hull(y Num) Num {
	a, b := x.interval(), y.interval()
	v := derive(a, b, lesser(a.lo, b.lo), greater(a.hi, b.hi))
	if v.isSampled {
		v.guess = x.Guess().Add(y.Guess()).Mul(half)
	}
	return v.num()
}

// Estimate returns a sampled number: a guess, and the interval that probably
// holds the truth. An end that is not finite leaves that side unbounded.
func Estimate(guess, lo, hi float64) Num {
	v := interval{precision: guessBits, isSampled: true, guess: FromFloat(guess).Guess()}
	v.lo, _ = FromFloat(math.Min(lo, hi)).ends()
	_, v.hi = FromFloat(math.Max(lo, hi)).ends()
	return v.num()
}

// Lower returns the least that x may be, and false if it has no such bound.
func (x Num) Lower() (Num, bool) {
	lo, _ := x.ends()
	return finite(lo)
}

// Upper returns the most that x may be, and false if it has no such bound.
func (x Num) Upper() (Num, bool) {
	_, hi := x.ends()
	return finite(hi)
}

// Width returns how far apart the bounds of x are, and false if it lacks one.
func (x Num) Width() (Num, bool) {
	lo, hasLo := x.Lower()
	hi, hasHi := x.Upper()
	if !hasLo || !hasHi {
		return Num{}, false
	}
	return hi.Sub(lo), true
}

func finite(end Num) (Num, bool) {
	if end.isInfinite() {
		return Num{}, false
	}
	return end, true
}

// FloatEnds returns floats that enclose x. An open end is infinite.
func (x Num) FloatEnds() (lo, hi float64) {
	lo, hi = math.Inf(-1), math.Inf(1)
	if end, ok := x.Lower(); ok {
		lo = end.floatTowards(lo)
	}
	if end, ok := x.Upper(); ok {
		hi = end.floatTowards(hi)
	}
	return lo, hi
}

// floatTowards rounds an exact number towards an infinity.
func (x Num) floatTowards(infinity float64) float64 {
	f := x.Float64()
	if !math.IsInf(f, 0) && FromFloat(f).Cmp(x) == 0 {
		return f
	}
	return math.Nextafter(math.Nextafter(f, infinity), infinity)
}

// Guess returns one exact number to stand for x: its value, its sampled guess,
// its middle or, failing those, its only end.
func (x Num) Guess() Num {
	if x.form != formInterval {
		return x
	}
	switch v := x.wide.interval; {
	case v.isSampled:
		return v.guess
	case v.isBounded():
		return v.lo.Add(v.hi).Mul(half)
	case !v.lo.isInfinite():
		return v.lo
	}
	hi, _ := x.Upper()
	return hi
}

// Because returns x with the reason why it is inexact. An exact x is unchanged.
func (x Num) Because(reason string) Num {
	if x.IsExact() {
		return x
	}
	v := x.interval()
	v.reason = reason
	return Num{form: formInterval, wide: &wide{interval: &v}}
}

// Reason returns why x stays inexact, or "". Arithmetic keeps the first reason.
func (x Num) Reason() string {
	if x.IsExact() {
		return ""
	}
	return x.wide.interval.reason
}

func addEnds(a, b Num) Num {
	switch {
	case a.isInfinite():
		return a
	case b.isInfinite():
		return b
	}
	return a.Add(b)
}

func mulEnds(a, b Num) Num {
	switch sign := a.sign() * b.sign(); {
	case sign == 0:
		return Num{}
	case a.isInfinite() || b.isInfinite():
		return Num{n: int64(sign), form: formInfinite}
	}
	return a.Mul(b)
}

func addIntervals(x, y Num) Num {
	a, b := x.interval(), y.interval()
	v := derive(a, b, addEnds(a.lo, b.lo), addEnds(a.hi, b.hi))
	v.grain = commonGrain(x, y)
	v.symbol = cmp.Or(a.symbol.mapped(one, y), b.symbol.mapped(one, x))
	if v.isSampled {
		v.guess = x.Guess().Add(y.Guess())
	}
	if v.isTail {
		v.moments = x.moments().add(y.moments())
	}
	return v.num()
}

func mulIntervals(x, y Num) Num {
	a, b := x.interval(), y.interval()
	lo, hi := mulEnds(a.lo, b.lo), mulEnds(a.hi, b.hi)
	if a.lo.sign() < 0 || b.lo.sign() < 0 {
		lo, hi = lesser(lo, hi), greater(lo, hi)
		if !x.IsExact() && !y.IsExact() {
			p, q := mulEnds(a.lo, b.hi), mulEnds(a.hi, b.lo)
			lo, hi = lesser(lo, lesser(p, q)), greater(hi, greater(p, q))
		}
	}
	v := derive(a, b, lo, hi)
	v.grain = productGrain(x, y)
	v.symbol = cmp.Or(a.symbol.mapped(y, Num{}), b.symbol.mapped(x, Num{}))
	if v.isSampled {
		v.guess = x.Guess().Mul(y.Guess())
	}
	if v.isTail {
		v.moments = productMoments(x, y)
	}
	return v.num()
}

// invertInterval returns 1/x for an interval that does not hold 0.
func invertInterval(x Num) Num {
	a := x.interval()
	v := derive(a, a, a.hi.inverse(), a.lo.inverse())
	if v.isSampled {
		v.guess = a.guess.inverse()
	}
	return v.num()
}

// modUndecided returns x mod y when the quotient may be any of several.
func modUndecided(x, y, quotient Num) Num {
	b := y.interval()
	v := derive(quotient.interval(), b, lesser(b.lo, Num{}), greater(b.hi, Num{}))
	v.grain = commonGrain(x, y)
	if v.isSampled {
		v.guess = x.Guess().Sub(y.Guess().Mul(quotient.Guess()))
	}
	return v.num()
}

func absInterval(x Num) Num {
	a := x.interval()
	switch {
	case a.lo.sign() >= 0:
		return x
	case a.hi.sign() <= 0:
		return x.Neg()
	}
	v := derive(a, a, Num{}, greater(a.lo.Neg(), a.hi))
	v.guess, v.grain = a.guess.Abs(), a.grain
	if v.isTail {
		v.moments = absMoments(a)
	}
	return v.num()
}

// maxOverlapping returns the larger of x and y, when either may be it.
func maxOverlapping(x, y Num) Num {
	a, b := x.interval(), y.interval()
	v := derive(a, b, greater(a.lo, b.lo), greater(a.hi, b.hi))
	v.grain = commonGrain(x, y)
	if v.isSampled {
		v.guess = x.Guess().Max(y.Guess())
	}
	if v.isTail {
		// max(x, y) = (x + y + |x - y|) / 2
		v.moments = x.moments().add(y.moments()).add(x.Sub(y).Abs().moments()).scale(half)
	}
	return v.num()
}

func roundInterval(x Num, mode Rounding) Num {
	a := x.interval()
	v := derive(a, a, a.lo.Round(mode), a.hi.Round(mode))
	v.guess = a.guess.Round(mode)
	if v.isTail { // it gets no grain, as tails with the same ends must stay one outcome
		v.moments = a.moments.add(roundingError(a, mode).moments())
	} else {
		v.grain = one
	}
	switch {
	case v.reason != "":
	case v.isTail:
		v.reason = "a distribution with no end is followed only so far"
	default:
		v.reason = "a value is not known closely enough to tell which way it rounds"
	}
	return v.num()
}

// roundingError bounds what rounding adds to a number in v.
func roundingError(v interval, mode Rounding) Num {
	switch {
	case mode == Floor || mode == Trunc && v.lo.sign() >= 0:
		return Between(Int(-1), Num{})
	case mode == Ceil || mode == Trunc && v.hi.sign() <= 0:
		return Between(Num{}, one)
	case mode == Trunc:
		return Between(Int(-1), one)
	}
	return Between(half.Neg(), half)
}
