// Package eval runs a linked program.
//
// A definition is compiled to closures when it is first needed. Code that
// rolls nothing becomes a scalar, which returns a value; code that rolls
// becomes a rolling, which returns a distribution. Variables live in fixed
// slots that the closures point at, so neither takes an argument.
//
// Mistakes and exhausted budgets unwind by panic, as far as the Machine's methods.
package eval

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"sync/atomic"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/prim"
	"github.com/savant/savant/internal/prob/dist"
)

type (
	scalar  = func() value.Value
	rolling = func() *dist.Dist
	action  = func()
)

// Options say how a Machine computes.
type Options struct {
	Limits   budget.Limits
	Progress budget.Progress
	Digits   int // the significant digits wanted of a value that cannot be exact
	// Printed is how many significant digits the asker will see, or 0 if it wants exact fractions.
	Printed int
	Float   bool  // compute chances in floating point
	Samples int64 // if above 0, estimate the outermost statistics from this many plays
	Seed    uint64
	// Unbatched makes the plays of a sample one by one. That gives the same sample, and is the plain twin of batches.
	Unbatched bool
	Pass      *budget.Pass
	// Spans says that variables may be set to intervals that stand for many cases. More precision would not narrow those.
	Spans bool

	doubt *atomic.Bool // a Prober's, which is set if some of those cases may fail
}

// ForWorkers returns options for machines that work side by side. They share the memory, and leave it to their caller to report progress.
func (o Options) ForWorkers(count int) []Options {
	each := make([]Options, count)
	for i, pass := range budget.NewPasses(count) {
		each[i] = o
		each[i].Progress, each[i].Pass = nil, pass
	}
	return each
}

// Machine answers a program's queries, and remembers what it can between them. It serves one goroutine.
type Machine struct {
	program *ir.Program
	options Options
	meter   *budget.Meter
	prims   prim.Context

	variables  []variable
	watchers   [64][]*bool // for each need, the flags of the caches that it spoils
	scalars    map[functionKey]*function[value.Value]
	rollings   map[functionKey]*function[*dist.Dist]
	measurings map[measureKey]*function[moments]
	runners    map[runnerKey]*runner
	queries    []compiledQuery

	// depth is how far a distribution with no end is followed: outcomes below it are exact.
	depth int64
	// shortfall is what the comparisons left undecided at this depth would need.
	shortfall shortfall
	// aim is the value that the depth was raised to get past, or 0 if it was raised for no particular one.
	aim int64
	// rounded holds the processes in which an irrational number has had to be rounded.
	rounded []*ir.Expr
	// unending holds what is known of the runs that never end, for each process that has some.
	unending map[*ir.Expr]*unendingLog

	sampler
	batching
	sizing
	spareCollectors []*collector

	recursion   int
	stack       int      // the bytes that the recursive calls under way are thought to take
	speculation int      // the undecided conditions whose arms are being tried
	tracer      *tracer  // while explaining
	at          *ir.Expr // the latest heavy operation, to blame when a budget runs out
}

type variable struct {
	value value.Value
	isSet bool
}

// Values that cannot be exact are bounded to at least this many significant digits.
const leastDigits = 16

// New returns a Machine. It compiles nothing yet.
func New(program *ir.Program, options Options) *Machine {
	options.Digits = max(options.Digits, leastDigits)
	m := &Machine{
		program:    program,
		options:    options,
		meter:      budget.NewMeter(context.Background(), options.Limits, options.Progress),
		variables:  make([]variable, len(program.Variables)),
		scalars:    map[functionKey]*function[value.Value]{},
		rollings:   map[functionKey]*function[*dist.Dist]{},
		measurings: map[measureKey]*function[moments]{},
		runners:    map[runnerKey]*runner{},
		queries:    make([]compiledQuery, len(program.Queries)),
	}
	m.meter.Pass = options.Pass
	const guardBits = 42
	m.prims = prim.Context{Meter: m.meter, Bits: int(math.Ceil(float64(options.Digits)*math.Log2(10))) + guardBits}
	return m
}

// Set gives the program's i-th variable a value, which its domain must have admitted.
func (m *Machine) Set(i int, v value.Value) {
	if current := &m.variables[i]; !current.isSet || !value.Same(current.value, v) {
		*current = variable{v, true}
		m.forget(ir.NeedsVariable(i))
	}
}

// Spent returns the steps of work that the latest question took.
func (m *Machine) Spent() int64 { return m.meter.Spent() }

// LimitWork sets the limit on the work of each later question.
func (m *Machine) LimitWork(steps int64) { m.options.Limits.Work, m.meter.Work = steps, steps }

