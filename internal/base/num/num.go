// Package num holds exact rational numbers and proved intervals around the
// numbers that cannot be known exactly.
//
// A Num takes the cheapest form that fits: a fraction of two int64s, a big.Rat,
// or an interval with rational ends. Every operation narrows its result, so an
// exact number has only one form.
package num

import (
	"errors"
	"math"
	"math/big"
	"math/bits"
)

// Num is an immutable number. The zero value is 0.
type Num struct {
	n int64
	// form is the denominator minus one for a small fraction, so that whole
	// numbers have 0, and one of the negative constants below otherwise.
	form int64
	wide *wide
}

const (
	formBig      = -1
	formInterval = -2
	formInfinite = -3 // only ever the end of an interval; n is its sign
)

// wide holds what does not fit in a Num: one of its fields is set.
type wide struct {
	rat      *big.Rat
	interval *interval
}

// ErrUndecided reports an interval that lies on both sides of the edge of an
// operation's domain. More precision may settle it.
var ErrUndecided = errors.New("the value is not known closely enough to tell whether this is defined")

var errDivideByZero = errors.New("division by zero")

var (
	one      = Int(1)
	half     = Reduced(1, 2)
	plusInf  = Num{n: 1, form: formInfinite}
	minusInf = Num{n: -1, form: formInfinite}
	bigOne   = big.NewInt(1)
)

// Int returns the whole number n.
func Int(n int64) Num { return Num{n: n} }

// Reduced returns n/d, which must be in lowest terms with d > 0.
func Reduced(n, d int64) Num { return Num{n: n, form: d - 1} }

// Frac returns n/d. The denominator must not be zero.
func Frac(n, d int64) Num {
	if d <= 0 {
		if d == 0 || d == math.MinInt64 || n == math.MinInt64 {
			return ownRat(big.NewRat(n, d))
		}
		n, d = -n, -d
	}
	if g := gcd(n, d); g != 1 {
		n, d = n/g, d/g
	}
	return Reduced(n, d)
}

// FromBig returns n/d, and keeps neither. The denominator must not be zero.
func FromBig(n, d *big.Int) Num {
	if n.IsInt64() && d.IsInt64() {
		return Frac(n.Int64(), d.Int64())
	}
	return ownRat(new(big.Rat).SetFrac(n, d))
}

// FromFloat returns exactly f. Infinities and NaN give an interval with no bounds.
func FromFloat(f float64) Num {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return interval{lo: minusInf, hi: plusInf, reason: "a floating-point value went out of range"}.num()
	}
	fraction, exponent := math.Frexp(f)
	m := int64(fraction * (1 << 53))
	twos := bits.TrailingZeros64(uint64(m))
	m, scale := m>>twos, 53-exponent-twos
	switch {
	case exponent < 64 && scale <= 0:
		return Int(int64(f))
	case scale > 0 && scale < 63:
		return Reduced(m, 1<<scale)
	}
	return dyadic(big.NewInt(m), scale)
}

func narrow(r *big.Rat) (Num, bool) {
	if !r.Num().IsInt64() {
		return Num{}, false
	}
	if r.IsInt() {
		return Int(r.Num().Int64()), true
	}
	return Reduced(r.Num().Int64(), r.Denom().Int64()), r.Denom().IsInt64()
}

// ownRat wraps r, which nobody may change afterwards.
func ownRat(r *big.Rat) Num {
	if x, ok := narrow(r); ok {
		return x
	}
	return Num{form: formBig, wide: &wide{rat: r}}
}

// coprime returns n/d without a gcd: they must be in lowest terms with d > 0.
func coprime(n, d *big.Int) Num {
	if n.IsInt64() && d.IsInt64() {
		return Reduced(n.Int64(), d.Int64())
	}
	r := new(big.Rat).SetInt(n)
	r.Denom().Set(d)
	return ownRat(r)
}

// dyadic returns m / 2^scale, and overwrites m.
func dyadic(m *big.Int, scale int) Num {
	if m.Sign() == 0 {
		return Num{}
	}
	twos := min(int(m.TrailingZeroBits()), scale)
	return coprime(shift(m, -twos), new(big.Int).Lsh(bigOne, uint(scale-twos)))
}

