package process

// A far quantile of a total is found in floats first. Exact numbers then have only
// to confirm it, for which they need not tell the values below it apart.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/prob/dist"
)

// Up to this depth, listing every value exactly costs little.
const shallow = 256

// aroundQuantile returns a distribution that has the same quantile as the one that a question asks
// for, or one that shows that the quantile lies deeper still. It returns nil if it cannot tell.
func (c *Chain) aroundQuantile(q question, share func() value.Value) *dist.Dist {
	x, ok := numberAhead(share)
	margin := num.Frac(1, 1e9)
	if !ok || !x.IsExact() || x.Cmp(margin) <= 0 || x.Add(margin).Cmp(num.Int(1)) >= 0 {
		return nil
	}
	rough := c.solve([]question{q}, Endless, true)
	values := dist.Map(c.meter, rough, func(record value.Value) value.Value {
		if record.Absorbs() {
			return record
		}
		return record.Items()[q.field]
	})
	if !values.IsNumeric() {
		return nil
	}
	lo, hasLo := values.Quantile(x.Sub(margin))
	hi, hasHi := values.Quantile(x.Add(margin))
	switch {
	case !hasLo && !hasHi:
		return rough
	case !hasLo || !hasHi || !lo.IsExact() || !hi.IsExact():
		return nil
	}
	q.Past, q.Lumped = slices.CompactFunc([]num.Num{lo, hi}, isEqual), true
	return c.solve([]question{q}, Endless, false)
}
