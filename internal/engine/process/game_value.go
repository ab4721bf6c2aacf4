package process

// What follows from the value of a game.
//
// Where the value is known only within bounds, the plans are proved to secure those bounds, and nothing
// more. But many questions are the objective in other words: the chance that the rival wins, or the gap in
// score as a share of 100. Each is a + b times the objective at every end and on every total, and that is checked.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/game"
)

// valueOfGame returns the mean of the objective under both plans.
func (c *Chain) valueOfGame() num.Num {
	x := c.solution.Value()
	if c.goals[0].minimize {
		x = x.Neg()
	}
	if c.solution.Patient != game.Neither && !x.IsExact() {
		x = x.Max(num.Int(0)).Min(num.Int(1))
	}
	return x
}

// affineFit is a straight line that is fitted to points, in exact numbers.
type affineFit struct {
	x0, y0, slope      num.Num
	hasPoint, hasSlope bool
}

// through reports whether the line can pass through one more point.
func (l *affineFit) through(x num.Num, at value.Value) bool {
	y, isNumber := at.Num()
	if !l.hasPoint {
		l.x0, l.y0, l.hasPoint = x, y, true
	}
	return isNumber && l.rises(x.Sub(l.x0), y.Sub(l.y0))
}

// rises reports whether the line can rise by dy over dx.
func (l *affineFit) rises(dx, dy num.Num) bool {
	if !dx.IsExact() || !dy.IsExact() {
		return false
	}
	if !l.hasSlope && !dx.IsZero() {
		l.slope, _ = dy.Div(dx)
		l.hasSlope = true
	}
	return l.slope.Mul(dx).Cmp(dy) == 0
}

// MeanByValue returns the mean of a function of a game's fields, if that follows from the game's value. The use says how it reads them.
func (c *Chain) MeanByValue(u *Use, measure func(fields []value.Value) value.Value) (mean value.Value, follows bool) {
	if c.solution == nil || c.Rounded || c.Vague || c.nests || !c.tellsApart(u) {
		return mean, false
	}
	var fitted affineFit
	fields := make([]value.Value, len(u.demands))
	for range c.loadEnds {
		c.meter.Spend(20)
		for i := range fields {
			fields[i] = *c.field(i).slot
		}
		atEnd := measure(fields)
		if !fitted.through(c.meanAtEnd(c.goals[0]), atEnd) || !c.fitsTotals(&fitted, u, fields, atEnd, measure) {
			return mean, false
		}
	}
	if c.graph.HasTrap(c.meter) {
		fields = slices.Repeat([]value.Value{value.Never()}, len(fields))
		fields[len(fields)-1] = value.Infinity(1)
		if !c.isApproximate() || !fitted.through(num.Int(0), measure(fields)) {
			return mean, false
		}
	}
	return value.Number(c.valueOfGame().Sub(fitted.x0).Mul(fitted.slope).Add(fitted.y0)), fitted.hasPoint
}

// fitsTotals reports whether a measure gains from each total in step with the objective, at one end.
func (c *Chain) fitsTotals(fitted *affineFit, u *Use, fields []value.Value, atEnd value.Value, measure func([]value.Value) value.Value) bool {
	before, _ := atEnd.Num()
	for i, held := range fields {
		v := c.field(i)
		if !c.isCounted(v) {
			continue // the ends hold it
		}
		rate, after := c.solution.Objective.Rates[v.counter], before
		if c.goals[0].minimize {
			rate = rate.Neg()
		}
		if u.demands[i].Needs == ir.ReadsMean {
			x, _ := held.Num()
			fields[i] = value.Number(x.Add(num.Int(1)))
			after, _ = measure(fields).Num()
			fields[i] = held
		}
		if !fitted.rises(rate, after.Sub(before)) {
			return false
		}
	}
	return true
}

// tellsApart reports whether the ends hold all that a use reads, apart from the means of totals.
func (c *Chain) tellsApart(u *Use) bool {
	for i, demand := range u.demands {
		v := c.field(i)
		switch {
		case !demand.IsRead(), !c.isCounted(v), demand.Needs == ir.ReadsMean && demand.Tests == nil:
		case demand.Needs != 0, v.saturation < 0, !slices.Contains(c.end.key, v):
			return false
		default:
			tested, kept := u.tests[i].Partition(), c.saturations[v.saturation].sides
			if !kept[0].isWithin(tested.High) || !kept[1].isWithin(tested.Low) {
				return false
			}
		}
	}
	return true
}

// isWithin reports whether the values that share a representative are all alike to some other tests.
func (s side) isWithin(tested analysis.Side) bool {
	return s.Distinct || tested.IsConstant() && (!tested.HasFrom || s.HasFrom && tested.Holds(s.least))
}
