package pool

import (
	"slices"

	"github.com/savant/savant/internal/base/budget"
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
		die.Faces[i], die.Weights[i] = value.Ranked(d.Value(outcome), n), d.Weight(outcome)
	}
	return die
}
