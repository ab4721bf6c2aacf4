package formula

import (
	"math"
	"math/bits"
	"slices"
	"strconv"

	"github.com/savant/savant/internal/base/num"
)

// Ratio is a constant of a formula, in lowest terms with D > 0.
type Ratio struct{ N, D int64 }

// largest bounds both parts of a Ratio, so that each is exact as a float.
const largest = 1 << 53

// Whole returns n as a Ratio.
func Whole(n int64) Ratio { return Ratio{n, 1} }

// Frac returns n/d in lowest terms.
func Frac(n, d int64) Ratio {
	g := GCD(n, d)
	if d < 0 {
		g = -g
	}
	return Ratio{n / g, d / g}
}

// GCD returns the greatest common divisor, which is never negative.
func GCD(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}

// Near returns the tidiest Ratio that equals x but for floating-point error.
func Near(x float64) Ratio { return Roughly(x, 1e-14) }

// Roughly returns the tidiest Ratio within a share of x.
func Roughly(x, share float64) Ratio {
	if found := Tidiest(x-share*math.Abs(x), x+share*math.Abs(x), 1); len(found) > 0 {
		return found[0]
	}
	if math.IsNaN(x) {
		return Whole(0)
	}
	return Whole(int64(max(-largest, min(largest, x))))
}

// Float returns the nearest float.
func (r Ratio) Float() float64 { return float64(r.N) / float64(r.D) }

// Num returns the exact number.
func (r Ratio) Num() num.Num { return num.Frac(r.N, r.D) }

// Inverse returns 1/r, for r other than 0.
func (r Ratio) Inverse() Ratio { return Frac(r.D, r.N) }

// Neg returns -r.
func (r Ratio) Neg() Ratio { return Ratio{-r.N, r.D} }

func (r Ratio) times(s Ratio) (Ratio, bool) { return small(r.Num().Mul(s.Num())) }
func (r Ratio) plus(s Ratio) (Ratio, bool)  { return small(r.Num().Add(s.Num())) }

func small(x num.Num) (Ratio, bool) {
	n, d, ok := x.Small()
	return Ratio{n, d}, ok && max(n, -n, d) < largest
}

// Bits is the length of r's description: the shorter of a decimal and a fraction.
func (r Ratio) Bits() float64 {
	length := min(r.decimalBits(), r.fractionBits())
	if r.N < 0 {
		length += 0.5
	}
	return length
}

// usualDivisors is a multiple of the denominators that games use.
const usualDivisors = 1 << 16 * 9 * 625

func (r Ratio) fractionBits() float64 {
	n := max(r.N, -r.N)
	if r.D == 1 {
		return wholeBits(n)
	}
	awkwardness := 1.5 * max(0, roughLog2(min(n, r.D))-3) // of two long parts, where a decimal would be typed
	if n > 1 && r.D > 12 && usualDivisors%r.D != 0 {
		awkwardness += 5
	}
	return wholeBits(n) + wholeBits(r.D) - 0.5 + awkwardness
}

func (r Ratio) decimalBits() float64 {
	if r.D == 1 || 1e15%r.D != 0 {
		return math.Inf(1)
	}
	scale, places := int64(1), 0.0
	for scale%r.D != 0 {
		scale, places = scale*10, places+1
	}
	n := max(r.N, -r.N)
	if n > largest/(scale/r.D) {
		return math.Inf(1)
	}
	digits := n * (scale / r.D)
	length := wholeBits(digits)
	if n > r.D && n < 2*r.D { // an increase, as in 1.07
		length = min(length, wholeBits(digits-scale)+2)
	}
	typedOut := max(7, roughLog2(digits)) + 4.5 + 0.3*places // a constant that was itself fitted, or multiplied together
	return min(length+0.7+places, typedOut)
}

// wholeBits favours small numbers, round ones and powers of two, as designers do.
func wholeBits(n int64) float64 {
	if n < int64(len(smallBits)) {
		return smallBits[n]
	}
	return workOutBits(n)
}

var smallBits = func() (table [2048]float64) {
	for n := range table {
		table[n] = workOutBits(int64(n))
	}
	return table
}()

func workOutBits(n int64) float64 {
	if n <= 1 {
		return 1 + float64(n)/2
	}
	const long = 7.6 // constants with more binary digits are rarer still
	digits := roughLog2(n)
	length := 2 + 1.3*digits + 0.4*max(0, digits-long)
	switch {
	case n%10 == 0:
		return min(length-1, max(workOutBits(n/10), 3)+1.4)
	case n%25 == 0:
		return length - 2.5
	case n%5 == 0:
		return length - 1.2
	case n&(n-1) == 0:
		return min(length, 4+0.5*float64(bits.TrailingZeros64(uint64(n))))
	}
	return length
}

// roughLog2 is within 0.01 of the logarithm, and much quicker.
func roughLog2(n int64) float64 {
	whole := bits.Len64(uint64(n)) - 1
	rest := float64(n)/float64(uint64(1)<<whole) - 1
	return float64(whole) + rest + 0.346*rest*(1-rest)
}

