package eval

import (
	"math"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/prim"
)

func (c compiler) statistic(e *ir.Expr) scalar {
	// No number of samples shows that an outcome is the least or the greatest.
	if c.mode == estimating && e.Args[0].Random && !e.Is(ir.OpLeast, ir.OpMost) {
		return c.estimate(e)
	}
	return c.statisticAtAnySize(e, c.exactStatistic(e))
}

func (c compiler) exactStatistic(e *ir.Expr) scalar {
	m, subject, share := c.m, e.Args[0], c.quantileShare(e)
	// The roll may never be needed, and compiling it twice over would double with each statistic inside another.
	roll := compiledLate(func() rolling { return m.conditioned(subject, c.in(exactly).rolledOperand(e, 0)) })
	attempt := func(q num.Num) summary { return m.summarise(e, roll(), q) }
	if e.Is(ir.OpMean, ir.OpVariance, ir.OpStdDev) {
		attempt = c.in(exactly).momentStatistic(e, roll)
	}
	if subject.Needs&ir.NeedsDepth == 0 {
		return func() value.Value { return attempt(share()).value(e) }
	}
	return func() value.Value {
		var s summary
		q := share()
		m.deepen(m.tolerance(), math.MaxInt64, func() float64 {
			s = attempt(q)
			return s.doubt()
		})
		return s.value(e)
	}
}

// momentStatistic compiles `mean`, `variance` or `stddev`, given the plain way to its distribution.
func (c compiler) momentStatistic(e *ir.Expr, roll rolling) func(num.Num) summary {
	m, subject, free := c.m, e.Args[0], c.layout(e.Args[0].Free)
	measure := func() moments { return moments{} }
	if withVariance := e.Op != ir.OpMean; hasParts(subject, withVariance) {
		measure = measurer{c, withVariance}.operand(e, 0)
	}
	return func(num.Num) summary {
		if free.holdsTail() {
			return m.summariseInTail(e, roll())
		}
		switch x := measure(); {
		case !x.known:
			return m.summarise(e, roll(), num.Num{})
		case e.Op == ir.OpMean:
			return summary{number: m.withoutNoise(x.mean), bounded: true}
		default:
			return summary{number: m.spreadFrom(e, x.variance), bounded: true}
		}
	}
}

func (c compiler) quantileShare(e *ir.Expr) func() num.Num {
	if e.Op != ir.OpQuantile {
		return func() num.Num { return num.Num{} }
	}
	share := c.operand(e, 1)
	return func() num.Num {
		q := must(prim.Probability(e.Args[1], share()))
		if !q.IsExact() {
			panic(diag.Errorf(e.Args[1].Span, "a quantile needs an exact share").WithHint("round it"))
		}
		return q
	}
}
