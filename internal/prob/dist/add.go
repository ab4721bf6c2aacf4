package dist

import (
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
)

// Neg returns the negation of a.
func Neg(m *budget.Meter, a *Dist) *Dist {
	if a.values != nil {
		return Map(m, a, func(v value.Value) value.Value {
			x, _ := v.Num()
			return value.Number(x.Neg())
		})
	}
	out := &Dist{lattice: a.mirrored(), weights: slices.Clone(a.weights), total: a.total}
	slices.Reverse(out.weights)
	m.Spend(1 + len(out.weights)/4)
	return out
}

// Add returns the sum of independent a and b.
func Add(m *budget.Meter, a, b *Dist) *Dist {
	a, b = alike(a, b)
	x, y := a.split(m), b.split(m)
	if len(x.inexact)+len(y.inexact) == 0 {
		return addExact(m, x.exact, y.exact)
	}
	mixer := BorrowMixer(m)
	if x.exact != nil && y.exact != nil {
		mixer.Add(x.exact.total.Mul(y.exact.total), addExact(m, x.exact, y.exact))
	}
	add := func(p, q inexact) {
		mixer.AddValue(p.weight.Mul(q.weight), value.Number(p.number.Add(q.number)))
	}
	// Every sum with an open tail ends up in one tail, so the exact outcomes can meet it as one.
	closedX, openX := x.byEnds()
	closedY, openY := y.byEnds()
	eachInexactPair(m, closedX, closedY, add)
	eachInexactPair(m, openX, y.lumped(m, len(openX.inexact) > 0), add)
	eachInexactPair(m, closedX.lumped(m, len(openY.inexact) > 0), openY, add)
	return mixer.Finish()
}

// byEnds separates the outcomes that are bounded from those with an open end.
func (s split) byEnds() (closed, open split) {
	closed.exact = s.exact
	for _, o := range s.inexact {
		if t := o.number.Tail(); t.HasLo && t.HasHi {
			closed.inexact = append(closed.inexact, o)
		} else {
			open.inexact = append(open.inexact, o)
		}
	}
	return closed, open
}

// lumped returns s with its exact outcomes as one, if that is needed.
func (s split) lumped(m *budget.Meter, needed bool) split {
	if !needed || s.exact == nil || s.exact.n == 1 {
		return s
	}
	whole := inexact{s.exact.total, num.FromTail(s.exact.Summary(m))}
	return split{inexact: append([]inexact{whole}, s.inexact...)}
}

// addExact returns the sum of two distributions of exact numbers, in one engine.
func addExact(m *budget.Meter, a, b *Dist) *Dist {
	a, b = alike(a, b)
	if a.n < b.n {
		a, b = b, a
	}
	x, y, ok := alignedForSum(a, b)
	switch {
	case !ok:
		return addPairwise(m, a, b)
	case b.n == 1:
		x.first += y.first
		return a.on(x)
	}
	needTable(m, float64(a.n+b.n-1), float64(a.total.Bits()+b.total.Bits()-1))
	c := newConvolution(a, b, x, y)
	method, cost := c.cheapest(m)
	m.NeedTime(cost)
	return c.run(m, method)
}

// alignedForSum is aligned, provided that the sums of the keys stay in range.
func alignedForSum(a, b *Dist) (x, y lattice, ok bool) {
	x, y, ok = aligned(a, b)
	return x, y, ok && inRange(x.first+y.first) && inRange(x.last()+y.last())
}

// addCost estimates the time of Add.
func addCost(m *budget.Meter, a, b *Dist) float64 {
	pairs := float64(a.n) * float64(b.n)
	cost := setupCost + pairs*numberCost
	a, b = a.split(m).exact, b.split(m).exact
	if a == nil || b == nil || min(a.n, b.n) == 1 {
		return cost
	}
	if x, y, ok := alignedForSum(a, b); ok {
		c := newConvolution(a, b, x, y)
		_, exact := c.cheapest(m)
		inexactPairs := pairs - float64(a.n)*float64(b.n)
		return setupCost + exact + inexactPairs*numberCost
	}
	return cost
}

// addPairwise adds every exact outcome of a to every one of b.
func addPairwise(m *budget.Meter, a, b *Dist) *Dist {
	m.NeedTime(float64(a.n) * float64(b.n) * numberCost)
	mixer := BorrowMixer(m)
	for i := range a.n {
		x, w := a.number(i), a.Weight(i)
		for j := range b.n {
			m.Spend(productSteps(w, b.total))
			sum := x.Add(b.number(j))
			m.NeedBits(float64(sum.Bits()))
			mixer.AddValue(w.Mul(b.Weight(j)), value.Number(sum))
		}
	}
	return mixer.Finish()
}
