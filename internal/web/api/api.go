// Package api answers the calculator's requests. The server and the
// WebAssembly build both run it, so the page is the same on either.
//
// A request is JSON that carries everything it needs, the model's files
// included. Nothing here can reach a disk or a network. docs/reference/calculator-api.md
// describes every operation.
package api

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/table/write"
)

// request is what every operation is told. Each reads its own arguments from the same object.
type request struct {
	Op        string
	Model     Source
	Data      map[string]string // text that replaces data tables, by name
	Set       map[string]string // values of inputs, by name
	Method    string            // "float", "sample", or "exact" by default
	Fractions bool
	ModelName string `json:"model_name"` // what is published calls a model that has no file of its own
}

// reply holds a result or a failure.
type reply struct {
	Result  any      `json:"result,omitempty"`
	Failure *failure `json:"failure,omitempty"`
}

// asker is a request, ready to be answered.
type asker struct {
	query.Request // whose Model is nil for an operation that takes none
	ctx           context.Context
	mainFile      string // the model's own file, as places name it
	modelName     string // in markers and modules, or "" if it has none
	limits        Limits
}

type operation struct {
	takesModel bool
	run        func(a *asker, body []byte) (any, error)
}

func define[Args, Result any](takesModel bool, run func(*asker, Args) (Result, error)) operation {
	return operation{takesModel, func(a *asker, body []byte) (any, error) {
		var args Args
		if err := unmarshal(body, &args); err != nil {
			return nil, err
		}
		return run(a, args)
	}}
}

// Part is some of the operations. WebAssembly is also built for Calculating alone,
// so that a reader who only calculates does not download the rest.
type Part map[string]operation

// Calculating returns every operation that is not in another part.
func Calculating() Part {
	return Part{
		"describe":     define(true, (*asker).describe),
		"results":      define(true, (*asker).results),
		"explain":      define(true, (*asker).explain),
		"distribution": define(true, (*asker).distribution),
		"curve":        define(true, (*asker).curve),
		"table":        define(true, (*asker).table),
		"solve":        define(true, (*asker).solve),
		"breakpoints":  define(true, (*asker).breakpoints),
		"build":        define(true, (*asker).build),
		"frontier":     define(true, (*asker).frontier),
		"weights":      define(true, (*asker).weights),
		"plan":         define(true, (*asker).plan),
		"forms":        define(true, (*asker).forms),
		"situation":    define(true, (*asker).situation),
		"diff":         define(true, (*asker).diff),
		"differences":  define(true, (*asker).differences),
		"data":         define(true, (*asker).data),
		"test":         define(true, (*asker).test),
		"upgrade":      define(false, (*asker).upgrade),
		"mistakes":     define(false, (*asker).mistakes),
		"complete":     define(false, (*asker).complete),
		"help":         define(false, (*asker).help),
		"tidy":         define(false, (*asker).tidy),
		"decode":       define(false, (*asker).decode),
	}
}

// Checking returns the operation that checks a published table.
func Checking() Part { return Part{"check": define(true, (*asker).check)} }

// Fitting returns the operations that work back from observations.
func Fitting() Part {
	return Part{
		"columns":   define(false, (*asker).columns),
		"fit":       define(false, (*asker).fit),
		"constants": define(true, (*asker).constants),
		"rate":      define(false, (*asker).rate),
	}
}

// Publishing returns the operations that write for other people's pages.
func Publishing() Part {
	return Part{
		"marker":  define(true, (*asker).marker),
		"formula": define(true, (*asker).formula),
		"lua":     define(true, (*asker).lua),
		"sync":    define(true, (*asker).sync),
	}
}

// Full returns every operation. The page lists those that Calculating lacks, in js/engine/engine.js.
func Full() Part {
	all := Part{}
	for _, part := range []Part{Calculating(), Checking(), Fitting(), Publishing()} {
		maps.Copy(all, part)
	}
	return all
}

// Engine answers requests one at a time, and remembers the last model that it read.
type Engine struct {
	limits     Limits
	operations Part
	modelKey   string
	model      *resolve.Model
}

// NewEngine returns an Engine that has the given parts.
func NewEngine(limits Limits, parts ...Part) *Engine {
	e := &Engine{limits: limits, operations: Part{}}
	for _, part := range parts {
		maps.Copy(e.operations, part)
	}
	return e
}

// Handle answers a request with one line of JSON. Whatever goes wrong is a failure in that reply.
func (e *Engine) Handle(ctx context.Context, body []byte) (line []byte) {
	defer func() {
		if cause := recover(); cause != nil {
			line = Refusal(fmt.Sprintf("this is a bug in Savant: %v", cause), "")
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, e.limits.RequestTime())
	defer cancel()
	var r request
	result, err := e.answer(ctx, &r, body)
	if err != nil {
		return report.Encode(reply{Failure: failureOf(err, r.Model.path())})
	}
	return report.Encode(reply{Result: result})
}

func (e *Engine) answer(ctx context.Context, r *request, body []byte) (any, error) {
	if err := unmarshal(body, r); err != nil {
		return nil, err
	}
	op, known := e.operations[r.Op]
	if !known {
		return nil, fmt.Errorf("there is no operation %q", r.Op)
	}
	a := &asker{ctx: ctx, limits: e.limits}
	a.Request = query.Request{Limits: e.limits.Answer}.Shown(report.Style{Fraction: r.Fractions, Everyday: true}, write.People)
	switch r.Method {
	case "", "exact":
	case diag.Float:
		a.Float = true
	case diag.Sample:
		a.Samples = diag.UsualSamples
	default:
		return nil, mistake("there is no method %q", r.Method).WithHint("it can be exact, float or sample")
	}
	if op.takesModel {
		var err error
		if a.Model, err = e.load(ctx, r.Model, r.Data); err != nil {
			return nil, err
		}
		a.mainFile, a.modelName = r.Model.path(), cmp.Or(r.Model.ownName(), r.ModelName)
		if a.Settings, err = query.PlainSettings(a.Model, r.Set); err != nil {
			return nil, err
		}
	}
	return op.run(a, body)
}

func unmarshal(body []byte, into any) error {
	if err := json.Unmarshal(body, into); err != nil {
		return errors.New("the request cannot be read: " + err.Error())
	}
	return nil
}

func mistake(format string, args ...any) *diag.Error {
	return diag.Unplaced(format, args...)
}
