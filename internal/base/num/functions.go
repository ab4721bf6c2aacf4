package num

import (
	"errors"
	"fmt"
	"math"
	"math/big"
)

const (
	// maxExpArgument keeps exp well inside 2^maxExponent.
	maxExpArgument = 100_000
	// minPrecision is the least precision that is worked to, in bits.
	minPrecision = 32
	// seriesBits covers the units that a series loses.
	seriesBits = 24
)

var (
	errNegativeRoot = errors.New("a negative number has no square root")
	errLogDomain    = errors.New("only a number above 0 has a logarithm")
	errHugeExp      = fmt.Errorf("exp of a number above %d is too large to work out", maxExpArgument)
)

// increasing applies to any x a rising function f, which encloses its value at
// an exact number. The function must go to infinity with x, and to least as x
// goes to minus infinity.
func increasing(x Num, precision int, least Num, f func(x Num, precision int) Num) Num {
	precision = max(precision, minPrecision)
	if x.IsExact() {
		return f(x, precision)
	}
	a := x.interval()
	v := derive(a, interval{precision: precision}, least, plusInf)
	if !a.lo.isInfinite() {
		v.lo, _ = f(a.lo, precision).ends()
	}
	if !a.hi.isInfinite() {
		_, v.hi = f(a.hi, precision).ends()
	}
	if v.isSampled {
		v.guess = f(a.guess, guessBits).Guess()
	}
	return v.num()
}

// concave is increasing for a function that bends down, so that the mean of a tail bounds the result's (Jensen).
func concave(x Num, precision int, least Num, f func(x Num, precision int) Num) Num {
	y, m := increasing(x, precision, least, f), x.moments()
	if !y.IsTail() || !m.hasMean || y.interval().isBounded() {
		return y
	}
	v := y.interval()
	_, most := increasing(m.mean, precision, least, f).ends()
	v.moments = moments{mean: Between(v.lo, most), hasMean: true}
	return v.num()
}

// checkSign returns outside if x cannot be in the allowed order with 0, and
// ErrUndecided if it may or may not be.
func checkSign(x Num, allowed Order, outside error) error {
	switch order := x.Compare(Num{}); {
	case order&allowed == 0:
		return outside
	case order&^allowed != 0:
		return ErrUndecided
	}
	return nil
}

// Sqrt returns the square root of x: exactly if it is rational, and otherwise
// as an interval good to the given number of bits. So do Ln, Log2, Log10 and Exp.
func (x Num) Sqrt(bits int) (Num, error) {
	if err := checkSign(x, Equal|Greater, errNegativeRoot); err != nil {
		return Num{}, err
	}
	return concave(x, bits, Num{}, sqrtExact), nil
}

func sqrtExact(x Num, precision int) Num {
	if root, ok := rationalRoot(x, 2); ok {
		return root
	}
	scale := precision + 4 - x.exponent()/2
	square, _ := x.scaled(2 * scale)
	return ball{floorRoot(square, 2), 1, scale}.num(precision)
}

// Ln returns the natural logarithm of x.
func (x Num) Ln(bits int) (Num, error) { return x.logarithm(bits, lnExact) }

// Log2 returns the logarithm of x to base 2.
func (x Num) Log2(bits int) (Num, error) { return x.logarithm(bits, logExact(2, ln2)) }

// Log10 returns the logarithm of x to base 10.
func (x Num) Log10(bits int) (Num, error) { return x.logarithm(bits, logExact(10, ln10)) }

func (x Num) logarithm(precision int, f func(Num, int) Num) (Num, error) {
	if err := checkSign(x, Greater, errLogDomain); err != nil {
		return Num{}, err
	}
	return concave(x, precision, minusInf, f), nil
}

// lnScale allows for the leading zeros of a logarithm when x is near 1.
func lnScale(x Num, precision int) int {
	return precision + seriesBits + max(0, -x.Sub(one).exponent())
}

func lnExact(x Num, precision int) Num {
	if x == one {
		return Num{}
	}
	return lnBall(x, lnScale(x, precision)).num(precision)
}

// logExact makes the logarithm to a base that is no perfect power, so that only
// the base's whole powers have rational logarithms.
func logExact(base int64, lnBase constant) func(Num, int) Num {
	return func(x Num, precision int) Num {
		n, d := x.parts()
		if n.BitLen() == 1 || d.BitLen() == 1 {
			k := int64(math.Round((log2Of(n) - log2Of(d)) / math.Log2(float64(base))))
			if wholePower(Int(base), Int(k)).Cmp(x) == 0 {
				return Int(k)
			}
		}
		return lnBall(x, lnScale(x, precision)).over(lnBase).num(precision)
	}
}

// Exp returns e to the power x.
func (x Num) Exp(bits int) (Num, error) {
	lo, hi := x.ends()
	if limit := Int(maxExpArgument); lo.Cmp(limit) > 0 || !hi.isInfinite() && hi.Cmp(limit) > 0 {
		return Num{}, errHugeExp
	}
	return increasing(x, bits, Num{}, expExact), nil
}

func expExact(x Num, precision int) Num {
	if x.IsZero() {
		return one
	}
	scale := precision + seriesBits
	mid, _ := x.scaled(scale)
	return expBall(ball{mid, 1, scale}, precision)
}

// expBall encloses exp(b). Beyond maxExpArgument it gives a bound, not a value.
func expBall(b ball, precision int) Num {
	estimate, _ := new(big.Float).SetMantExp(new(big.Float).SetInt(b.mid), -b.scale).Float64()
	switch {
	case estimate > maxExpArgument+1:
		return interval{lo: dyadic(big.NewInt(1), -maxExpArgument), hi: plusInf, precision: precision}.num()
	case estimate < -maxExpArgument-1:
		return interval{hi: dyadic(big.NewInt(1), maxExpArgument), precision: precision}.num()
	}
	return b.exp(estimate).num(precision)
}

// rationalRoot returns the root of an exact x >= 0, if it is rational.
func rationalRoot(x Num, degree int64) (Num, bool) {
	n, d := x.parts()
	n = wholeRoot(n, degree)
	if n == nil {
		return Num{}, false
	}
	d = wholeRoot(d, degree)
	if d == nil {
		return Num{}, false
	}
	return coprime(n, d), true
}

// wholeRoot returns the root of n >= 0, or nil if it is not whole.
func wholeRoot(n *big.Int, degree int64) *big.Int {
	switch {
	case n.BitLen() <= 1:
		return n
	case int64(n.BitLen()) <= degree:
		return nil
	}
	root := floorRoot(n, degree)
	if new(big.Int).Exp(root, big.NewInt(degree), nil).Cmp(n) != 0 {
		return nil
	}
	return root
}

// floorRoot descends by Newton's method from just above the root of n > 0.
func floorRoot(n *big.Int, degree int64) *big.Int {
	size := log2Of(n) / float64(degree)
	dropped := max(0, int(size)-50)
	margin := 1 + (size+64)*1e-14
	root := big.NewInt(int64(math.Exp2(size-float64(dropped))*margin) + 1)
	root.Lsh(root, uint(dropped))

	k, kLess := big.NewInt(degree), big.NewInt(degree-1)
	var scratch, rest big.Int
	for next := new(big.Int); ; root, next = next, root {
		next.QuoRem(n, scratch.Exp(root, kLess, nil), &rest)
		next.Add(next, scratch.Mul(root, kLess))
		next.QuoRem(next, k, &rest)
		if next.Cmp(root) >= 0 {
			return root
		}
	}
}
