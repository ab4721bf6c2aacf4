// Package batch evaluates an expression for many cases at once. Each case is a lane, and each
// node of the expression is visited once for all the lanes, as a vectorised database runs a query.
//
// A Column holds a node's value in every lane. Numbers are machine words over a denominator, with a bound
// on their size, so overflow is ruled out once for a column and not once for a lane. A branch splits the lanes, runs each
// arm on its own, and merges the results. A comprehension makes a lane of each item.
//
// The kernels are only shortcuts. Whatever they cannot do exactly goes to package prim or to the Host's ordinary
// evaluator, once for each distinct tuple of operands. A lane that meets a mistake or an undecided condition is marked as
// failed, and holds a harmless value from then on. The caller gives that case to the ordinary evaluator, which
// also words the mistake. So a lane either fails, or has just the value that the ordinary evaluator gives.
package batch

import (
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/prim"
)

// Lanes is the size of batch whose columns stay in the processor's cache.
const Lanes = 1024

// Host is the ordinary evaluator.
type Host interface {
	// Evaluate works out an expression that rolls nothing, given the values of e.Free. It reports false for a mistake.
	Evaluate(e *ir.Expr, free []value.Value) (value.Value, bool)
	// Set gives one of the program's variables a value.
	Set(variable int, v value.Value)
	// Watch has the flag cleared whenever one of needs changes.
	Watch(needs ir.Needs, isValid *bool)
}

// Evaluator runs batches, one at a time, and remembers what it can between them. It serves one goroutine.
type Evaluator struct {
	host    Host
	prims   *prim.Context
	varying ir.Needs // the program's variables that each batch sets
	arena   arena
	spare   arena   // what a loop carries over waits here during a release
	idle    run     // for scopes that only run kernels
	counted []int64 // 0, 1, 2 and so on

	isValid   bool // of all that follows
	codes     dictionary
	constants map[*ir.Expr]*Column
	memos     map[any]*memo
	assigned  map[*ir.Expr]ir.VarSet // by statement
}

// New returns an Evaluator. If the program's variables vary, each batch must give them all. Otherwise they are as the host has them.
func New(host Host, prims *prim.Context, variablesVary bool) *Evaluator {
	ev := &Evaluator{host: host, prims: prims, spare: newSpare()}
	ev.idle.Evaluator = ev
	variables := ^(ir.NeedsDepth | ir.NeedsPrecision | ir.NeedsChance)
	if variablesVary {
		ev.varying = variables
	}
	host.Watch(ir.NeedsPrecision|variables&^ev.varying, &ev.isValid)
	return ev
}

// Batch is some lanes, and the values of the variables in them.
type Batch struct {
	top         *scope
	isAbandoned bool
	// Work is the most steps that one evaluation may take before all the lanes fail, or 0 for no limit but the meter's.
	Work int64
}

// Begin starts a batch of at least one lane. It ends the use of the earlier batch, and of its columns.
func (ev *Evaluator) Begin(lanes int) *Batch {
	const mostKept = 1 << 18 // values
	if !ev.isValid || ev.codes.size > mostKept {
		ev.isValid = true
		ev.codes = newDictionary()
		ev.constants = map[*ir.Expr]*Column{}
		ev.memos = map[any]*memo{}
		ev.assigned = map[*ir.Expr]ir.VarSet{}
	}
	ev.arena.release(mark{})
	return &Batch{top: ev.newRun(lanes, nil).top()}
}

// Const returns the column with one value in every lane.
func (b *Batch) Const(v value.Value) *Column {
	return b.column(func() *Column { return b.top.constant(v) })
}

// Pick returns the column whose i-th lane holds values[positions[i]].
func (b *Batch) Pick(values []value.Value, positions []int64) *Column {
	return b.column(func() *Column { return b.top.gather(b.top.columnOf(values), positions) })
}

// Set gives a local variable its value in each lane.
func (b *Batch) Set(v *ir.Var, c *Column) { b.top.set(v, c) }

// SetVariables gives the program's variables their values in each lane, before anything is evaluated.
func (b *Batch) SetVariables(columns []*Column) { b.top.variables = columns }

// Eval evaluates an expression, whose free variables must be set.
func (b *Batch) Eval(e *ir.Expr) *Column {
	return b.column(func() *Column { return b.top.eval(e) })
}

// column returns what compute does, or any column if the batch is abandoned.
func (b *Batch) column(compute func() *Column) *Column {
	c := zero
	b.attempt(func() { c = compute() })
	return c
}

// attempt fails every lane if work passes a limit. If it is the question that passes it, and not the batch, the ordinary evaluator will say so.
// All that takes room in the arena must go through it, since the limits of a batch are no concern of the user.
func (b *Batch) attempt(work func()) {
	if b.isAbandoned {
		return
	}
	if b.top.prims.Meter.Try(budget.Limits{Work: b.Work}, work) != nil {
		b.isAbandoned = true
		b.top.failed = slices.Repeat([]bool{true}, b.top.lanes)
		b.top.arena, b.top.spare = arena{}, newSpare() // the ordinary evaluator may need the memory
	}
}

// Failed marks the lanes whose values mean nothing. It is nil if there are none.
func (b *Batch) Failed() []bool { return b.top.failed }

// At returns a column's value in one lane.
func (b *Batch) At(c *Column, lane int) value.Value { return b.top.at(c, lane) }

// Distinct groups the lanes that agree in a column. It returns the first lane of each group, and the group of each lane.
// Equal values may still fall in several groups, as lists do. Lanes may fail on the way.
func (b *Batch) Distinct(c *Column) (firsts, groups []int64) {
	b.attempt(func() { firsts, groups = b.top.distinct([]*Column{c}) })
	if b.isAbandoned {
		return []int64{0}, make([]int64, b.top.lanes)
	}
	return firsts, groups
}
