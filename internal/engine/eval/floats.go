package eval

// A Machine in floats gives only digits that are right. Dice and pools carry a bound on their
// errors (package dist). The rest is for an exact twin: it bounds the questions about a
// process, and it settles what floats cannot, such as whether a chance is just a half.

import (
	"time"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
)

const fewestDigits = 6

// The twin's work on an answer that floats leave open, and on one that it would only make neater.
var settlingWork, tidyingWork = budget.StepsIn(2 * time.Second), budget.StepsIn(5 * time.Millisecond)

func (m *Machine) answerInFloats(query int) (result Result) {
	q := &m.queries[query]
	if q.usesProcess {
		if result, ok := m.askTwin(query, 0); ok {
			return result
		}
		m.twin.forgetBounds()
		return m.asFloat(query, m.twin.queries[query].answer())
	}
	before := m.meter.Spent()
	mistake := try(func() { result = q.answer() })
	result.IsProved = true
	work := int64(0)
	switch {
	case mistake != nil, isOpen(result):
		work = settlingWork
	case m.meter.Spent()-before < tidyingWork && (result.Dist != nil || mayBeShort(result.Value)):
		work = tidyingWork
	}
	if work > 0 {
		if exact, ok := m.askTwin(query, work); ok {
			return exact
		}
	}
	if mistake != nil {
		panic(mistake)
	}
	return result
}

// isOpen reports whether a result has something in it that is undecided, or has few digits.
func isOpen(result Result) bool {
	if result.Dist == nil {
		return !hasDigits(result.Value, fewestDigits)
	}
	return accuracyOf(result.Dist) != num.Exact
}

// mayBeShort reports whether a bounded number may have only a few digits, and so lie just where a rounding changes.
func mayBeShort(v value.Value) bool {
	x, _ := v.Num()
	short, err := num.Parse(x.Guess().Significant(fewestDigits + 1))
	return len(v.Items()) > 0 || !x.IsExact() && err == nil && x.Compare(short)&num.Equal != 0
}

// askTwin reports false if the twin has no answer within some work, where 0 is no limit.
func (m *Machine) askTwin(query int, work int64) (result Result, ok bool) {
	if m.twin == nil {
		options := m.options
		options.Float = false
		m.twin = New(m.program, options)
		m.twin.meter, m.twin.prims.Meter, m.twin.isTwin = m.meter, m.meter, true
	}
	twin, e := m.twin, m.program.Queries[query].Body
	twin.copyVariables(m)
	q := &twin.queries[query]
	if q.answer == nil {
		*q = twin.compileQuery(e)
	}
	_ = m.meter.Try(budget.Limits{Work: work}, func() {
		_ = try(func() { ok = twin.fitsTrial(printedTrial, func() { result = twin.answerWithBounds(q) }) })
	})
	if result.Dist == nil && result.Value.Kind() != value.KindNumber && !hasDigits(result.Value, fewestDigits) {
		ok = false
	}
	return m.asFloat(query, result), ok
}

// asFloat marks a result of the twin's.
func (m *Machine) asFloat(query int, result Result) Result {
	e := m.program.Queries[query].Body
	result.Accuracy, result.IsProved = num.Float, !m.twin.usesRounded(e)
	result.Unending = m.twin.unendingIn(e)
	return result
}
