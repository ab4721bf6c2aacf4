package dist

import (
	"cmp"
	"sort"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
)

// Compare returns whether the order of independent a and b is among those in
// holds. Where intervals or tails leave that open, the outcome is value.Maybe.
func Compare(m *budget.Meter, a, b *Dist, holds num.Order) *Dist {
	a, b = alike(a, b)
	x, y := a.split(m), b.split(m)
	var no, yes, maybe Accumulator
	if x.exact != nil && y.exact != nil {
		orders := [...]num.Order{num.Less, num.Equal, num.Greater}
		for i, w := range weighOrders(m, x.exact, y.exact) {
			if holds&orders[i] != 0 {
				yes.Add(w)
			} else {
				no.Add(w)
			}
		}
	}
	var reason string
	eachInexactPair(m, x, y, func(p, q inexact) {
		switch isTrue, isDecided := p.number.Compare(q.number).Decide(holds); {
		case isTrue:
			yes.AddMul(p.weight, q.weight)
		case isDecided:
			no.AddMul(p.weight, q.weight)
		default:
			maybe.AddMul(p.weight, q.weight)
			if reason == "" {
				reason = value.TooClose(value.Number(p.number), value.Number(q.number))
			}
		}
	})
	if maybe.peek().IsZero() {
		return boolean(no.peek(), yes.peek(), no.peek().Add(yes.peek()))
	}
	mixer := BorrowMixer(m)
	mixer.AddValue(no.peek(), value.Bool(false))
	mixer.AddValue(yes.peek(), value.Bool(true))
	mixer.AddValue(maybe.peek(), value.Maybe(reason))
	return mixer.Finish()
}

// eachInexactPair visits the pairs of outcomes of which at least one is inexact.
func eachInexactPair(m *budget.Meter, x, y split, visit func(p, q inexact)) {
	pair := func(p, q inexact) {
		m.Spend(steps(numberCost) + productSteps(p.weight, q.weight))
		visit(p, q)
	}
	for _, p := range x.inexact {
		for j := 0; y.exact != nil && j < y.exact.n; j++ {
			pair(p, inexact{y.exact.Weight(j), y.exact.number(j)})
		}
		for _, q := range y.inexact {
			pair(p, q)
		}
	}
	for _, q := range y.inexact {
		for i := 0; x.exact != nil && i < x.exact.n; i++ {
			pair(inexact{x.exact.Weight(i), x.exact.number(i)}, q)
		}
	}
}

// A merge walks the exact outcomes of two distributions in ascending order.
type merge struct {
	a, b   *Dist
	x, y   lattice
	byKeys bool
}

func newMerge(a, b *Dist) merge {
	x, y, ok := aligned(a, b)
	return merge{a, b, x, y, ok}
}

// compare orders outcome i of a and outcome j of b. One that is past the end comes last.
func (g *merge) compare(i, j int) int {
	switch {
	case i == g.a.n:
		return 1
	case j == g.b.n:
		return -1
	case g.byKeys:
		return cmp.Compare(g.x.key(i), g.y.key(j))
	}
	return g.a.number(i).Cmp(g.b.number(j))
}

// weighOrders returns the weights of a < b, a = b and a > b, for exact outcomes.
func weighOrders(m *budget.Meter, a, b *Dist) [3]Weight {
	if a.n < b.n {
		w := weighOrders(m, b, a)
		return [3]Weight{w[2], w[1], w[0]}
	}
	g := newMerge(a, b)
	if b.n == 1 {
		lo := sort.Search(a.n, func(i int) bool { return g.compare(i, 0) >= 0 })
		hi := lo
		if g.compare(lo, 0) == 0 {
			hi++
		}
		below, above := a.sides(m, lo, hi)
		return [3]Weight{below.Mul(b.total), a.sum(lo, hi).Mul(b.total), above.Mul(b.total)}
	}
	if g.byKeys && a.total.isWord() && b.total.isWord() && a.total.Bits()+b.total.Bits() <= 64 {
		m.Spend(a.n)
		return g.weighWords()
	}

	var less, equal, greater, passedA, passedB Accumulator
	each, float := productSteps(a.total, b.total), a.isFloat()
	for i, j := 0, 0; i < a.n || j < b.n; {
		m.Spend(each)
		order := g.compare(i, j)
		if order == 0 {
			equal.AddMul(a.Weight(i), b.Weight(j))
		}
		if order >= 0 {
			less.AddMul(b.Weight(j), passedA.peek())
		}
		if order <= 0 {
			if float { // exact weights get this by subtraction
				greater.AddMul(a.Weight(i), passedB.peek())
			}
			passedA.Add(a.Weight(i))
			i++
		}
		if order >= 0 {
			passedB.Add(b.Weight(j))
			j++
		}
	}
	if !float {
		greater.Add(a.total.Mul(b.total).Sub(less.peek()).Sub(equal.peek()))
	}
	return [3]Weight{less.peek(), equal.peek(), greater.peek()}
}

