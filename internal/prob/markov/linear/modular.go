package linear

import (
	"math/big"
	"math/bits"

	"github.com/savant/savant/internal/base/budget"
)

// prime is a modulus just below 2^62.
type prime uint64

const (
	firstPrime prime = 1<<62 - 57
	primeBits        = 62
)

func (p prime) big() *big.Int { return new(big.Int).SetUint64(uint64(p)) }

func (p prime) next() prime {
	for p -= 2; !p.big().ProbablyPrime(0); {
		p -= 2
	}
	return p
}

func (p prime) add(a, b uint64) uint64 {
	sum := a + b
	return min(sum, sum-uint64(p))
}

func (p prime) mul(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	_, rest := bits.Div64(hi, lo, uint64(p))
	return rest
}

func (p prime) invert(a uint64) uint64 {
	r0, r1, t0, t1 := int64(p), int64(a), int64(0), int64(1)
	for r1 != 0 {
		q := r0 / r1
		r0, r1, t0, t1 = r1, r0-q*r1, t1, t0-q*t1
	}
	if t0 < 0 {
		t0 += int64(p)
	}
	return uint64(t0)
}

func (p prime) reduce(x *big.Int) uint64 {
	if x.IsUint64() {
		return x.Uint64() % uint64(p)
	}
	return new(big.Int).Mod(x, p.big()).Uint64()
}

// dot returns start plus the sum of weights[k] * x[columns[k]].
func (p prime) dot(start uint64, columns []int32, weights, x []uint64) uint64 {
	sum := wide{lo: start}
	for k, j := range columns {
		sum = sum.plus(weights[k], x[j])
	}
	if sum.top != 0 || sum.hi >= uint64(p) {
		_, sum.hi = bits.Div64(sum.top, sum.hi, uint64(p))
	}
	_, rest := bits.Div64(sum.hi, sum.lo, uint64(p))
	return rest
}

// wide is a sum of products of words.
type wide struct{ top, hi, lo uint64 }

func (w wide) plus(a, b uint64) wide {
	hi, lo := bits.Mul64(a, b)
	lo, carry := bits.Add64(w.lo, lo, 0)
	hi, carry = bits.Add64(w.hi, hi, carry)
	return wide{w.top + carry, hi, lo}
}

// modularLU holds the factors of A modulo a prime. As in W, signs are left out off the diagonal.
type modularLU struct {
	factors[uint64]
	p prime
}

// factorModulo returns nil if p divides a pivot.
func factorModulo(m *budget.Meter, shape *pattern, a *matrix[*big.Int], diagonal []*big.Int, p prime) *modularLU {
	lu := &modularLU{newFactors[uint64](shape), p}
	work := make([]uint64, a.size())
	for _, i := range shape.order {
		columns, weights := a.row(i)
		for k, j := range columns {
			work[j] = p.add(work[j], p.reduce(weights[k]))
		}
		for k, pivot := range shape.lower[i] {
			factor := p.mul(work[pivot], lu.inverse[pivot])
			lu.left[i][k], work[pivot] = factor, 0
			p.addMultiple(work, factor, shape.upper[pivot], lu.right[pivot])
			m.Spend(1 + len(shape.upper[pivot])/4)
		}
		for k, j := range shape.upper[i] {
			lu.right[i][k], work[j] = work[j], 0
		}
		pivot := p.add(p.reduce(diagonal[i]), uint64(p)-work[i])
		if pivot == 0 {
			return nil
		}
		lu.inverse[i], work[i] = p.invert(pivot), 0
	}
	return lu
}

// addMultiple adds factor times a sparse row to work, by Shoup's multiplication: one division serves the row.
func (p prime) addMultiple(work []uint64, factor uint64, columns []int32, row []uint64) {
	ratio, _ := bits.Div64(factor, 0, uint64(p))
	for k, j := range columns {
		quotient, _ := bits.Mul64(ratio, row[k])
		product := factor*row[k] - quotient*uint64(p)
		work[j] = p.add(work[j], min(product, product-uint64(p)))
	}
}

// solve replaces b by the solution modulo p.
func (lu *modularLU) solve(b []uint64) {
	for _, i := range lu.order {
		if len(lu.lower[i]) > 0 {
			b[i] = lu.p.dot(b[i], lu.lower[i], lu.left[i], b)
		}
	}
	for at := len(lu.order) - 1; at >= 0; at-- {
		i := lu.order[at]
		b[i] = lu.p.mul(lu.p.dot(b[i], lu.upper[i], lu.right[i], b), lu.inverse[i])
	}
}
