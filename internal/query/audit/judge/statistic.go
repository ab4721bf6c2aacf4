package judge

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/prob/dist"
)

// Statistic is what a column tells of a random result.
type Statistic int

// The statistics.
const (
	Itself Statistic = iota
	Average
	Least
	Most
	Median
	// The least value of some input for which the result is the outcome that a key names:
	Breakpoint
	// The chances of the outcome that the row names:
	ChanceOf
	ChanceAtLeast
	ChanceAtMost
	ChanceAbove
	ChanceBelow
)

// Describe writes the statistic of an expression as the language does.
func (s Statistic) Describe(expression string) string {
	forms := [...][2]string{
		{}, {"mean(", ")"}, {"least(", ")"}, {"most(", ")"}, {"quantile(", ", 50%)"}, {"where ", " is first the outcome"},
		{"prob(", " == the outcome)"}, {"prob(", " >= the outcome)"}, {"prob(", " <= the outcome)"},
		{"prob(", " > the outcome)"}, {"prob(", " < the outcome)"},
	}
	return forms[s][0] + expression + forms[s][1]
}

// Of works out the statistic. Outcomes are the ones that the row names.
func (s Statistic) Of(result eval.Result, outcomes []value.Value) eval.Result {
	d := result.Dist
	if d == nil && s == Itself && result.Value.Kind() == value.KindNumber {
		return result
	}
	if d == nil {
		d = dist.Point(result.Value)
	}
	x, known := num.Num{}, true
	switch {
	case s == Itself && d.Len() == 1:
		return eval.Result{Value: d.Value(0)}
	case s == Itself && d.Len() <= 3 && (d.Value(0).Kind() == value.KindBool || d.Value(0).Kind() == value.KindMaybe):
		x = d.Prob()
		if h := result.Histogram; h != nil && d.Value(d.Len()-1).IsTrue() {
			x = h.Chance(d.Len()-1, d.Len())
		}
	case s == Itself:
		return result
	case s >= ChanceOf:
		x = s.chance(d, result.Histogram, outcomes)
	case !d.IsNumeric():
		known = false
	case result.Histogram != nil:
		x, known = s.ofHistogram(result.Histogram)
	case s == Average:
		x, known = d.Mean()
	case s == Least:
		x, known = d.Least()
	case s == Most:
		x, known = d.Most()
	default:
		x, known = d.Quantile(num.Frac(1, 2))
	}
	if !known {
		return eval.Result{Value: value.Unknown("it has no proved bound")}
	}
	return eval.Result{Value: value.Number(x)}
}

func (s Statistic) ofHistogram(h *eval.Histogram) (x num.Num, known bool) {
	switch {
	case s == Average && h.Moments != nil:
		return h.Moments[0], true
	case s == Average, s == Least, s == Most, h.Quantiles == nil:
		return x, false
	}
	return h.Quantiles[slices.Index(eval.QuantilePercents, 50)], true
}

// chance is an interval where a tail may or may not count.
func (s Statistic) chance(d *dist.Dist, h *eval.Histogram, outcomes []value.Value) num.Num {
	holds := [...]num.Order{num.Equal, num.Equal | num.Greater, num.Equal | num.Less, num.Greater, num.Less}[s-ChanceOf]
	var sure, possible dist.Accumulator
	var bounded num.Num
	for i := range d.Len() {
		v := d.Value(i)
		always, sometimes := false, false
		for _, outcome := range outcomes {
			order := num.Less | num.Greater
			x, isNumber := v.Num()
			if y, ok := outcome.Num(); ok && isNumber {
				order = x.Compare(y)
			} else if SameWords(v.String(), outcome.String()) {
				order = num.Equal
			}
			always, sometimes = always || order&^holds == 0, sometimes || order&holds != 0
		}
		if h != nil && always {
			bounded = bounded.Add(h.Chance(i, i+1))
		} else if h != nil && sometimes {
			bounded = bounded.Add(h.Chance(i, i+1).Hull(num.Num{}))
		}
		if always {
			sure.Add(d.Weight(i))
		}
		if sometimes {
			possible.Add(d.Weight(i))
		}
	}
	if h != nil {
		return bounded
	}
	return dist.Bounds(sure.Weight(), d.Total()).Hull(dist.Bounds(possible.Weight(), d.Total()))
}
