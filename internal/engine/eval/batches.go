package eval

// The Machine as the host of package batch, which evaluates many cases at once.

import (
	"context"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/batch"
	"github.com/savant/savant/internal/lang/ir"
)

// Lanes is how many cases make a good batch.
const Lanes = batch.Lanes

// batching is a Machine's state for batches.
type batching struct {
	sweeping, rolling *batch.Evaluator
	referees          map[*ir.Expr]*referee // by process
	evaluators        map[*ir.Expr]*player
}

type batchHost struct{ *Machine }

func (h batchHost) Watch(needs ir.Needs, isValid *bool) { h.watch(needs, isValid) }

func (h batchHost) Evaluate(e *ir.Expr, free []value.Value) (v value.Value, ok bool) {
	if h.evaluators[e] == nil {
		if h.evaluators == nil {
			h.evaluators = map[*ir.Expr]*player{}
		}
		c := h.newCompiler(exactly)
		h.evaluators[e] = &player{c.layout(e.Free), c.scalar(e)}
	}
	p := h.evaluators[e]
	p.free.load(free)
	mistake := try(func() { v = p.play() })
	return v, mistake == nil
}

// IsFormula reports whether a query has no chance in it.
func IsFormula(query *ir.Def) bool { return query.Body.Needs&ir.NeedsChance == 0 }

// Column is the value of a variable in each of some cases: in the i-th, it is Values[Positions[i]].
type Column struct {
	Values    []value.Value
	Positions []int64
}

// Answers holds what a batch has made of some cases, until the Machine's next batch.
type Answers struct {
	batch   *batch.Batch
	columns []*batch.Column // by query; nil for one that is no formula
	groups  [][]int64       // by query and lane
}

// EvalBatch works out the program's formulas for many settings of all its variables, which it leaves set to any of them.
// It returns nil if the batch is cut short. What it does not answer is left to Eval, which also says what has gone wrong.
func (m *Machine) EvalBatch(ctx context.Context, variables []Column, cases int) (answers *Answers) {
	const mostStepsPerCase = 1 << 13
	err := m.begin(ctx)
	if err != nil {
		return nil
	}
	defer m.catch(0, &err)
	if m.sweeping == nil {
		m.sweeping = batch.New(batchHost{m}, &m.prims, true)
	}
	b := m.sweeping.Begin(cases)
	b.Work = mostStepsPerCase * int64(cases)
	columns := make([]*batch.Column, len(variables))
	for i, v := range variables {
		columns[i] = b.Pick(v.Values, v.Positions)
	}
	b.SetVariables(columns)
	queries := m.program.Queries
	found := &Answers{b, make([]*batch.Column, len(queries)), make([][]int64, len(queries))}
	for i, query := range queries {
		if IsFormula(query) {
			found.columns[i] = b.Eval(query.Body)
			_, found.groups[i] = b.Distinct(found.columns[i])
		}
	}
	return found
}

// Group returns a number below that of the cases, which is the same only for cases in which a query has the same value.
// It is -1 if the batch has not found the value. a may be nil.
func (a *Answers) Group(query, lane int) int {
	if a == nil || a.columns[query] == nil {
		return -1
	}
	if failed := a.batch.Failed(); failed != nil && failed[lane] {
		return -1
	}
	return int(a.groups[query][lane])
}

// Answer returns a query's value in one case, if it has been found and is exact.
func (a *Answers) Answer(query, lane int) (v value.Value, isDone bool) {
	if a.Group(query, lane) < 0 {
		return v, false
	}
	v = a.batch.At(a.columns[query], lane)
	return v, v.IsExact()
}
