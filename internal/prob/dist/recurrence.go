package dist

// The weights of n copies of a die are the coefficients of P = fⁿ, where f has
// the die's weights. P satisfies A·P′ = B·P with A = f and B = n·f′, which
// gives each coefficient from the few before it (J. C. P. Miller's recurrence):
//
//	k·A₀·Pₖ = Σⱼ (Bⱼ₋₁ + j·Aⱼ − k·Aⱼ)·Pₖ₋ⱼ
//
// That has a term for each face. A die with long runs of equal weights does
// better through its differences g = (1−x)·f: then A = (1−x)·g and
// B = n·((1−x)·g′ + g), and a uniform die of any width has three terms.

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/savant/savant/internal/base/budget"
)

type recurrence struct {
	die       *Dist
	copies    int64
	terms     []term // by ascending lag
	symmetric bool   // the die reads the same from either end, and so does the sum
}

// A term contributes (constant − k × slope) × the coefficient lag before the k-th.
type term struct {
	lag             int
	constant, slope *big.Int
}

// A monomial is one term of a polynomial.
type monomial struct {
	degree      int
	coefficient *big.Int
}

func newRecurrence(d *Dist, n int64) *recurrence {
	r := &recurrence{die: d, copies: n, symmetric: d.isSymmetric()}
	// add counts a towards Aⱼ and n × b × a towards Bⱼ₋₁, for j = lag.
	add := func(lag int, a *big.Int, b int) {
		if lag == 0 {
			return
		}
		if len(r.terms) == 0 || r.terms[len(r.terms)-1].lag != lag {
			r.terms = append(r.terms, term{lag, new(big.Int), new(big.Int)})
		}
		t := r.terms[len(r.terms)-1]
		factor := big.NewInt(n*int64(b) + int64(lag))
		t.constant.Add(t.constant, factor.Mul(factor, a))
		t.slope.Add(t.slope, a)
	}
	if changes := d.differences(); 2*len(changes) < d.n+1 {
		for _, g := range changes {
			add(g.degree, g.coefficient, g.degree)
			add(g.degree+1, new(big.Int).Neg(g.coefficient), g.degree-1)
		}
		return r
	}
	for i := range d.n {
		add(int(d.offset(i)), d.Weight(i).Big(), int(d.offset(i)))
	}
	return r
}

// differences returns the terms of (1−x)·f.
func (d *Dist) differences() []monomial {
	if d.isRange() {
		return []monomial{{0, big.NewInt(1)}, {d.n, big.NewInt(-1)}}
	}
	var changes []monomial
	var before Weight
	change := func(degree int64, w Weight) {
		if w.Cmp(before) != 0 {
			changes = append(changes, monomial{int(degree), new(big.Int).Sub(w.Big(), before.Big())})
		}
		before = w
	}
	for i := range d.n {
		change(d.offset(i), d.Weight(i))
		if i == d.n-1 || d.offset(i+1) > d.offset(i)+1 {
			change(d.offset(i)+1, Weight{})
		}
	}
	return changes
}

func (d *Dist) isSymmetric() bool {
	for i, j := 0, d.n-1; i <= j && !d.isRange(); i, j = i+1, j-1 {
		if d.offset(i)+d.offset(j) != d.offset(d.n-1) || d.Weight(i).Cmp(d.Weight(j)) != 0 {
			return false
		}
	}
	return true
}

// cost estimates finding that many coefficients of up to bitLen bits.
func (r *recurrence) cost(cells int, bitLen float64) float64 {
	each := float64(len(r.terms)+2) * (callCost + productCost(bitLen/bits.UintSize, float64(r.die.total.words())))
	if r.symmetric {
		each /= 2
	}
	return float64(cells) * each
}

// solve returns the sum, which lies on the given cells and has the given total.
func (r *recurrence) solve(m *budget.Meter, cells lattice, total Weight) *Dist {
	sums := row{bigs: make([]big.Int, cells.n), total: total}
	p, wanted := sums.bigs, cells.n
	if r.symmetric {
		wanted = (cells.n + 1) / 2
	}
	lowest := r.die.Weight(0)
	p[0].Set(lowest.Pow(r.copies).Big())
	each := steps(r.cost(1, float64(total.Bits())))
	store := arena{chunk: min(wanted*total.words(), 1<<15)}
	var sum, product, divisor, quotient, rest big.Int
	for k := 1; k < wanted; k++ {
		sum.SetUint64(0)
		for _, t := range r.terms {
			t.constant.Sub(t.constant, t.slope)
			if t.lag <= k {
				sum.Add(&sum, product.Mul(&p[k-t.lag], t.constant))
			}
		}
		divisor.Add(&divisor, lowest.In(&product))
		quotient.QuoRem(&sum, &divisor, &rest)
		p[k].SetBits(store.copy(quotient.Bits()))
		m.Spend(each)
	}
	for k := wanted; k < cells.n; k++ {
		p[k].SetBits(p[cells.n-1-k].Bits())
	}
	return sums.dist(m, cells)
}

// An arena keeps the digits of many numbers in few allocations.
type arena struct {
	chunk int
	free  []big.Word
}

func (a *arena) copy(digits []big.Word) []big.Word {
	if len(a.free) < len(digits) {
		a.free = make([]big.Word, max(a.chunk, len(digits)))
	}
	kept := slices.Clip(a.free[:copy(a.free, digits)])
	a.free = a.free[len(kept):]
	return kept
}
