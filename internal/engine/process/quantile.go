package process

// A far quantile of a total is found in floats first. Exact numbers then have only
// to confirm it, for which they need not tell the values below it apart.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/prob/dist"
)

// Up to this depth, listing every value exactly costs little.
const shallow = 256

// aroundQuantile returns a distribution that has the same quantile as the one that a question asks
// for, or one that shows that the quantile lies deeper still. It returns nil if it cannot tell.
func (c *Chain) aroundQuantile(q question, share func() value.Value) *dist.Dist {
	if c.isApproximate() {
		return nil
	}
	var x num.Num
	analysis.Ahead(func() { x, _ = share().Num() })
	margin := num.Frac(1, 1e9)
	if !x.IsExact() || x.Cmp(margin) <= 0 || x.Add(margin).Add(c.NeverEnds()).Cmp(num.Int(1)) >= 0 || c.doubt != "" {
		return nil
	}
	rough := c.solve([]question{q}, Endless, true)
	hi, hasHi := c.quantileOf(rough, q, x.Add(margin))
	// The limit on depth is for values that are listed exactly, so at that limit the search in floats goes on.
	for !hasHi && q.Steps >= int64(c.meter.Depth) && q.Steps < int64(c.meter.Outcomes/2) && c.graph.IsSteady(c.meter, q.Counter) {
		q.Steps *= 2
		rough = c.solve([]question{q}, Endless, true)
		hi, hasHi = c.quantileOf(rough, q, x.Add(margin))
	}
	lo, hasLo := c.quantileOf(rough, q, x.Sub(margin))
	switch {
	case !hasLo && !hasHi:
		return rough
	case !hasLo || !hasHi || !lo.IsExact() || !hi.IsExact():
		return nil
	}
	q.Past, q.Lumped = slices.CompactFunc([]num.Num{lo, hi}, isEqual), true
	return c.solve([]question{q}, Endless, false)
}

// quantileOf returns a quantile of one field, and false if that is not bounded.
func (c *Chain) quantileOf(records *dist.Dist, q question, share num.Num) (num.Num, bool) {
	share, _ = share.Div(num.Int(1).Sub(c.NeverEnds()))
	ended := dist.Filter(c.meter, records, func(record value.Value) bool { return record.Kind() == value.KindRecord })
	if ended == nil {
		return num.Num{}, false
	}
	return dist.Map(c.meter, ended, func(record value.Value) value.Value { return record.Items()[q.field] }).Quantile(share)
}
