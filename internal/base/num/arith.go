package num

// Each operation tries whole numbers, then small fractions, then big ones, and
// hands intervals on. Fractions are cancelled before they are multiplied out
// (Knuth, TAOCP 4.5.1), which keeps both the gcds and the products short.

import (
	"math"
	"math/big"
	"math/bits"
)

func magnitude(n int64) uint64 {
	if n < 0 {
		return -uint64(n)
	}
	return uint64(n)
}

// gcd returns the greatest common divisor of n and a positive d.
func gcd(n, d int64) int64 {
	a, b := magnitude(n), uint64(d)
	if a < b {
		a, b = b, a
	}
	if b <= 1 {
		if b == 0 {
			return d
		}
		return 1
	}
	// One division evens out the sizes; the binary method does the rest.
	a %= b
	if a == 0 {
		return int64(b)
	}
	twos := bits.TrailingZeros64(a | b)
	b >>= bits.TrailingZeros64(b)
	for a != 0 {
		a >>= bits.TrailingZeros64(a)
		a, b = max(a, b)-min(a, b), min(a, b)
	}
	return int64(b << twos)
}

func add64(a, b int64) (int64, bool) {
	sum := a + b
	return sum, (a^sum)&(b^sum) >= 0
}

// mul128 returns the full product in two's complement.
func mul128(a, b int64) (hi int64, lo uint64) {
	high, lo := bits.Mul64(uint64(a), uint64(b))
	return int64(high) - (a>>63)&b - (b>>63)&a, lo
}

func mul64(a, b int64) (int64, bool) {
	hi, lo := mul128(a, b)
	return int64(lo), hi == int64(lo)>>63
}

// Add returns x + y.
func (x Num) Add(y Num) Num {
	if sum, ok := add64(x.n, y.n); ok && x.form|y.form == 0 {
		return Int(sum)
	}
	return addFractions(x, y)
}

func addFractions(x, y Num) Num {
	if x.form|y.form >= 0 {
		b, d := x.form+1, y.form+1
		g := gcd(b, d)
		if g != 1 {
			b, d = b/g, d/g
		}
		left, ok1 := mul64(x.n, d)
		right, ok2 := mul64(y.n, b)
		n, ok3 := add64(left, right)
		d = y.form + 1
		g = gcd(n, g)
		if g != 1 {
			n, d = n/g, d/g
		}
		if d, ok := mul64(b, d); ok && ok1 && ok2 && ok3 {
			return Reduced(n, d)
		}
	}
	switch {
	case x.IsZero():
		return y
	case y.IsZero():
		return x
	case x.IsExact() && y.IsExact():
		return addBig(x, y)
	}
	return addIntervals(x, y)
}

func addBig(x, y Num) Num {
	a, b := x.parts()
	c, d := y.parts()
	bOnly, dOnly, shared := cancel(b, d)
	n := new(big.Int).Mul(a, dOnly)
	if n.Add(n, new(big.Int).Mul(c, bOnly)).Sign() == 0 {
		return Num{}
	}
	n, _, shared = cancel(n, shared)
	return coprime(n, new(big.Int).Mul(bOnly, divideOut(d, shared)))
}

// cancel divides n, which is not zero, and a positive d by their gcd. The
// results are for reading only.
func cancel(n, d *big.Int) (nOnly, dOnly, shared *big.Int) {
	if twos := d.TrailingZeroBits(); int(twos) == d.BitLen()-1 {
		// The ends of irrationals have powers of two below the line.
		twos = min(twos, n.TrailingZeroBits())
		if twos == 0 {
			return n, d, bigOne
		}
		return new(big.Int).Rsh(n, twos), new(big.Int).Rsh(d, twos), new(big.Int).Lsh(bigOne, twos)
	}
	shared = new(big.Int).GCD(nil, nil, n, d)
	return divideOut(n, shared), divideOut(d, shared), shared
}

func divideOut(n, factor *big.Int) *big.Int {
	if factor.BitLen() == 1 {
		return n
	}
	return new(big.Int).Quo(n, factor)
}

// Sub returns x - y.
func (x Num) Sub(y Num) Num {
	if diff := x.n - y.n; x.form|y.form == 0 && (x.n^y.n)&(x.n^diff) >= 0 {
		return Int(diff)
	}
	return addFractions(x, y.Neg())
}

// Neg returns -x.
func (x Num) Neg() Num {
	switch {
	case x.wide == nil && x.n != math.MinInt64:
		return Num{n: -x.n, form: x.form}
	case x.IsExact():
		r := x.Rat()
		return ownRat(r.Neg(r))
	}
	return mulIntervals(x, Int(-1))
}

// Abs returns |x|.
func (x Num) Abs() Num {
	switch {
	case x.form == formInterval:
		return absInterval(x)
	case x.sign() < 0:
		return x.Neg()
	}
	return x
}

