package eval

// Which methods can bound a statistic or a distribution, in the order that they are tried (sizes.go).

import (
	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// statisticAtAnySize returns a statistic's exact code, with bounds to fall back on if it is about one run of a process.
func (c compiler) statisticAtAnySize(e *ir.Expr, exact scalar) scalar {
	if e.Is(ir.OpLeast, ir.OpMost) || c.mode != exactly {
		return exact
	}
	run := findRun(e.Args[0])
	if run == nil {
		return exact
	}
	return c.byValueOfGame(e, run, atAnySize(c.m, e, exact, append(c.sumMethods(e, run), c.meanMethods(e, run)...)))
}

// sumMethods returns none for a statistic that is not about the values of a sum.
func (c compiler) sumMethods(e *ir.Expr, run *onlyRun) []method[value.Value] {
	solver, statistic := c.statisticOfSum(e, run)
	if solver == nil {
		return nil
	}
	bound := func() (value.Value, verdict) {
		s := solver()
		x, ok := statistic(s)
		if !ok {
			return value.Value{}, verdict{stop: s.stop}
		}
		return value.Number(x), bounded(s.isOutOfReach)
	}
	isGood := func(v value.Value) bool { return hasDigits(v, answerDigits) }
	return []method[value.Value]{{bound, forecastBy(solver), isGood}}
}

func forecastBy(solver func() *sumSolver) func(budget.Limits) bool {
	return func(limits budget.Limits) bool { return solver().outgrows(limits) }
}

// statisticOfSum returns nil unless a statistic is about the values of a sum.
func (c compiler) statisticOfSum(e *ir.Expr, run *onlyRun) (solver func() *sumSolver, statistic func(*sumSolver) (num.Num, bool)) {
	switch e.Op {
	case ir.OpMean:
		return nil, nil
	case ir.OpProb:
		return c.chanceSolver(run), (*sumSolver).chance
	}
	q := run.valueQuestion(e.Op == ir.OpQuantile)
	if q == nil {
		return nil, nil
	}
	solver, share := compiledLate(func() func() *sumSolver { return c.sumSolver(q) }), c.quantileShare(e)
	if e.Op == ir.OpQuantile {
		return solver, func(s *sumSolver) (num.Num, bool) { return s.quantile(share()) }
	}
	return solver, func(s *sumSolver) (num.Num, bool) {
		variance, ok := s.variance()
		return c.m.spreadFrom(e, variance), ok
	}
}

// distributionAtAnySize is statisticAtAnySize for a query that is random.
func (c compiler) distributionAtAnySize(e *ir.Expr, exact func() Result) func() Result {
	run := findRun(e)
	if run == nil || c.mode != exactly {
		return exact
	}
	q := run.valueQuestion(false)
	if q == nil {
		return exact
	}
	solver := compiledLate(func() func() *sumSolver { return c.sumSolver(q) })
	bound := func() (Result, verdict) {
		s := solver()
		result, ok := s.histogram()
		if !ok {
			return result, verdict{stop: s.stop}
		}
		const unprinted = 4 // a table shows fewer digits than a figure does
		printed, lowerHalf := c.m.options.Printed, result.Histogram.Chance(0, (result.Dist.Len()+1)/2)
		isClose := printed > 0 && hasDigits(value.Number(lowerHalf), printed-unprinted)
		return result, bounded(s.isOutOfReach || isClose)
	}
	isGood := func(r Result) bool { return undecidedChance(r.Dist) <= tailChance }
	return atAnySize(c.m, e, exact, []method[Result]{{bound, forecastBy(solver), isGood}})
}