// weighWords is weighOrders for keys whose weights multiply within a word.
func (g *merge) weighWords() [3]Weight {
	var less, equal, passed uint64
	i := 0
	for j := range g.y.n {
		key, w := g.y.key(j), g.b.Weight(j).word
		for ; i < g.x.n && g.x.key(i) < key; i++ {
			passed += g.a.Weight(i).word
		}
		less += passed * w
		if i < g.x.n && g.x.key(i) == key {
			equal += g.a.Weight(i).word * w
		}
	}
	return [3]Weight{W(less), W(equal), W(g.a.total.word*g.b.total.word - less - equal)}
}

// sides returns the weight of the outcomes before index lo, and of those from index hi on.
// A long distribution that is asked twice keeps its running sums.
func (d *Dist) sides(m *budget.Meter, lo, hi int) (below, above Weight) {
	const short = 16
	if d.weights == nil || d.n <= short {
		return d.sum(0, lo), d.sum(hi, d.n)
	}
	if d.memo == nil {
		d.cache()
		m.Spend(d.n * (1 + d.total.words()/8))
		return d.sum(0, lo), d.sum(hi, d.n)
	}
	if d.memo.below == nil {
		d.memo.below = d.runningSums(m, 0, 1)
	}
	if !d.isFloat() {
		return d.memo.below[lo], d.total.Sub(d.memo.below[hi])
	}
	if d.memo.above == nil { // subtraction would lose a small upper tail
		d.memo.above = d.runningSums(m, d.n-1, -1)
	}
	return d.memo.below[lo], d.memo.above[d.n-hi]
}

// runningSums returns the sums of the first 0, 1, 2… weights, going from index start in the given direction.
func (d *Dist) runningSums(m *budget.Meter, start, direction int) []Weight {
	sums := make([]Weight, d.n+1)
	for i := range d.n {
		m.Spend(1 + d.total.words()/4)
		sums[i+1] = sums[i].Add(d.Weight(start + i*direction))
	}
	return sums
}

// Max returns the greater of independent a and b.
func Max(m *budget.Meter, a, b *Dist) *Dist { return extreme(m, a, b, true) }

// Min returns the lesser of independent a and b.
func Min(m *budget.Meter, a, b *Dist) *Dist { return extreme(m, a, b, false) }

func extreme(m *budget.Meter, a, b *Dist, greatest bool) *Dist {
	a, b = alike(a, b)
	x, y := a.split(m), b.split(m)
	mixer := BorrowMixer(m)
	if x.exact != nil && y.exact != nil {
		addExtremes(mixer, x.exact, y.exact, greatest)
	}
	choose := num.Num.Min
	if greatest {
		choose = num.Num.Max
	}
	eachInexactPair(m, x, y, func(p, q inexact) {
		mixer.AddValue(p.weight.Mul(q.weight), value.Number(choose(p.number, q.number)))
	})
	return mixer.Finish()
}

// addExtremes walks exact outcomes from the losing end: each wins against all of the other side that were passed.
func addExtremes(mixer *Mixer, a, b *Dist, greatest bool) {
	g := newMerge(a, b)
	var passedA, passedB Accumulator
	each := productSteps(a.total, b.total)
	for doneA, doneB := 0, 0; doneA < a.n || doneB < b.n; {
		mixer.meter.Spend(each)
		i, j := doneA, doneB
		if !greatest {
			i, j = a.n-1-doneA, b.n-1-doneB
		}
		if doneB == b.n || doneA < a.n && (g.compare(i, j) < 0) == greatest {
			mixer.AddValue(a.Weight(i).Mul(passedB.Weight()), value.Number(a.number(i)))
			passedA.Add(a.Weight(i))
			doneA++
		} else {
			mixer.AddValue(b.Weight(j).Mul(passedA.Weight()), value.Number(b.number(j)))
			passedB.Add(b.Weight(j))
			doneB++
		}
	}
}
