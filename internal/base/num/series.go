package num

// Logarithms and exponentials are summed as series in fixed point. Each routine
// counts the units in the last place that its truncations may have cost, so the
// ball it returns is proved to hold the true value.

import (
	"math"
	"math/big"
	"math/bits"
	"sync"
)

// ball is some number within radius/2^scale of mid/2^scale.
type ball struct {
	mid    *big.Int
	radius int64
	scale  int
}

func (b ball) num(precision int) Num {
	radius := big.NewInt(b.radius)
	lo := dyadic(new(big.Int).Sub(b.mid, radius), b.scale)
	hi := dyadic(new(big.Int).Add(b.mid, radius), b.scale)
	return interval{lo: lo, hi: hi, precision: precision}.num()
}

// atanhBall sums z + z^3/3 + z^5/5 + ... for z = n/d, with |z| <= 1/3.
//
// A power of z is off by less than 2 units, since each step divides the error
// by 9 and adds less than 5/3. So a term is off by less than 2, and what is left
// when the powers reach zero is less than 3.
func atanhBall(n, d *big.Int, scale int) ball {
	var power, square, product, term, rest, divisor big.Int
	power.Quo(product.Lsh(product.Abs(n), uint(scale)), d)
	square.Rsh(product.Mul(&power, &power), uint(scale))
	sum := new(big.Int).Set(&power)
	odd := int64(1)
	for power.Sign() != 0 {
		odd += 2
		power.Rsh(product.Mul(&power, &square), uint(scale))
		term.QuoRem(&power, divisor.SetInt64(odd), &rest)
		sum.Add(sum, &term)
	}
	if n.Sign() < 0 {
		sum.Neg(sum)
	}
	return ball{sum, odd + 4, scale}
}

// A constant gives its value times 2^scale, to within 2.
type constant func(scale int) *big.Int

// newConstant remembers enough digits for all ordinary precisions.
func newConstant(compute func(scale int) ball) constant {
	const keptScale = 1024
	kept := sync.OnceValue(func() ball { return compute(keptScale + guardBits) })
	return func(scale int) *big.Int {
		b := kept()
		if scale > keptScale {
			b = compute(scale + guardBits)
		}
		return new(big.Int).Rsh(b.mid, uint(b.scale-scale))
	}
}

var (
	ln2 = newConstant(func(scale int) ball {
		b := atanhBall(bigOne, big.NewInt(3), scale+1)
		b.scale = scale
		return b
	})
	ln10 = newConstant(func(scale int) ball { return lnBall(Int(10), scale) })
)

// timesLn2 returns k * ln(2) * 2^scale, to within 2.
func timesLn2(k, scale int) *big.Int {
	extra := bits.Len64(magnitude(int64(k))) + 1
	m := ln2(scale + extra)
	return m.Rsh(m.Mul(m, big.NewInt(int64(k))), uint(extra))
}

// log2Of estimates log2|n| for an n of any size.
func log2Of(n *big.Int) float64 {
	if n.IsInt64() {
		return math.Log2(math.Abs(float64(n.Int64())))
	}
	dropped := n.BitLen() - 62
	return log2Of(new(big.Int).Rsh(n, uint(dropped))) + float64(dropped)
}

// lnBall writes a positive x as m * 2^k with m near 1, and uses
// ln(m) = 2 * atanh((m-1) / (m+1)).
func lnBall(x Num, scale int) ball {
	n, d := x.parts()
	k := int(math.Round(log2Of(n) - log2Of(d)))
	n, d = new(big.Int).Lsh(n, uint(max(-k, 0))), new(big.Int).Lsh(d, uint(max(k, 0)))
	b := atanhBall(new(big.Int).Sub(n, d), n.Add(n, d), scale+1)
	if k != 0 {
		b.mid.Add(b.mid, timesLn2(k, scale))
	}
	return ball{b.mid, b.radius + 2, scale}
}

// over divides b by a constant that is more than 2/3.
func (b ball) over(c constant) ball {
	scale := b.mid.BitLen() + 16
	mid := new(big.Int).Lsh(b.mid, uint(scale))
	return ball{mid.Quo(mid, c(scale)), 2*b.radius + 2, b.scale}
}

// exp writes b, whose value is about estimate, as k*ln(2) + r with |r| < 0.4.
// It sums the Taylor series of r/2^h, then squares the sum h times.
//
// Each term is off by less than 3 units, as is all that follows the last one.
// The squarings multiply the error by less than 2 * 2^h, which the h extra bits
// of scale take up.
func (b ball) exp(estimate float64) ball {
	k := int(math.Round(estimate / math.Ln2))
	r := new(big.Int).Sub(b.mid, timesLn2(k, b.scale))
	halvings := int(math.Sqrt(float64(b.scale)))
	scale := uint(b.scale + halvings)

	var term, product, rest, divisor big.Int
	sum := new(big.Int).Lsh(bigOne, scale)
	sum.Add(sum, term.Set(r))
	terms := int64(1)
	for term.Sign() != 0 {
		terms++
		product.Rsh(product.Mul(&term, r), scale)
		term.QuoRem(&product, divisor.SetInt64(terms), &rest)
		sum.Add(sum, &term)
	}
	for range halvings {
		sum.Rsh(product.Mul(sum, sum), scale)
	}
	seriesError := 3*terms + 3 + 2*(b.radius+2)
	return ball{sum.Rsh(sum, uint(halvings)), 2*(seriesError+2) + 1, b.scale - k}
}
