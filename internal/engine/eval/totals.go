package eval

// The distribution of a total, at any size. It gets the same exact trial as a chance or a mean (sizes.go).

import (
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// orBounded returns the exact answer if it is quick and isGood, or else the bounded one, or else what otherwise gives.
func orBounded[T any](m *Machine, exact, otherwise func() T, isGood func(T) bool, bounded func() (T, bool)) func() T {
	return func() (answer T) {
		if !m.mayBound {
			return exact()
		}
		ok := false
		// A mistake is for the exact engine to report, once the bounds have not shown that it was only out of its depth.
		_ = try(func() { ok = m.fitsTrial(func() { answer = exact() }) && isGood(answer) })
		if ok {
			return answer
		}
		_ = try(func() { answer, ok = bounded() })
		if !ok {
			return otherwise()
		}
		m.hasBounded = true
		return answer
	}
}

// boundedStatistic compiles a statistic of a process for its bounds. It returns nil for one that is not about the values of a sum.
func (c compiler) boundedStatistic(e *ir.Expr, run *onlyRun) func() (num.Num, bool) {
	if e.Op == ir.OpProb {
		return c.chanceOfSum(run)
	}
	q := run.valueQuestion(e.Op == ir.OpQuantile)
	if q == nil {
		return nil
	}
	solver, share := compiledLate(func() func() *sumSolver { return c.sumSolver(q) }), c.quantileShare(e)
	if e.Op == ir.OpQuantile {
		return func() (num.Num, bool) { return solver().quantile(share()) }
	}
	return func() (num.Num, bool) {
		variance, ok := solver().variance()
		return c.m.spreadFrom(e, variance), ok
	}
}

// statisticAtAnySize returns a statistic's exact code, with bounds to fall back on if it is about one run of a process.
func (c compiler) statisticAtAnySize(e *ir.Expr, exact scalar) scalar {
	m, otherwise := c.m, c.atAnySize(e, exact)
	if e.Op == ir.OpMean || e.Op == ir.OpLeast || e.Op == ir.OpMost || c.mode != exactly {
		return otherwise
	}
	run := findRun(e.Args[0])
	if run == nil {
		return otherwise
	}
	bound := c.boundedStatistic(e, run)
	if bound == nil {
		return otherwise
	}
	const enoughDigits = 10
	isGood := func(v value.Value) bool { return hasDigits(v, enoughDigits) }
	return orBounded(m, exact, otherwise, isGood, func() (value.Value, bool) {
		x, ok := bound()
		// Where runs are so long that floats lose a few digits, fractions would take far too long to be worth them.
		const mostLost = 3
		if printed := m.options.Printed; printed > 0 && e.Op != ir.OpQuantile && hasDigits(value.Number(x), printed-mostLost) {
			m.isOutOfReach = true
		}
		return value.Number(x), ok
	})
}

// distributionAtAnySize does the same for a query that is random.
func (c compiler) distributionAtAnySize(e *ir.Expr, exact func() Result) func() Result {
	m, run := c.m, findRun(e)
	if run == nil || c.mode != exactly {
		return exact
	}
	q := run.valueQuestion(false)
	if q == nil {
		return exact
	}
	solver := compiledLate(func() func() *sumSolver { return c.sumSolver(q) })
	isGood := func(r Result) bool { return undecidedChance(r.Dist) <= tailChance }
	return orBounded(m, exact, exact, isGood, func() (Result, bool) {
		result, ok := solver().histogram()
		const unprinted = 4 // a table shows fewer digits than a figure does
		if printed := m.options.Printed; ok && printed > 0 && hasDigits(value.Number(result.Histogram.Chance(0, (result.Dist.Len()+1)/2)), printed-unprinted) {
			m.isOutOfReach = true
		}
		return result, ok
	})
}
