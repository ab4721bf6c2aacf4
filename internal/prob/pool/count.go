package pool

// Counting the ways in which dice and cards can fall.

import (
	"math"
	"math/big"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/prob/dist"
)

func logChoose(n, k int) float64 {
	logFactorial := func(n int) float64 {
		log, _ := math.Lgamma(float64(n) + 1)
		return log
	}
	return logFactorial(n) - logFactorial(k) - logFactorial(n-k)
}

// binomials holds the rows of Pascal's triangle as far as they have been asked for.
type binomials struct {
	rows [][]dist.Weight
	room [4]big.Int
}

func (b *binomials) choose(m *budget.Meter, n, k int) dist.Weight {
	k = min(k, n-k)
	if n < len(b.rows) && k < len(b.rows[n]) {
		return b.rows[n][k]
	}
	for len(b.rows) <= n {
		b.rows = append(b.rows, nil)
	}
	row := b.rows[n]
	if row == nil {
		row = []dist.Weight{dist.W(1)}
	}
	for i := len(row); i <= k; i++ {
		row = append(row, row[i-1].Mul(dist.W(uint64(n-i+1))).Quo(dist.W(uint64(i))))
		m.Spend(5 + row[i].Bits()/64)
		m.NeedBytes(float64(i) * float64(row[i].Bits()) / 8)
	}
	b.rows[n] = row
	return row[k]
}

// fewer weighs the rolls of n dice in which fewer than k fall one way, by Horner's rule.
func (b *binomials) fewer(m *budget.Meter, n, k int, one, other *powers) dist.Weight {
	if k == 0 {
		return dist.W(0)
	}
	sum, product, x, y := b.room[0].SetUint64(0), &b.room[1], &b.room[2], &b.room[3]
	for j := range k {
		product.Mul(sum, other.base.In(x))
		if term, power := b.choose(m, n, j).In(x), one.at(j); power == dist.W(1) {
			sum.Add(product, term)
		} else {
			sum.Add(product, sum.Mul(term, power.In(y)))
		}
		m.Spend(5 + len(sum.Bits()))
	}
	return dist.WeightOf(new(big.Int).Mul(sum, other.at(n-k+1).In(x)))
}

// powers remembers the powers of a number.
type powers struct {
	base  dist.Weight
	known map[int]dist.Weight
}

func powersOf(base dist.Weight) *powers { return &powers{base: base} }

func (p *powers) at(n int) dist.Weight {
	switch {
	case n == 0 || p.base == dist.W(1):
		return dist.W(1)
	case p.base.IsZero():
		return p.base
	case p.known == nil:
		p.known = map[int]dist.Weight{}
	}
	power, ok := p.known[n]
	if ok {
		return power
	}
	if below, ok := p.known[n-1]; ok {
		power = below.Mul(p.base)
	} else {
		power = p.base.Pow(int64(n))
	}
	p.known[n] = power
	return power
}

// chance takes a logarithm that is made of those of factorials up to n, each within two units of its last place.
func chance(log float64, n int, roundings int64) dist.Weight {
	const perFactorial = 24
	size, _ := math.Lgamma(float64(n) + 1)
	return dist.FloatWeight(math.Exp(log), roundings+dist.Roundings(perFactorial*size+4*min(1-log, 1000)))
}

// binomialChance takes the chances that a die shows a face, or a lower one, and how many roundings they have.
func binomialChance(kind way, shows, lower float64, roundings int64) dist.Weight {
	if lower == 0 {
		return dist.FloatWeight(1, 0)
	}
	roundings = dist.Roundings(float64(kind.left) * float64(roundings+2))
	last, total := kind.k, dist.FloatWeight(0, 0)
	if kind.orMore {
		last = kind.left
	}
	logShows, logLower := math.Log(shows), math.Log(lower)
	for k := kind.k; k <= last; k++ {
		term := chance(logChoose(kind.left, k)+float64(k)*logShows+float64(kind.left-k)*logLower, kind.left, roundings)
		total = total.Add(term)
		if float64(k) > shows*float64(kind.left) && term.Float64() <= 1e-20*total.Float64() {
			break // past the mode, the terms only fall
		}
	}
	return total
}
