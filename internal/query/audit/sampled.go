package audit

// A sample's 95% interval misses one right figure in twenty, and its plays need not show a roll's least or most.
// So a figure is judged against a wider interval, and nothing else about a sampled roll is judged at all.

import (
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/prob/dist"
	"github.com/savant/savant/internal/query/audit/judge"
)

// Three times a 95% interval reaches about six standard errors to each side.
const intervalWidening = 3

// estimate is what a sampled result says of the reading's statistic.
func (r *reading) estimate(result eval.Result, outcomes []value.Value) eval.Result {
	if result.Dist != nil {
		isAverage := r.statistic == judge.Average || r.assumesAverage
		if !isAverage || !result.Dist.IsNumeric() || result.Samples < 2 {
			return eval.Result{Value: value.Unknown("a sample settles only a mean(…) or a prob(…)")}
		}
		mean := dist.Sample{Dist: result.Dist, Size: result.Samples, Range: result.Range}.EstimateMean()
		result = eval.Result{Value: value.Number(mean)}
	}
	x, isNumber := result.Value.Num()
	if isNumber && !x.IsExact() {
		errors := x.Sub(x.Guess()).Mul(num.Int(intervalWidening))
		result = eval.Result{Value: value.Number(x.Guess().Add(errors))}
	}
	return r.statistic.Of(result, outcomes)
}
