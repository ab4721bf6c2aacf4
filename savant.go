// Package savant works out exact odds and figures from a game's rules, written as a Savant model.
//
// Load or Parse a [Model], and ask it for any expression with [Model.Eval].
// Models and results never change, so any number of goroutines may share them.
package savant

import (
	"context"
	"fmt"
	"maps"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strconv"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/library"
	"github.com/savant/savant/internal/query/sweep"
	"github.com/savant/savant/internal/table/charset"
)

// Model is a game's rules.
type Model struct{ model *resolve.Model }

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
	return &Model{model}, nil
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
// The work stops when ctx ends or, if ctx has no deadline, at the command line's time limit.
// Its other limits apply too.
func (m *Model) Eval(ctx context.Context, expression string, set Set) (*Result, error) {
	if err := ctx.Err(); err != nil {
		return nil, newError(err)
	}
	query := sweep.Query{Expressions: []string{expression}}
	for _, name := range slices.Sorted(maps.Keys(set)) {
		text, ok := spell(set[name])
		if !ok {
			return nil, newError(diag.Errorf(diag.Span{}, "`%s` cannot be set to the %T %[2]v", name, set[name]).
				WithHint("use a bool, a string or a finite number"))
		}
		query.Settings = append(query.Settings, resolve.Setting{Name: name, Value: text})
	}
	var limits budget.Limits
	if _, ok := ctx.Deadline(); ok {
		limits.Time = -1
	}
	answers, err := query.Answer(ctx, m.model, eval.Options{Limits: limits})
	if err != nil {
		return nil, newError(err)
	}
	return &Result{answers[0]}, nil
}

// spell writes a Go value as it would be typed.
func spell(x any) (string, bool) {
	switch x := x.(type) {
	case *big.Int:
		return x.String(), x != nil
	case *big.Rat:
		return fmt.Sprint(x), x != nil
	}
	switch v := reflect.ValueOf(x); {
	case v.Kind() == reflect.String:
		return v.String(), true
	case v.Kind() == reflect.Bool:
		return strconv.FormatBool(v.Bool()), true
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10), true
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10), true
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'f', -1, v.Type().Bits()), !math.IsNaN(v.Float()) && !math.IsInf(v.Float(), 0)
	}
	return "", false
}
