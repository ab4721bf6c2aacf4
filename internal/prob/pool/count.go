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
	rows    [][]dist.Weight
	room    [4]big.Int
	product product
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
		row = append(make([]dist.Weight, 0, min(n/2+1, 64)), dist.W(1))
	}
	for i := len(row); i <= k; i++ {
		multiple := b.product.of(row[i-1], dist.W(uint64(n-i+1)), dist.W(1))
		row = append(row, multiple.Quo(dist.W(uint64(i)))) // a new number, or with i = 1 a small one
		m.Spend(5 + row[i].Bits()/64)
		m.NeedBytes(float64(i) * float64(row[i].Bits()) / 8)
	}
	b.rows[n] = row
	return row[k]
}

// fewer weighs the rolls of n dice in which fewer than k fall one way, by Horner's rule. The next call overwrites its result.
func (b *binomials) fewer(m *budget.Meter, n, k int, one, other *powers) *big.Int {
	sum, product, x, y := b.room[0].SetUint64(0), &b.room[1], &b.room[2], &b.room[3]
	if k == 0 {
		return sum
	}
	for j := range k {
		product.Mul(sum, other.base.In(x))
		if term, power := b.choose(m, n, j).In(x), one.at(j); power == dist.W(1) {
			sum.Add(product, term)
		} else {
			sum.Add(product, sum.Mul(term, power.In(y)))
		}
		m.Spend(5 + len(sum.Bits()))
	}
	return product.Mul(sum, other.at(n-k+1).In(x))
}

// product is the room to multiply weights without allocating.
type product struct{ result, partial, factor big.Int }

// of returns a × b × c, which is good until the next call.
func (p *product) of(a, b, c dist.Weight) dist.Weight {
	if b == dist.W(1) && c == dist.W(1) || a.Bits()+b.Bits()+c.Bits() <= 64 {
		return a.Mul(b).Mul(c)
	}
	p.partial.Mul(a.In(&p.result), b.In(&p.factor))
	return dist.WeightOf(p.result.Mul(&p.partial, c.In(&p.factor)))
}

// powers remembers the powers of a number. They come in runs: the first is found by squaring,
// and the others from it. A new base takes over the room of the last.
type powers struct {
	base dist.Weight
	runs map[int]*powerRun // by exponent / powersInRun
	room big.Int
}

const powersInRun = 16

type powerRun struct {
	known  int
	powers [powersInRun]big.Int
}

func (p *powers) setBase(base dist.Weight) {
	if base == p.base {
		return
	}
	p.base = base
	for _, run := range p.runs {
		run.known = 0
	}
}

// at returns a power, which is good until the base changes.
func (p *powers) at(n int) dist.Weight {
	switch {
	case n == 0 || p.base == dist.W(1):
		return dist.W(1)
	case p.base.IsZero():
		return p.base
	case p.runs == nil:
		p.runs = map[int]*powerRun{}
	}
	run, place := p.runs[n/powersInRun], n%powersInRun
	if run == nil {
		run = new(powerRun)
		p.runs[n/powersInRun] = run
	}
	if run.known == 0 {
		run.powers[0].Set(p.base.Pow(int64(n - place)).In(&p.room))
		run.known = 1
	}
	for ; run.known <= place; run.known++ {
		run.powers[run.known].Mul(&run.powers[run.known-1], p.base.In(&p.room))
	}
	return dist.WeightOf(&run.powers[place])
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