// prefersDecimal reports whether r reads better as 0.35 than as 7/20.
func (r Ratio) prefersDecimal() bool {
	return 20%r.D == 0 || 10_000%r.D == 0 && max(r.N, -r.N) > 50 || r.decimalBits() <= r.fractionBits()+1.5
}

func (r Ratio) String() string {
	if r.prefersDecimal() {
		text, _ := r.Num().Terminating()
		return text
	}
	return strconv.FormatInt(r.N, 10) + "/" + strconv.FormatInt(r.D, 10)
}

// The tidy ratios in a range are its round decimals, their reciprocals, and the fractions
// with the least denominators, which are found on the Stern-Brocot tree by continued fractions.

// Tidiest returns up to count of the ratios from lo to hi with the shortest descriptions, shortest first.
func Tidiest(lo, hi float64, count int) []Ratio {
	if !(lo <= hi) {
		return nil
	}
	c := collector{count: count, found: make([]priced, 0, count)}
	if lo <= 0 && hi >= 0 {
		c.add(0, 1)
	}
	const tiny = 1e-15
	if hi > tiny {
		c.sign = 1
		c.positives(max(lo, hi/1e3), min(hi, largest))
	}
	if lo < -tiny {
		c.sign = -1
		c.positives(max(-hi, -lo/1e3), min(-lo, largest))
	}
	ratios := make([]Ratio, len(c.found))
	for i := range ratios {
		ratios[i] = c.found[i].Ratio
	}
	return ratios
}

type priced struct {
	Ratio
	bits float64
}

// collector keeps the shortest few ratios, in order.
type collector struct {
	count int
	sign  int64
	found []priced
}

func (c *collector) add(n, d int64) {
	r := Frac(c.sign*n, d)
	if slices.ContainsFunc(c.found, func(p priced) bool { return p.Ratio == r }) {
		return
	}
	length, at := r.Bits(), len(c.found)
	for at > 0 && c.found[at-1].bits > length {
		at--
	}
	if at < c.count {
		c.found = slices.Insert(c.found[:min(len(c.found), c.count-1)], at, priced{r, length})
	}
}

func (c *collector) positives(lo, hi float64) {
	if lo > hi {
		return
	}
	if lo <= 1 && hi >= 1 {
		c.add(1, 1)
	}
	roundNumbers(lo, hi, c.count, c.add)
	if hi < 1 {
		roundNumbers(1/hi, 1/lo, c.count, func(n, d int64) { c.add(d, n) })
	}
	fractions(lo, hi, bits.Len(uint(c.count)), c.add)
	if c.count == 1 {
		return
	}
	for _, scale := range []int64{10, 100, 1000, 256} {
		s := float64(scale)
		fractions(lo*s, hi*s, 1, func(n, d int64) { c.add(n, d*scale) })
		if lo > s/10 {
			fractions(lo/s, hi/s, 1, func(n, d int64) { c.add(n*scale, d) })
		}
	}
}

// roundNumbers yields the multiples in a range of ever finer units (1, 0.5, 0.25, 0.1, …), until it has enough.
func roundNumbers(lo, hi float64, enough int, yield func(n, d int64)) {
	exponent := math.Floor(math.Log10(max(hi-lo, 1e-15*hi))) + 1 // this unit has at most one multiple in the range
	for found, e := 0, int(exponent); e >= -13; e-- {
		up, down := math.Pow10(max(e, 0)), math.Pow10(max(-e, 0))
		for _, parts := range [...]float64{1, 2, 4} {
			first := math.Ceil(lo * down * parts / up)
			last := math.Floor(hi * down * parts / up)
			if last*up > largest || found >= 2*enough && parts == 1 {
				return
			}
			found = 0
			for k := max(first, 1); k <= last && found < enough+10; k++ {
				found++
				if parts == 1 || int64(k)%2 == 1 {
					yield(int64(k*up), int64(down*parts))
				}
			}
		}
	}
}

// fractions yields the fraction with the least denominator in a positive range,
// and then those of the ranges on either side of it, to the given depth.
func fractions(lo, hi float64, depth int, yield func(n, d int64)) {
	if depth == 0 || lo > hi {
		return
	}
	n, d, ok := simplest(lo, hi)
	if !ok {
		return
	}
	yield(n, d)
	x, gap := float64(n)/float64(d), (hi-lo)/64
	fractions(lo, x-gap, depth-1, yield)
	fractions(x+gap, hi, depth-1, yield)
}

// simplest follows the continued fractions of both ends until they part.
func simplest(lo, hi float64) (n, d int64, ok bool) {
	const most = 1e12
	p0, q0, p1, q1 := 0.0, 1.0, 1.0, 0.0
	for a, b := lo, hi; p1 < most && q1 < most; {
		if whole := math.Ceil(a); whole <= b {
			p, q := whole*p1+p0, whole*q1+q0
			return int64(p), int64(q), p < most && q < most && p/q >= lo && p/q <= hi
		}
		whole := math.Floor(a)
		p0, q0, p1, q1 = p1, q1, whole*p1+p0, whole*q1+q0
		a, b = 1/(b-whole), 1/(a-whole)
	}
	return 0, 0, false
}
