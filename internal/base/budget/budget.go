// Package budget bounds the work of one question.
//
// A computation reports to a Meter as it goes. When a limit is passed, or the
// context ends, the Meter panics with a *Stop, which keeps the inner loops
// free of error plumbing. Whoever starts the computation recovers it.
//
// Work is counted in steps, which are the same on every machine, and any choice
// that depends on cost goes by them. The clock only aborts.
package budget

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Limits are the most that one question may use. A zero field takes its default.
type Limits struct {
	Time      time.Duration // for one answer; negative for no limit
	Outcomes  int           // in one distribution, and items in one list
	States    int           // combinations of variables held at once
	Digits    int           // in one exact number
	Memory    int64         // bytes of weights in one distribution or chain
	Recursion int           // calls inside one another
	Depth     int           // how far a distribution with no end is followed
	Work      int64         // steps for one answer, counted alike on every machine; by default no limit
}

// Default holds the limits that apply unless the user raises them.
var Default = Limits{
	Time:      time.Minute,
	Outcomes:  5_000_000,
	States:    5_000_000,
	Digits:    1_000_000,
	Memory:    1 << 30,
	Recursion: 20_000,
	Depth:     100_000,
}

// Limit names a limit.
type Limit string

// The limits.
const (
	Time      Limit = "time"
	Outcomes  Limit = "outcomes"
	States    Limit = "states"
	Digits    Limit = "digits"
	Memory    Limit = "memory"
	Recursion Limit = "recursion"
	Depth     Limit = "depth"
	Work      Limit = "work"
	Stack     Limit = "stack"   // which cannot be raised
	Nesting   Limit = "nesting" // which can be raised for a model's text, but not for a value
	Source    Limit = "source"
	File      Limit = "file"
	Unpacked  Limit = "unpacked"
	Cells     Limit = "cells" // of a table
	Cases     Limit = "cases" // that a search tries
)

// FloatsHelp reports whether floats use less of the limit than fractions do. They have as many outcomes and states.
func (l Limit) FloatsHelp() bool { return l == Time || l == Work || l == Digits || l == Memory }

// Stop is why a computation was cut short.
type Stop struct {
	Limit   Limit // "" if the context ended
	Message string
	Excess  string // the Message without its subject, as in "has more than 9 states", or ""
	Cause   error  // the context's error, or nil
}

func (s *Stop) Error() string { return s.Message }
func (s *Stop) Unwrap() error { return s.Cause }

