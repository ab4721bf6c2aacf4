package solve

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/sweep"
)

// search tries cases, which are the combinations of the unknowns' values, numbered with the last changing fastest.
type search struct {
	Request
	model     *resolve.Model
	axes      []*sweep.Axis
	questions []report.Question
	program   *ir.Program
	workers   []worker // one for each core
	tried     int
	closer
}

type worker struct {
	*eval.Machine
	pass *budget.Pass
}

func newSearch(ctx context.Context, model *resolve.Model, request Request) (*search, error) {
	if len(request.For) == 0 {
		return nil, mistake("say which input to vary").WithRemedy(diag.Set("for", "name it", "level"))
	}
	s := &search{Request: request}
	s.MaxCases = cmp.Or(s.MaxCases, sweep.DefaultMaxCells)
	scope, err := sweep.NewScope(model, request.Query, request.For, request.Options)
	if err != nil {
		return nil, err
	}
	s.model = scope.Model
	for _, text := range request.For {
		axis, err := scope.ParseUnknown(ctx, text)
		if err != nil {
			return nil, err
		}
		s.axes = append(s.axes, axis)
	}
	if s.questions, s.program, err = request.Query.Compile(s.model, scope.Varied); err != nil {
		return nil, err
	}
	for i, name := range scope.Varied {
		if !s.AllowsIdle && !slices.ContainsFunc(s.program.Queries, func(query *ir.Def) bool { return query.Needs&ir.NeedsVariable(i) != 0 }) {
			return nil, mistake("the question does not depend on `%s`", name).WithHint("%s", dependenceHint(s.program, name))
		}
	}
	s.closer = newCloser(s.program, request.Options)
	for _, options := range request.Options.ForWorkers(runtime.GOMAXPROCS(0)) {
		s.workers = append(s.workers, worker{eval.New(s.program, options), options.Pass})
	}
	return s, nil
}

// inputsBehind returns the inputs that a query depends on, in the model's order.
func inputsBehind(model *resolve.Model, query sweep.Query) ([]*resolve.Input, error) {
	_, program, err := query.Compile(model, nil)
	if err != nil {
		return nil, err
	}
	var used []string
	for i := range program.Queries {
		used = append(used, program.Inputs(i)...)
	}
	return slices.DeleteFunc(slices.Clone(model.Inputs), func(input *resolve.Input) bool { return !slices.Contains(used, input.Name) }), nil
}

// freeInputs names the inputs that a query depends on and does not set, and whose values can be listed.
func freeInputs(model *resolve.Model, query sweep.Query) ([]string, error) {
	inputs, err := inputsBehind(model, query)
	return namesOf(slices.DeleteFunc(inputs, func(input *resolve.Input) bool {
		isSet := slices.ContainsFunc(query.Settings, func(setting resolve.Setting) bool { return setting.Name == input.Name })
		return isSet || input.Domain.Kind != ir.DomainRange && input.Domain.Choices == nil
	})), err
}

func namesOf(inputs []*resolve.Input) (names []string) {
	for _, input := range inputs {
		names = append(names, input.Name)
	}
	return names
}

func dependenceHint(program *ir.Program, unknown string) string {
	inputs := program.Inputs(0)
	if slices.Contains(inputs, unknown) {
		return "wherever it is used, a call has replaced `" + unknown + "`"
	}
	if len(inputs) == 0 {
		return "it depends on no input that is left free"
	}
	return "it depends on " + diag.Join(inputs, "and")
}

// valuesAt appends the unknowns' values in a case.
func (s *search) valuesAt(values []value.Value, index int) []value.Value {
	start := len(values)
	for _, axis := range slices.Backward(s.axes) {
		values = append(values, axis.At(index%axis.Len()))
		index /= axis.Len()
	}
	slices.Reverse(values[start:])
	return values
}

// locate adds a case's values to an error.
func (s *search) locate(err error, index int) error { return s.locateAt(err, s.valuesAt(nil, index)) }

func (s *search) locateAt(err error, values []value.Value) error {
	var settings []string
	for i, v := range values {
		settings = append(settings, s.axes[i].Name+" = "+v.Brief())
	}
	return diag.Noted(err, diag.Span{}, "where %s", strings.Join(settings, ", "))
}

func (s *search) tooMany() error {
	err := mistake("this would try more than %d cases", s.MaxCases).
		WithRemedy(diag.Set("for", "narrow the search", s.axes[0].Name+"=0..100 step 5"))
	if !s.Monotone && s.Objective == "" {
		err.WithRemedy(diag.Set("monotone", "promise that it is monotone"))
	}
	return err.WithRemedy(diag.Raise(budget.Cases))
}
