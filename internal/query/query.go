// Package query is the one way to ask a model a question. The terminal, the page, markers and the Go API each turn
// their own input into a [Request], call the method for their kind of question, and word the result.
// Only this package and those under it start the engine.
//
// Errors are diag.Errors and remarks are diag.Notes, whose remedies name no flag or control.
package query

import (
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/sweep"
	"github.com/savant/savant/internal/table/write"
)

// Request is what every kind of question shares. With only a Model, it asks for that model's results, exactly.
type Request struct {
	Model *resolve.Model
	sweep.Query

	Exact    bool  // work in fractions wherever they fit, however few digits are Printed
	Float    bool  // work out chances in floating point
	Samples  int64 // if above 0, estimate them from this many plays
	Seed     uint64
	Limits   budget.Limits
	Progress budget.Progress // may be nil

	Style    report.Style
	Audience write.Audience // who reads the cells of a table
	// Printed is how many significant digits of a figure the asker will see, or 0 if it wants exact fractions.
	// [Request.Shown] sets it.
	Printed int
}

// For returns the request with other expressions.
func (r Request) For(expressions ...string) Request {
	r.Expressions = expressions
	return r
}

// Shown returns the request for results that will be written in a style, for an audience.
func (r Request) Shown(style report.Style, audience write.Audience) Request {
	r.Style, r.Audience, r.Printed = style, audience, style.Printed(audience)
	return r
}

// Options returns what the engine is told of the request.
func (r Request) Options() eval.Options {
	options := eval.Options{
		Limits: r.Limits, Progress: r.Progress, Digits: r.Style.Digits(), Printed: r.Printed,
		Float: r.Float, Samples: r.Samples, Seed: r.Seed,
	}
	isFraction := func(q report.Question) bool { return q.Format.Kind == num.Fraction }
	if r.Exact || slices.ContainsFunc(r.Questions(r.Model), isFraction) {
		options.Printed = 0
	}
	return options
}

// Start returns a machine for a program that the caller has linked, as an exporter does.
func (r Request) Start(program *ir.Program) *eval.Machine { return eval.New(program, r.Options()) }

func mistake(format string, args ...any) *diag.Error {
	return diag.Unplaced(format, args...)
}
