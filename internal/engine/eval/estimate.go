package eval

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
)

// estimate compiles a statistic that is read off a sample, with its confidence interval.
func (c compiler) estimate(e *ir.Expr) scalar {
	m, subject, share := c.m, e.Args[0], c.quantileShare(e)
	take, findRange := c.conditionedSample(subject), c.ranged(subject)
	return func() value.Value {
		q, sample := share(), take()
		// The exact statistic of the sample makes the same checks as the other engines.
		if seen := m.summarise(e, sample.Dist, q); !seen.bounded {
			return seen.value(e)
		}
		if e.Op == ir.OpProb {
			return value.Number(sample.Chance(sample.Prob()))
		}
		if sample.Size < 2 {
			panic(diag.Errorf(e.Span, "one play says nothing about how far off this may be").WithHint("take more samples"))
		}
		sample.Dist, _ = m.checkNumbers(subject, sample.Dist)
		if !sample.IsNumeric() {
			sample.Dist = m.withoutEndlessRuns(e, sample.Dist, q)
		}
		if e.Op != ir.OpQuantile {
			sample.Range = findRange()
			if !sample.Range.IsClosed() && !slices.Contains(m.openEnded, e) {
				m.openEnded = append(m.openEnded, e)
			}
		}
		switch e.Op {
		case ir.OpMean:
			return value.Number(sample.EstimateMean())
		case ir.OpQuantile:
			return value.Number(sample.EstimateQuantile(q))
		case ir.OpVariance:
			return value.Number(sample.EstimateVariance())
		}
		return value.Number(must(sample.EstimateVariance().Max(num.Int(0)).Sqrt(m.prims.Bits)))
	}
}

// isOpenEnded reports whether e uses the estimate of a mean or a variance whose outcomes have no known range.
func (m *Machine) isOpenEnded(e *ir.Expr) (uses bool) {
	if m.openEnded != nil {
		ir.WalkCalls(e, func(node *ir.Expr) { uses = uses || slices.Contains(m.openEnded, node) })
	}
	return uses
}

// conditionedSample compiles e for a sample, without the plays that a `given` rules out.
func (c compiler) conditionedSample(e *ir.Expr) func() dist.Sample {
	m, take := c.m, c.sampled(e)
	return func() dist.Sample {
		plays := take()
		return dist.Sample{Dist: m.conditioned(e, func() *dist.Dist { return plays })(), Size: m.kept(plays)}
	}
}

// kept returns how many of a sample's plays no `given` has ruled out.
func (m *Machine) kept(plays *dist.Dist) int64 {
	for i := range plays.Len() {
		if plays.Value(i).Opaque() == (rejected{}) {
			return m.options.Samples - int64(math.Round(plays.Probability(i).Float64()*float64(m.options.Samples)))
		}
	}
	return m.options.Samples
}
