package eval

import (
	"context"
	"math"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
)

// Bounds answers a query that is one `prob` or `mean` of a process by package space, however small the process is.
func (m *Machine) Bounds(ctx context.Context, query int) (x num.Num, err error) {
	if err := m.begin(ctx); err != nil {
		return x, err
	}
	defer m.catch(query, &err)
	e := m.program.Queries[query].Body
	v, found := m.newCompiler(exactly).meanMethods(e, findRun(e.Args[0]))[0].bound()
	if !found.hasBounds {
		return num.FromFloat(math.NaN()), nil
	}
	x, _ = v.Num()
	return x, nil
}

// Bounded answers a query about the values of a sum by its bounds, however small the process is. It reports false if it has none.
func (m *Machine) Bounded(ctx context.Context, query int, bySpace bool) (result Result, ok bool, err error) {
	if err := m.begin(ctx); err != nil {
		return result, false, err
	}
	defer m.catch(query, &err)
	if bySpace {
		defer func(limits budget.Limits) { sumChainLimits = limits }(sumChainLimits)
		sumChainLimits.Work = 1
	}
	c, e := m.newCompiler(exactly), m.program.Queries[query].Body
	if e.Random {
		result, ok = c.sumSolver(findRun(e).valueQuestion(false))().histogram()
		return result, ok, nil
	}
	solver, statistic := c.statisticOfSum(e, findRun(e.Args[0]))
	x, ok := statistic(solver())
	return Result{Value: value.Number(x)}, ok, nil
}

// Exactly answers a query with no bounds to fall back on.
func (m *Machine) Exactly(ctx context.Context, query int) (result Result, err error) {
	if err := m.begin(ctx); err != nil {
		return result, err
	}
	defer m.catch(query, &err)
	return m.compileQuery(m.program.Queries[query].Body).answer(), nil
}

// PlanBy finds a plan by just one engine. It returns nil if that has none.
func (m *Machine) PlanBy(ctx context.Context, bounds bool) (plan *Plan, err error) {
	if err := m.begin(ctx); err != nil {
		return nil, err
	}
	defer m.catch(0, &err)
	c, e := m.plannable(0)
	if bounds {
		plan, _ = c.boundedPlan(e, mostCasesListed)
	} else {
		plan, _ = c.exactPlan(e)
	}
	return plan, nil
}
