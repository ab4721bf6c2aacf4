package eval

// A chance or a mean of a process is first tried exactly, within tight limits.
// If the process passes those, package space bounds it in floating point. The
// bounds stand if they settle what the asker will see, or if the exact answer is
// out of reach. Otherwise the question is asked again exactly, and the bounds
// stand only if that passes a limit. Every choice here goes by counted work.

import (
	"math"
	"time"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/markov/reward"
)

// sizing is a Machine's part in that choice.
type sizing struct {
	mayBound     bool                   // statistics may be answered by bounds
	trialLimits  *budget.Limits         // of the exact attempt under way, if it is only a trial
	hasBounded   bool                   // some value in a cache may come from bounds
	isOutOfReach bool                   // the latest bounds were on a process that is too large to solve exactly
	sums         []*reward.Distribution // the latest first
	// A Machine in floats has an exact twin to find bounds. The twin solves no large process exactly.
	twin   *Machine
	isTwin bool
}

// The limits of the exact trial, for a figure that is printed rounded and for one that is not.
var (
	printedTrial  = budget.Limits{States: 10_000, Memory: 16 << 20, Work: budget.StepsIn(300 * time.Millisecond)}
	fractionTrial = budget.Limits{States: 200_000, Memory: 128 << 20, Work: budget.StepsIn(time.Second)}
)

// pastTrial is the panic that ends an exact trial.
type pastTrial struct{}

// withinTrial builds or solves a chain, under the limits of the trial if there is one.
func (m *Machine) withinTrial(work action) {
	if m.trialLimits == nil {
		work()
	} else if m.meter.Try(*m.trialLimits, work) != nil {
		panic(pastTrial{})
	}
}

// fitsTrial runs work, and reports false if a process in it passes the limits of the trial.
func (m *Machine) fitsTrial(work action) (fits bool) {
	outer := m.trialLimits
	defer func() {
		m.trialLimits = outer
		if problem := recover(); problem != nil && problem != (pastTrial{}) {
			panic(problem)
		}
	}()
	m.trialLimits = &printedTrial
	if m.options.Printed == 0 && !m.isTwin {
		m.trialLimits = &fractionTrial
	}
	work()
	return true
}

// atAnySize returns a statistic's exact code, with bounds to fall back on if it is a chance or a mean of a process.
func (c compiler) atAnySize(e *ir.Expr, exact scalar) scalar {
	m := c.m
	if e.Op != ir.OpProb && e.Op != ir.OpMean || c.mode != exactly {
		return exact
	}
	found := findProcessMean(e)
	if found == nil {
		return exact
	}
	bound := compiledLate(func() func() num.Num { return c.processMean(found) })
	return func() (v value.Value) {
		if !m.mayBound {
			return exact()
		}
		if m.fitsTrial(func() { v = exact() }) {
			return v
		}
		if x := bound(); !math.IsInf(relativeWidth(x), 1) {
			m.hasBounded = true
			return value.Number(x)
		}
		return exact()
	}
}

// patience is the work that an exact attempt may take while bounds are there to fall back on, or 0 for no limit.
func (m *Machine) patience() int64 { return max(0, budget.StepsIn(m.meter.Time/4)) }

// answerAtAnySize answers a compiled query.
func (m *Machine) answerAtAnySize(query int) Result {
	q := &m.queries[query]
	if m.engineAccuracy(m.program.Queries[query].Body) == num.Float {
		return m.answerInFloats(query)
	}
	if !q.usesProcess || m.options.Samples > 0 {
		return q.answer()
	}
	var result Result
	mistake := try(func() { result = m.answerWithBounds(q) })
	switch {
	case mistake != nil && !m.hasBounded:
		panic(mistake)
	case mistake == nil && (!m.hasBounded || m.isSettled(result) || m.isOutOfReach):
		return result
	}
	m.forgetBounds()
	if mistake != nil {
		return q.answer()
	}
	_ = m.meter.Try(budget.Limits{Work: m.patience()}, func() { result = q.answer() }) // or else the bounds stand
	return result
}

func (m *Machine) answerWithBounds(q *compiledQuery) Result {
	m.mayBound = true
	defer func() { m.mayBound = false }()
	return q.answer()
}

func (m *Machine) forgetBounds() {
	if m.hasBounded {
		m.hasBounded = false
		m.forget(ir.NeedsChance)
	}
}

// isSettled reports whether a result is all that its asker wants.
func (m *Machine) isSettled(result Result) bool {
	if result.Accuracy == num.Exact {
		return true
	}
	return m.options.Printed > 0 && result.Dist == nil && hasDigits(result.Value, m.options.Printed)
}

// hasDigits reports whether every number in v is known to that many digits, and the rest of it exactly.
func hasDigits(v value.Value, digits int) bool {
	if v.Kind() == value.KindNumber {
		x, _ := v.Num()
		lo, hasLo := x.Lower()
		hi, hasHi := x.Upper()
		return hasLo && hasHi && hi.Sub(lo).Float64() <= math.Pow10(-digits)*math.Abs(lo.Float64())
	}
	for _, item := range v.Items() {
		if !hasDigits(item, digits) {
			return false
		}
	}
	return v.IsExact() || len(v.Items()) > 0
}