// shift multiplies m by 2^by in place, rounding down.
func shift(m *big.Int, by int) *big.Int {
	if by >= 0 {
		return m.Lsh(m, uint(by))
	}
	return m.Rsh(m, uint(-by))
}

// Small returns x in lowest terms, if it is exact and both parts fit.
func (x Num) Small() (n, d int64, ok bool) { return x.n, x.form + 1, x.form >= 0 }

// Int64 returns x, if it is a whole number that fits.
func (x Num) Int64() (int64, bool) { return x.n, x.form == 0 }

// IsExact reports whether x is a rational number rather than an interval.
func (x Num) IsExact() bool { return x.form >= formBig }

// IsWhole reports whether x is exactly a whole number.
func (x Num) IsWhole() bool { return x.form == 0 || x.form == formBig && x.wide.rat.IsInt() }

// IsZero reports whether x is exactly 0.
func (x Num) IsZero() bool { return x.form == 0 && x.n == 0 }

func (x Num) isInfinite() bool { return x.form == formInfinite }

// Rat returns x, or the Guess of an interval, as a new big.Rat.
func (x Num) Rat() *big.Rat {
	if x.form == formBig {
		return new(big.Rat).Set(x.wide.rat)
	}
	if x.form == formInterval {
		return x.Guess().Rat()
	}
	r := new(big.Rat).SetInt64(x.n)
	r.Denom().SetInt64(x.form + 1)
	return r
}

// parts returns the numerator and denominator of an exact x, for reading only.
func (x Num) parts() (n, d *big.Int) {
	switch x.form {
	case formBig:
		return x.wide.rat.Num(), x.wide.rat.Denom()
	case 0:
		return big.NewInt(x.n), bigOne
	}
	return big.NewInt(x.n), big.NewInt(x.form + 1)
}

// Float64 returns the float nearest to x, or to the Guess of an interval.
func (x Num) Float64() float64 {
	const exactLimit = 1 << 53
	switch {
	case x.form == 0:
		return float64(x.n)
	case x.form > 0 && x.form < exactLimit && magnitude(x.n) <= exactLimit:
		return float64(x.n) / float64(x.form+1)
	case x.form == formBig:
		f, _ := x.wide.rat.Float64()
		return f
	}
	f, _ := x.Rat().Float64()
	return f
}

// Bits returns the size of x: the length of its numerator or its denominator,
// whichever is longer. An interval has the size of its longer end.
func (x Num) Bits() int {
	switch x.form {
	case formBig:
		n, d := x.parts()
		return max(n.BitLen(), d.BitLen())
	case formInterval:
		return max(x.wide.interval.lo.Bits(), x.wide.interval.hi.Bits())
	case formInfinite:
		return 0
	}
	return bits.Len64(magnitude(x.n) | uint64(x.form+1))
}

// sign returns -1, 0 or 1 for an exact number or an infinite end.
func (x Num) sign() int {
	switch {
	case x.form == formBig:
		return x.wide.rat.Sign()
	case x.n < 0:
		return -1
	case x.n > 0:
		return 1
	}
	return 0
}

// exponent returns log2|x| to within one, for an exact x other than 0.
func (x Num) exponent() int {
	if x.form >= 0 {
		return bits.Len64(magnitude(x.n)) - bits.Len64(uint64(x.form+1))
	}
	n, d := x.parts()
	return n.BitLen() - d.BitLen()
}

// scaled returns floor(x * 2^scale) for an exact x, and whether nothing was lost.
func (x Num) scaled(scale int) (m *big.Int, exact bool) {
	n, d := x.parts()
	m = new(big.Int).Lsh(n, uint(max(scale, 0)))
	if scale < 0 {
		d = new(big.Int).Lsh(d, uint(-scale))
	}
	_, rest := m.DivMod(m, d, new(big.Int))
	return m, rest.Sign() == 0
}

// Accuracy says how far a result can be trusted. The larger is the weaker.
type Accuracy int

// The accuracies, strongest first.
const (
	Exact Accuracy = iota
	Bounded
	Float
	Sampled
)

func (a Accuracy) String() string {
	return [...]string{"exact", "bounded", "float", "sampled"}[a]
}
