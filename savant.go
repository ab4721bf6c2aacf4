// Package savant works out exact odds and figures from a game's rules, written as a Savant model.
//
// Load or Parse a [Model], and ask it for any expression with [Model.Eval]. It also answers the other questions
// that the commands do: [Model.Table], [Model.Solve], [Model.Breakpoints], [Model.Plan], [Model.Diff], [Model.Test] and [Model.Check].
// Models and results never change, so any number of goroutines may share them.
package savant

import (
	"cmp"
	"context"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query"
	"github.com/savant/savant/internal/query/library"
	"github.com/savant/savant/internal/table/charset"
)

// Model is a game's rules.
type Model struct {
	model   *resolve.Model
	options Options
}

// Options say how answers are worked out. The zero value gives exact answers, within the command line's limits.
type Options struct {
	Float   bool  // work out chances in floating point
	Samples int64 // if above 0, estimate chances from this many random plays
	Seed    uint64

	// The limits on one answer. That on time is the context's deadline.
	MaxOutcomes, MaxStates, MaxDigits, MaxRecursion, MaxDepth int
	MaxMemory                                                 int64 // in bytes
}

// With returns the model with other options.
func (m *Model) With(options Options) *Model { return &Model{m.model, options} }

// Load reads a model from a file, or takes a built-in one such as "crawl/spells-0.16".
func Load(name string) (*Model, error) { return newModel(library.WithDisk().Load(name)) }

// Parse reads a model from its text, which may be empty; name stands for it in errors.
// The model can use the built-in ones, but neither it nor its inputs can read a file.
func Parse(name, text string) (*Model, error) {
	clean, err := charset.Decode(name, []byte(text), "")
	if err != nil {
		return nil, newError(err)
	}
	return newModel(library.Builtins().Parse(name, clean))
}

func newModel(model *resolve.Model, err error) (*Model, error) {
	if err != nil {
		return nil, newError(err)
	}
	return &Model{model: model}, nil
}

// Inputs returns the names of the model's inputs.
func (m *Model) Inputs() []string {
	var names []string
	for _, input := range m.model.Inputs {
		names = append(names, input.Name)
	}
	return names
}

// Results returns the names that the model marks with `show`.
func (m *Model) Results() []string {
	var names []string
	for _, result := range m.model.Results {
		names = append(names, result.Name)
	}
	return names
}

// Set gives values to a model's inputs, or to any of its other definitions.
//
// A value is a bool, an integer, a *big.Int, a *big.Rat, a float or a string.
// A float is the decimal that it prints as, so 0.1 is exactly a tenth. A string
// is read as on the command line: a choice such as "Fire Storm", or an expression.
type Set map[string]any

// Eval works out an expression, with the model's defaults for all that set leaves out; set may be nil.
//
// The work stops when ctx ends or, if ctx has no deadline, when one answer passes the command line's time limit.
// The same goes for every other question.
func (m *Model) Eval(ctx context.Context, expression string, set Set) (*Result, error) {
	r, err := m.request(ctx, set, expression)
	if err != nil {
		return nil, newError(err)
	}
	answers, err := r.Eval(ctx)
	if err != nil {
		return nil, newError(err)
	}
	return &Result{answers[0]}, nil
}

// request asks for exact answers, in the time that ctx allows.
func (m *Model) request(ctx context.Context, set Set, expressions ...string) (query.Request, error) {
	o := m.options
	r := query.Request{Model: m.model, Float: o.Float, Samples: o.Samples, Seed: o.Seed}.For(expressions...)
	r.Limits = budget.Limits{
		Outcomes: o.MaxOutcomes, States: o.MaxStates, Digits: o.MaxDigits,
		Recursion: o.MaxRecursion, Depth: o.MaxDepth, Memory: o.MaxMemory,
	}
	if _, ok := ctx.Deadline(); ok {
		r.Limits.Time = -1
	}
	var err error
	r.Settings, err = query.GoSettings(set)
	return r, cmp.Or(ctx.Err(), err)
}