// IsAbort reports whether work ended by the clock or by its context. That says nothing of the question, so no caller may choose by it.
func IsAbort(err error) bool {
	stop, stopped := errors.AsType[*Stop](err)
	return stopped && stop.Limit == Time || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// Progress hears how far a stage of long work has come; total is 0 when it is not known.
type Progress func(stage string, done, total int64)

// Meter measures one goroutine's work against its limits.
type Meter struct {
	Limits
	Pass     *Pass // if it is one of several workers
	ctx      context.Context
	progress Progress
	started  time.Time // at the first look at the clock, so that a quick answer never reads it
	credit   int       // steps until the next look
	granted  int       // what credit was after the latest look
	spent    int64     // steps up to the latest look
}

// The context and the clock are consulted once in this many steps.
const stepsPerLook = 1 << 15

// NewMeter returns a running Meter. progress may be nil.
func NewMeter(ctx context.Context, limits Limits, progress Progress) *Meter {
	m := &Meter{Limits: limits.OrDefault(), ctx: ctx, progress: progress}
	m.grant(stepsPerLook)
	return m
}

// OrDefault returns the limits with each zero field at its default.
func (limits Limits) OrDefault() Limits {
	orDefault(&limits.Time, Default.Time)
	orDefault(&limits.Outcomes, Default.Outcomes)
	orDefault(&limits.States, Default.States)
	orDefault(&limits.Digits, Default.Digits)
	orDefault(&limits.Memory, Default.Memory)
	orDefault(&limits.Recursion, Default.Recursion)
	orDefault(&limits.Depth, Default.Depth)
	return limits
}

// StageTime returns how long a stage before the answers may take, such as loading a model, or 0 for no limit.
// It is a second at least, so that a short limit on each cell of a table still lets the table begin.
func (limits Limits) StageTime() time.Duration {
	if limits.Time < 0 {
		return 0
	}
	return max(limits.OrDefault().Time, time.Second)
}

func orDefault[T comparable](field *T, standard T) {
	var zero T
	if *field == zero {
		*field = standard
	}
}

// Restart gives the next question its full time and work, under ctx.
func (m *Meter) Restart(ctx context.Context) {
	pulse()
	m.ctx, m.started, m.spent = ctx, time.Time{}, 0
	m.grant(m.credit)
}

// grant sets the steps until the next look, which comes no later than the step that passes the limit on work.
func (m *Meter) grant(steps int) {
	if m.Work > 0 {
		steps = int(min(int64(steps), m.Work-m.spent))
	}
	m.granted, m.credit = steps, steps
}

// Spent returns the steps of work since the last Restart.
func (m *Meter) Spent() int64 { return m.spent + int64(m.granted-m.credit) }

// Context returns the context that the Meter watches.
func (m *Meter) Context() context.Context { return m.ctx }

// stepTime is about how long a step of work takes on a usual machine.
const stepTime = 10 * time.Nanosecond

// StepsIn returns the work that a usual machine does in some time.
func StepsIn(d time.Duration) int64 { return int64(d / stepTime) }

// Spend records steps of work.
func (m *Meter) Spend(steps int) {
	m.credit -= steps
	if m.credit < 0 {
		m.look()
	}
}

func (m *Meter) look() {
	pulse()
	m.spent = m.Spent()
	m.grant(stepsPerLook)
	if m.Work > 0 && m.spent > m.Work {
		Overrun(Work, "takes too much work")
	}
	m.takeTurn(0)
	if err := m.ctx.Err(); err != nil {
		panic(&Stop{Message: "stopped: " + err.Error(), Cause: err})
	}
	if m.started.IsZero() {
		m.started = time.Now()
	}
	if m.Time > 0 && time.Since(m.started) > m.Time {
		Overrun(Time, "takes longer than %v", m.Time)
	}
}

// Report tells the user how far a stage has come. It is meant for outer loops.
func (m *Meter) Report(stage string, done, total int64) {
	if m.progress != nil {
		m.progress(stage, done, total)
	}
}

// NeedOutcomes stops unless a distribution may have n outcomes.
func (m *Meter) NeedOutcomes(n float64) {
	if n > float64(m.Outcomes) {
		Overrun(Outcomes, "has more than %d outcomes", m.Outcomes)
	}
}

// NeedItems stops unless a list or a text may be that long.
func (m *Meter) NeedItems(n float64) {
	if n > float64(m.Outcomes) {
		Overrun(Outcomes, "has more than %d items", m.Outcomes)
	}
}

// NeedStates stops unless n states may be held.
func (m *Meter) NeedStates(n int) {
	if n > m.States {
		Overrun(States, "has more than %d states", m.States)
	}
}

// NeedBits stops unless an exact number may have that many bits.
func (m *Meter) NeedBits(bits float64) {
	const bitsPerDigit = 3.3219280948873626
	if bits > float64(m.Digits)*bitsPerDigit {
		Overrun(Digits, "needs a number of more than %d digits", m.Digits)
	}
}

// SpendOnNumber records arithmetic that gave a number of that many bits, and stops if it is too long.
func (m *Meter) SpendOnNumber(bits int) {
	if words := bits / 64; words > 0 {
		m.NeedBits(float64(bits))
		m.Spend(20 + words*words/8)
	}
}

// NeedBytes stops unless one table of weights may take that much memory.
func (m *Meter) NeedBytes(bytes float64) {
	if bytes > float64(m.Memory) {
		Overrun(Memory, "needs more than %d MB", m.Memory>>20)
	}
	if bytes > float64(m.Memory/16) {
		m.takeTurn(bytes)
	}
}

// Exceed stops the computation for passing a limit.
func Exceed(limit Limit, format string, args ...any) {
	panic(&Stop{Limit: limit, Message: fmt.Sprintf(format, args...)})
}

// Overrun is Exceed for the message that "this" does something, for which a caller may know a better subject.
func Overrun(limit Limit, format string, args ...any) {
	excess := fmt.Sprintf(format, args...)
	panic(&Stop{Limit: limit, Message: "this " + excess, Excess: excess})
}
