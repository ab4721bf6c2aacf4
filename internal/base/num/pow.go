package num

import (
	"errors"
	"math"
	"math/big"
)

// maxPowerBits is the size of the largest exact power that is ever worked out.
const maxPowerBits = 1 << 26

var (
	errHugePower    = errors.New("this power is too large to work out")
	errNegativeBase = errors.New("a negative number cannot be raised to a fractional power")
	errZeroBase     = errors.New("0 cannot be raised to a negative power")
)

// Pow returns x to the power y: exactly if that is rational, and otherwise as an
// interval good to the given number of bits. 0^0 is 1.
func (x Num) Pow(y Num, bits int) (Num, error) {
	if x.form >= 0 && y.form == 0 && y.n >= 0 {
		if power, ok := smallPower(x, y.n); ok {
			return power, nil
		}
	}
	switch {
	case y.IsZero() || x == one:
		return one, nil
	case y == one:
		return x, nil
	}
	if err := checkPower(x, y); err != nil {
		return Num{}, err
	}
	precision := max(bits, minPrecision)
	if !x.IsExact() || !y.IsExact() {
		return powIntervals(x, y, precision)
	}
	base, exponent, rational := asWholePower(x, y)
	switch {
	case !rational:
		return powSeries(x, y, precision)
	case wholePowerBits(base, exponent) > maxPowerBits:
		return Num{}, errHugePower
	}
	return wholePower(base, exponent), nil
}

// PowBits estimates the Bits of x^y, so that a caller can refuse it first. It is
// 0 when the result is an interval, whose size is bounded anyway.
func (x Num) PowBits(y Num) float64 {
	if !x.IsExact() || !y.IsExact() {
		return 0
	}
	if base, exponent, rational := asWholePower(x, y); rational {
		return wholePowerBits(base, exponent)
	}
	return 0
}

func checkPower(x, y Num) error {
	sign := x.Compare(Num{})
	if sign&Less != 0 && !y.IsWhole() {
		lo, hi := y.ends()
		if mayBeWhole := lo.Round(Ceil).Cmp(hi) <= 0; sign != Less || mayBeWhole {
			return ErrUndecided
		}
		return errNegativeBase
	}
	if sign&Equal == 0 {
		return nil
	}
	err := checkSign(y, Equal|Greater, errZeroBase)
	if err != nil && sign != Equal {
		return ErrUndecided
	}
	return err
}

// asWholePower rewrites x^y with a whole exponent, if its value is rational.
func asWholePower(x, y Num) (base, exponent Num, ok bool) {
	switch {
	case y.IsWhole():
		return x, y, true
	case x.IsZero() || x == one:
		return x, one, true
	case x.sign() < 0:
		return Num{}, Num{}, false
	}
	n, d := y.parts()
	if !d.IsInt64() {
		return Num{}, Num{}, false
	}
	base, ok = rationalRoot(x, d.Int64())
	return base, coprime(n, bigOne), ok
}

func wholePowerBits(x, exponent Num) float64 {
	var size float64
	switch {
	case x.Bits() == 1:
		return 1
	case x.form >= 0:
		size = math.Log2(float64(max(magnitude(x.n), uint64(x.form+1))))
	default:
		n, d := x.parts()
		size = max(log2Of(n), log2Of(d))
	}
	return size*math.Abs(exponent.Float64()) + 1
}

// smallPower raises a small fraction by squaring, and gives up on overflow.
func smallPower(x Num, exponent int64) (Num, bool) {
	n, d, baseN, baseD := int64(1), int64(1), x.n, x.form+1
	for okN, okD := true, true; okN && okD; {
		if exponent&1 != 0 {
			n, okN = mul64(n, baseN)
			d, okD = mul64(d, baseD)
		}
		exponent >>= 1
		if exponent == 0 || !okN || !okD {
			return Reduced(n, d), okN && okD
		}
		baseN, okN = mul64(baseN, baseN)
		baseD, okD = mul64(baseD, baseD)
	}
	return Num{}, false
}

func wholePower(x, exponent Num) Num {
	if exponent.sign() < 0 {
		x, exponent = x.inverse(), exponent.Neg()
	}
	if x == Int(-1) && isEven(exponent) {
		return one
	}
	if x.Bits() == 1 && !exponent.IsZero() {
		return x
	}
	n, d := x.parts()
	k, _ := exponent.parts()
	return coprime(new(big.Int).Exp(n, k, nil), new(big.Int).Exp(d, k, nil))
}

func isEven(whole Num) bool {
	n, _ := whole.parts()
	return n.Bit(0) == 0
}

// powSeries encloses exp(y * ln(x)) for an exact x > 0 and an exact y.
func powSeries(x, y Num, precision int) (Num, error) {
	extra := max(0, y.exponent()+1) // |y| < 2^extra, so the product loses nothing
	if extra > exactEndBits {
		return Num{}, errHugePower
	}
	scale := precision + seriesBits
	b := lnBall(x, scale+extra)
	n, d := y.parts()
	b.mid.Rsh(b.mid.Quo(b.mid.Mul(b.mid, n), d), uint(extra))
	power := expBall(ball{b.mid, b.radius + 2, scale}, precision)
	if _, bounded := power.Upper(); !bounded {
		return Num{}, errHugePower
	}
	return power, nil
}

// powIntervals raises x to the power y, once checkPower has passed them.
func powIntervals(x, y Num, precision int) (Num, error) {
	a, b := x.interval(), y.interval()
	if a.lo.sign() < 0 && isEven(y) {
		a = x.Abs().interval()
	}
	// The power is monotonic in each operand, so its extremes lie at the corners.
	v := derive(a, b, plusInf, minusInf)
	for _, base := range a.corners() {
		for _, exponent := range b.corners() {
			power, err := powEnds(base, exponent, precision)
			if err != nil {
				return Num{}, err
			}
			corner := power.interval()
			v.lo, v.hi = lesser(v.lo, corner.lo), greater(v.hi, corner.hi)
			v.precision = max(v.precision, corner.precision)
		}
	}
	if x.MustBeWhole() && y.MustBeWhole() && !y.MayBeNegative() {
		v.grain = one
	}
	if x.IsTail() && y == Int(2) {
		v.moments = productMoments(x, x)
	}
	if v.isSampled {
		guess, err := powEnds(x.Guess(), y.Guess(), guessBits)
		if err != nil {
			return Num{}, err
		}
		v.guess = guess.Guess()
	}
	return v.num(), nil
}

func (v interval) corners() []Num {
	if v.lo == v.hi {
		return []Num{v.lo}
	}
	return []Num{v.lo, v.hi}
}

// powEnds encloses x^y, or its limit at an infinite end. A negative x needs a whole y.
func powEnds(x, y Num, precision int) (Num, error) {
	switch {
	case x.sign() < 0:
		power, err := powEnds(x.Neg(), y, precision)
		if !isEven(y) {
			power = power.Neg()
		}
		return power, err
	case y.IsZero() || x == one:
		return one, nil
	case x.IsZero() || x.isInfinite() || y.isInfinite():
		if x.Cmp(one) == y.sign() {
			return plusInf, nil
		}
		return Num{}, nil
	}
	if base, exponent, ok := asWholePower(x, y); ok && wholePowerBits(base, exponent) <= exactEndBits {
		return wholePower(base, exponent), nil
	}
	return powSeries(x, y, precision)
}
