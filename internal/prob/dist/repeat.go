package dist

import (
	"math"
	"math/bits"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
)

// Repeat returns the sum of n independent copies of d, for n of 0 or more.
// With exact weights and a tail, the outcomes that the sum's tail overlaps are merged into it.
func Repeat(m *budget.Meter, d *Dist, n int64) *Dist {
	s := d.split(m)
	switch {
	case n == 0:
		return Point(value.Int(0)).like(d)
	case len(s.inexact) > 0:
		return repeatInexact(m, d, n)
	case s.exact.n == 1:
		return pointAt(s.exact.number(0).Mul(num.Int(n))).like(d)
	}
	d = s.exact.reduced(m)
	if d.values == nil && d.boolean {
		numbers, _ := d.over(wholeNumbers)
		d = d.on(numbers)
	}
	if n == 1 {
		return d
	}
	cells, onLattice := d.multiplied(n)
	if d.isFloat() {
		return repeatFloat(m, d.normalized(), n, cells, onLattice)
	}
	bitLen := float64(n) * d.total.log2()
	needTable(m, float64(n)*float64(d.n-1)+1, bitLen)
	if onLattice && (bitLen >= 64 || d.n == 2) && isDense(float64(cells.n), multisets(n, d.n)) {
		r := newRecurrence(d, n)
		if cost := r.cost(cells.n, bitLen); cost < squaringCost(cells.n, bitLen) {
			needTable(m, float64(cells.n), bitLen)
			m.NeedTime(cost)
			return r.solve(m, cells, d.total.Pow(n))
		}
	}
	return power(m, d, n, Add)
}

// multiplied returns every key that a sum of n copies of d could have, if they fit a lattice.
func (d *Dist) multiplied(n int64) (lattice, bool) {
	if d.values != nil {
		return lattice{}, false
	}
	first, firstFits := scaleKey(d.first, n)
	last, lastFits := scaleKey(d.last(), n)
	if !firstFits || !lastFits {
		return lattice{}, false
	}
	return span(first, last, d.step, d.notation), true
}

// multisets returns about how many ways there are to roll n dice with that many faces, order aside.
func multisets(n int64, faces int) float64 {
	ways, few, many := 1.0, float64(min(n, int64(faces-1))), float64(max(n, int64(faces-1)))
	for i := 1.0; i <= few && ways < maxKey; i++ {
		ways *= (many + i) / i
	}
	return ways
}

// squaringCost estimates reaching a power of that size by Kronecker squarings, of which the last takes most.
func squaringCost(cells int, bitLen float64) float64 {
	half := float64(cells) / 2 * math.Ceil(bitLen/bits.UintSize)
	return 1.4*hugeProductCost(half, half) + float64(cells)*6*callCost + 8*setupCost
}

// power sums n copies of d along the binary digits of n. It doubles by
// squaring, or a copy at a time where that is cheaper, as for wide or sparse dice.
func power(m *budget.Meter, d *Dist, n int64, add func(m *budget.Meter, a, b *Dist) *Dist) *Dist {
	sum := d
	for digit := bits.Len64(uint64(n)) - 2; digit >= 0; digit-- {
		copies, singly := n>>(digit+1), n>>digit&1
		const growth = 1.5 // of the sum, on average, while it doubles
		if copies > 1 && growth*float64(copies)*addCost(m, sum, d) < addCost(m, sum, sum) {
			singly += copies
		} else {
			sum = add(m, sum, sum)
		}
		for range singly {
			sum = add(m, sum, d)
		}
	}
	return sum
}

func repeatFloat(m *budget.Meter, d *Dist, n int64, cells lattice, onLattice bool) *Dist {
	if onLattice && d.n == 2 {
		return binomialStrip(m, n, d.Weight(1), d.Weight(0)).dist(m, cells)
	}
	if !onLattice || d.offsets != nil {
		m.NeedOutcomes(math.Sqrt(float64(n)))
		return power(m, d, n, Add)
	}
	// Within 37 standard deviations of its mean, a bell curve is not negligible.
	outcomes := min(74*math.Sqrt(float64(n)*d.offsetVariance().Float64()), float64(cells.n))
	m.NeedOutcomes(outcomes)
	squaring, sliding := outcomes*outcomes/8, 3*outcomes*float64(n)
	if d.isRange() && sliding < squaring {
		m.NeedTime(sliding)
		return rangePower(m, d.n, n).dist(m, cells)
	}
	m.NeedTime(min(squaring, sliding))
	return power(m, d, n, Add)
}

func repeatInexact(m *budget.Meter, d *Dist, n int64) *Dist {
	if d.isFloat() {
		return power(m, d, n, Add)
	}
	if d.n > 1 {
		m.NeedBits(float64(n))
	}
	return power(m, d, n, addTrimmed)
}

// addTrimmed is Add without the outcomes that the tail overlaps, which are most of a long sum's.
func addTrimmed(m *budget.Meter, a, b *Dist) *Dist { return Add(m, a, b).Trimmed(m) }

// Binomial returns the number of successes in n trials that each have the exact probability p.
func Binomial(m *budget.Meter, n int64, p num.Num, float bool) *Dist {
	trial := Chance(p)
	if float {
		trial = trial.Float()
	}
	return Repeat(m, trial, n)
}