// Unset returns the i-th variable to its default.
func (m *Machine) Unset(i int) {
	if m.variables[i].isSet {
		m.variables[i] = variable{}
		m.forget(ir.NeedsVariable(i))
	}
}

// copyVariables sets the variables as another Machine has them.
func (m *Machine) copyVariables(from *Machine) {
	for i, v := range from.variables {
		if v.isSet {
			m.Set(i, v.value)
		} else {
			m.Unset(i)
		}
	}
}

// watch has a cache's flag cleared whenever one of needs changes.
func (m *Machine) watch(needs ir.Needs, valid *bool) {
	for rest := uint64(needs); rest != 0; rest &= rest - 1 {
		bit := bits.TrailingZeros64(rest)
		m.watchers[bit] = append(m.watchers[bit], valid)
	}
}

func (m *Machine) forget(need ir.Needs) {
	for _, valid := range m.watchers[bits.TrailingZeros64(uint64(need))&63] {
		*valid = false
	}
}

// begin starts the clock for a question, unless its context has already ended.
func (m *Machine) begin(ctx context.Context) error {
	m.meter.Restart(ctx)
	m.at = nil
	return ctx.Err()
}

// catch, when deferred, turns the panic that ends a question into its error.
func (m *Machine) catch(query int, err *error) {
	switch problem := recover().(type) {
	case nil:
	case *diag.Error:
		*err = problem
	case *budget.Stop:
		*err = m.stopped(m.program.Queries[query], problem)
	default:
		*err = &diag.Error{
			Span:    m.program.Queries[query].Span,
			Message: fmt.Sprintf("internal error: %v", problem),
			Hint:    "this is a fault in Savant, not in the model; please report it",
		}
	}
}

// stopped explains an exhausted budget, and says what to try.
func (m *Machine) stopped(query *ir.Def, stop *budget.Stop) error {
	if stop.Cause != nil {
		return stop.Cause
	}
	err := &diag.Error{Span: query.Span, Message: stop.Message, Cause: stop}
	if m.at != nil {
		err.Span = m.at.Span
	}
	raise := diag.Raise(stop.Limit)
	switch {
	case stop.Limit == budget.Nesting:
		return err.WithHint("keep the items in one flat list")
	case stop.Limit == budget.Stack:
		return err.WithHint("make sure that the recursion ends, or write it as a loop or a `process`")
	case stop.Limit == budget.Recursion:
		return err.WithHint("make sure that the recursion ends, write it as a loop or a `process`").WithRemedy(raise)
	case query.Needs&ir.NeedsChance == 0 || m.options.Samples > 0 || m.at != nil && !m.at.Random && m.at.Needs&ir.NeedsChance == 0:
		return err.WithHint("ask for less").WithRemedy(raise)
	case m.at != nil && m.at.Random && m.at.Type.Is(value.KindList) && !m.at.Op.IsPooled():
		return err.WithHint("a list of rolls has an outcome for each of their orders; if the order is of no account, write `pool(n, die)`").
			WithRemedy(diag.Try(diag.Sample))
	}
	var methods []string
	if stop.Limit.FloatsHelp() && !m.options.Float {
		methods = append(methods, diag.Float)
	}
	if m.at == nil || m.samplesHelp(query, m.at) {
		methods = append(methods, diag.Sample)
	}
	if methods != nil {
		err.WithRemedy(diag.Try(methods...))
	}
	return err.WithRemedy(raise)
}

// samplesHelp reports whether a sample would spare the work on a costly part of a query.
// It does not if the part throws too many dice to throw again in each play, or if its least or most is asked for.
func (m *Machine) samplesHelp(query *ir.Def, part *ir.Expr) bool {
	const nanosecondsPerDie = 5
	if part.Op == ir.OpDice && part.Args[0].Op == ir.OpConst {
		count, _ := part.Args[0].Value.Num()
		if m.meter.Outruns(nanosecondsPerDie*diag.UsualSamples*count.Float64()) != "" {
			return false
		}
	}
	isExtreme := false
	ir.WalkCalls(query.Body, func(e *ir.Expr) {
		if e.Is(ir.OpLeast, ir.OpMost) {
			ir.WalkCalls(e, func(inner *ir.Expr) { isExtreme = isExtreme || inner == part })
		}
	})
	return !isExtreme
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(diag.All(err)[0])
	}
	return result
}

// try runs work, and returns the model's mistake that ends it, if one does. An exhausted budget still unwinds.
func try(work action) *diag.Error { return diag.Catch(work) }