// Mul returns x * y. Zero times anything is exactly zero.
func (x Num) Mul(y Num) Num {
	if product, ok := mul64(x.n, y.n); ok && x.form|y.form == 0 {
		return Int(product)
	}
	return mulFractions(x, y)
}

func mulFractions(x, y Num) Num {
	if x.form|y.form >= 0 {
		a, b, c, d := x.n, x.form+1, y.n, y.form+1
		if g := gcd(a, d); g != 1 {
			a, d = a/g, d/g
		}
		if g := gcd(c, b); g != 1 {
			c, b = c/g, b/g
		}
		n, ok1 := mul64(a, c)
		if d, ok2 := mul64(b, d); ok1 && ok2 {
			return Reduced(n, d)
		}
	}
	switch {
	case x.IsZero() || y.IsZero():
		return Num{}
	case x == one:
		return y
	case y == one:
		return x
	case x.IsExact() && y.IsExact():
		a, b := x.parts()
		c, d := y.parts()
		a, d, _ = cancel(a, d)
		c, b, _ = cancel(c, b)
		return coprime(new(big.Int).Mul(a, c), new(big.Int).Mul(b, d))
	}
	return mulIntervals(x, y)
}

// Square returns x * x, which is never below 0 even for an interval.
func (x Num) Square() Num {
	x = x.Abs()
	return x.Mul(x)
}

// Div returns x / y.
func (x Num) Div(y Num) (Num, error) {
	switch {
	case y.IsZero():
		return Num{}, errDivideByZero
	case x.form|y.form == 0:
		return Frac(x.n, y.n), nil
	case y.IsExact():
		return x.Mul(y.inverse()), nil
	case y.Compare(Num{})&Equal != 0:
		return Num{}, ErrUndecided
	}
	return x.Mul(invertInterval(y)), nil
}

// inverse returns 1/x for an exact x other than zero, and 0 for an infinite end.
func (x Num) inverse() Num {
	switch {
	case x.isInfinite():
		return Num{}
	case x.form >= 0 && x.n > 0:
		return Reduced(x.form+1, x.n)
	case x.form >= 0 && x.n != math.MinInt64:
		return Reduced(-(x.form + 1), -x.n)
	}
	r := x.Rat()
	return ownRat(r.Inv(r))
}

// Mod returns x - y*floor(x/y), which has the sign of y.
func (x Num) Mod(y Num) (Num, error) {
	if x.form|y.form == 0 && y.n != 0 {
		rest := x.n % y.n
		if rest != 0 && rest^y.n < 0 {
			rest += y.n
		}
		return Int(rest), nil
	}
	quotient, err := x.Div(y)
	if err != nil {
		return Num{}, err
	}
	quotient = quotient.Round(Floor)
	if !quotient.IsExact() {
		return modUndecided(x, y, quotient), nil
	}
	return x.Sub(y.Mul(quotient)), nil
}

// Rounding is a rule that picks a whole number.
type Rounding uint8

// The roundings. The last two pick the nearest, and differ on halves.
const (
	Floor Rounding = iota
	Ceil
	Trunc
	HalfAway
	HalfEven
)

// goesUp reports whether a number that is not whole rounds above its floor.
// pastHalf has the sign of its fractional part minus a half.
func (mode Rounding) goesUp(negative, oddFloor bool, pastHalf int64) bool {
	switch {
	case mode == Floor || mode == Ceil:
		return mode == Ceil
	case mode == Trunc:
		return negative
	case pastHalf != 0:
		return pastHalf > 0
	case mode == HalfAway:
		return !negative
	}
	return oddFloor
}

// Round returns the whole number that mode picks. An interval gives an exact
// result only when both its ends round alike.
func (x Num) Round(mode Rounding) Num {
	switch {
	case x.form > 0:
		d := x.form + 1
		floor, rest := x.n/d, x.n%d
		if rest < 0 {
			floor, rest = floor-1, rest+d
		}
		if mode.goesUp(x.n < 0, floor&1 != 0, rest-(d-rest)) {
			floor++
		}
		return Int(floor)
	case x.IsWhole() || x.isInfinite():
		return x
	case x.form == formInterval:
		return roundInterval(x, mode)
	}
	n, d := x.parts()
	return coprime(roundQuotient(n, d, mode), bigOne)
}

// roundQuotient rounds n/d, for a positive d.
func roundQuotient(n, d *big.Int, mode Rounding) *big.Int {
	floor, rest := new(big.Int).DivMod(n, d, new(big.Int))
	if rest.Sign() != 0 && mode.goesUp(n.Sign() < 0, floor.Bit(0) != 0, int64(rest.Lsh(rest, 1).Cmp(d))) {
		floor.Add(floor, bigOne)
	}
	return floor
}
