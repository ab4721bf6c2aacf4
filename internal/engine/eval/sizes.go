package eval

// A statistic or a distribution of one run of a process is first tried exactly, within tight
// limits, unless a forecast shows that it would pass them. After that comes a list of methods
// that bound it in floating point (totals.go, bounds.go). The bounds stand if they settle what
// the asker will see, or if the exact answer is out of reach. Otherwise the question is asked again
// exactly, and the bounds stand only if that passes a limit. Every choice here goes by counted work.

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
	mayBound    bool              // statistics may be answered by bounds
	trialLimits *budget.Limits    // of the exact attempt under way, if it is only a trial
	hasBounded  bool              // some value in a cache may come from bounds
	outOfReach  map[*ir.Expr]bool // the statistics and queries whose latest bounds were final
	axes        []axis
	studies     []*study
	sums        []*reward.Distribution // the latest first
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

// usualTrial returns the limits of the exact trial.
func (m *Machine) usualTrial() budget.Limits {
	if m.options.Printed == 0 && !m.isTwin {
		return fractionTrial
	}
	return printedTrial
}

// fitsTrial runs work, and reports false if a process in it passes some limits.
func (m *Machine) fitsTrial(limits budget.Limits, work action) (fits bool) {
	outer := m.trialLimits
	defer func() {
		m.trialLimits = outer
		if problem := recover(); problem != nil && problem != (pastTrial{}) {
			panic(problem)
		}
	}()
	m.trialLimits = &limits
	work()
	return true
}

// passesTrial runs the exact trial. A forecast costs more than a small process does, so it is asked for only once a process has shown some size.
func (m *Machine) passesTrial(work action, outgrows func(budget.Limits) bool) bool {
	const share = 8
	limits := m.usualTrial()
	brief := limits
	brief.States /= share
	if m.options.Printed > 0 { // otherwise the fraction is wanted, so a second trial is likely
		brief.Memory, brief.Work = limits.Memory/share, limits.Work/share
	}
	return m.fitsTrial(brief, work) || !outgrows(limits) && m.fitsTrial(limits, work)
}

// verdict is what a method has come to.
type verdict struct {
	hasBounds bool
	isFinal   bool         // the exact answer is out of reach
	stop      *budget.Stop // the limit that has left it with no bounds, if one has
}

func bounded(isFinal bool) verdict { return verdict{hasBounds: true, isFinal: isFinal} }

// method is one way to bound an answer.
type method[T any] struct {
	bound func() (T, verdict)
	// outgrows forecasts whether the exact engine would pass some limits.
	outgrows func(budget.Limits) bool
	// isGood, if set, judges an exact answer that has passed the trial. The method is then also tried on one that is
	// not good, and after a mistake, which may only show that the exact engine was out of its depth.
	isGood func(T) bool
}

// atAnySize returns e's exact code, with some methods to fall back on in turn.
func atAnySize[T any](m *Machine, e *ir.Expr, exact func() T, methods []method[T]) func() T {
	if len(methods) == 0 {
		return exact
	}
	return func() (answer T) {
		if !m.mayBound {
			return exact()
		}
		delete(m.outOfReach, e)
		fits := true
		mistake := try(func() { fits = m.passesTrial(func() { answer = exact() }, methods[len(methods)-1].outgrows) })
		var found verdict
		for _, method := range methods {
			if fits && (method.isGood == nil || mistake == nil && method.isGood(answer)) {
				break
			}
			var bounds T
			_ = try(func() { bounds, found = method.bound() }) // a mistake is for the exact engine to report
			if found.hasBounds {
				m.hasBounded, m.outOfReach[e] = true, found.isFinal
				return bounds
			}
		}
		switch {
		case fits:
		case found.stop == nil || found.stop.Limit == budget.Work:
			return exact()
		default:
			m.lastResort(found.stop, func() { answer = exact() })
		}
		if mistake != nil {
			panic(mistake)
		}
		return answer
	}
}

// isOutOfReach reports whether some part of e has final bounds.
func (m *Machine) isOutOfReach(e *ir.Expr) (is bool) {
	ir.WalkCalls(e, func(node *ir.Expr) { is = is || m.outOfReach[node] })
	return is
}

// patience is the work that an exact attempt may take while bounds are there to fall back on, or 0 for no limit.
func (m *Machine) patience() int64 { return max(0, budget.StepsIn(m.meter.Time/4)) }

// answerAtAnySize answers a compiled query.
func (m *Machine) answerAtAnySize(query int) Result {
	q, e := &m.queries[query], m.program.Queries[query].Body
	if m.engineAccuracy(e) == num.Float {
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
	case mistake == nil && (!m.hasBounded || m.isSettled(result) || m.isOutOfReach(e)):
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
	if m.outOfReach == nil {
		m.outOfReach = map[*ir.Expr]bool{}
	}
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
	// Where runs are so long that floats lose a few digits, fractions would take far too long to be worth them.
	const mostLost = 3
	printed := m.options.Printed
	return printed > 0 && result.Dist == nil && hasDigits(result.Value, max(printed-mostLost, min(printed, fewestDigits+1)))
}

// hasDigits reports whether every number in v is known to that many digits, and the rest of it exactly.
func hasDigits(v value.Value, digits int) bool {
	if v.Kind() == value.KindNumber {
		x, _ := v.Num()
		lo, _ := x.Lower()
		width, hasBounds := x.Width()
		return hasBounds && width.Float64() <= math.Pow10(-digits)*math.Abs(lo.Float64())
	}
	for _, item := range v.Items() {
		if !hasDigits(item, digits) {
			return false
		}
	}
	return v.IsExact() || len(v.Items()) > 0
}
