package pool

import (
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/prob/dist"
)

// Die returns the stock for a pool of n rolls of d.
func Die(m *budget.Meter, d *dist.Dist, n int) Stock {
	d = d.Trimmed(m)
	m.Spend(d.Len())
	order := make([]int, d.Len())
	for i := range order {
		order[i] = d.Len() - 1 - i
	}
	slices.SortFunc(order, func(a, b int) int { return value.Descending(d.Value(a), d.Value(b)) })
	die := Stock{Faces: make([]value.Value, d.Len()), Weights: make([]dist.Weight, d.Len())}
	for i, outcome := range order {
		die.Faces[i], die.Weights[i] = ranked(d.Value(outcome), n), d.Weight(outcome)
	}
	return die
}

// ranked returns what is known of a face once n dice have been sorted. The
// highest of several dice in a tail has another mean than one of them alone,
// but it is within n spreads of that.
func ranked(face value.Value, n int) value.Value {
	x, _ := face.Num()
	if !x.IsTail() || n <= 1 {
		return face
	}
	t := x.Tail()
	t.HasMean = t.HasMean && t.HasSpread
	t.HasSpread, t.HasVariance = t.HasMean, false
	if t.HasMean {
		t.Spread = t.Spread.Mul(num.Int(int64(n)))
		t.Mean = t.Mean.Sub(t.Spread).Hull(t.Mean.Add(t.Spread))
	}
	return value.Number(num.FromTail(t))
}
