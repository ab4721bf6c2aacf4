package query

// What can be said of a model without working anything out.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/savant/savant/internal/lang/syntax"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/sweep"
	"github.com/savant/savant/internal/table/write"
)

// Description says what a model takes and what it gives.
type Description struct {
	Name    string      `json:"name"`
	Label   string      `json:"label,omitempty"`
	Help    string      `json:"help,omitempty"`
	Inputs  []Input     `json:"inputs"`
	Results []Result    `json:"results"`
	Data    []DataTable `json:"data,omitempty"`
}

// Input describes an input.
type Input struct {
	Name    string   `json:"name"`
	Label   string   `json:"label,omitempty"`
	Help    string   `json:"help,omitempty"`
	Group   string   `json:"group,omitempty"`
	Domain  string   `json:"domain"`
	Choices []string `json:"choices,omitempty"`
	Default string   `json:"default,omitempty"`
}

// Result describes a result.
type Result struct {
	Name   string `json:"name"`
	Label  string `json:"label,omitempty"`
	Help   string `json:"help,omitempty"`
	Format string `json:"format,omitempty"`
}

// Describe lists a model's inputs, results and data tables.
func Describe(m *resolve.Model) Description {
	out := Description{m.Name, m.Doc.Label, m.Doc.Help, []Input{}, []Result{}, describeData(m)}
	for _, in := range m.Inputs {
		choices := report.Choices(in.Domain, write.Programs)
		out.Inputs = append(out.Inputs, Input{in.Name, in.Label, in.Help, in.Group, in.Domain.String(), choices, in.Default})
	}
	for _, result := range m.Results {
		out.Results = append(out.Results, Result{result.Name, result.Label, result.Help, result.Format.String()})
	}
	return out
}

// Subject is an expression that a calculator may show, and what it rests on.
type Subject struct {
	Name   string `json:"name"` // the expression
	Label  string `json:"label"`
	Help   string `json:"help"`
	Random bool   `json:"random"`
	// Measure is the expression that sums it up as one number, or "" if there is none.
	Measure string   `json:"measure"`
	Inputs  []string `json:"inputs"`
	// Processes names the processes behind it. Results that share them are best worked out together.
	Processes []string   `json:"processes"`
	Format    num.Format `json:"-"`
}

// Subjects describes some expressions, as they are with no input set.
func Subjects(model *resolve.Model, expressions ...string) ([]Subject, error) {
	if len(expressions) == 0 {
		return nil, nil
	}
	questions, program, err := sweep.Query{Expressions: expressions}.Compile(model, nil)
	if err != nil {
		return nil, err
	}
	subjects := make([]Subject, len(questions))
	for i, question := range questions {
		query := program.Queries[i]
		subjects[i] = Subject{
			Name: expressions[i], Label: sweep.QuestionLabel(model, question, report.Style{}), Format: question.Format,
			Random: query.Random, Measure: measure(question.Expression, query),
			Inputs: append([]string{}, program.Inputs(i)...), Processes: processesBehind(query),
		}
		if definition := model.Definition(question.Expression); definition != nil {
			subjects[i].Help = definition.Help
		}
	}
	return subjects, nil
}

func measure(expression string, query *ir.Def) string {
	isBool := query.Type.Is(value.KindBool)
	switch {
	case query.Type != nil && !isBool && !query.Type.Is(value.KindNumber):
		return ""
	case query.Random && isBool:
		return "prob(" + expression + ")"
	case query.Random:
		return "mean(" + expression + ")"
	}
	return expression
}

func processesBehind(query *ir.Def) []string {
	names := []string{}
	for _, def := range query.Reached() {
		if def.Origin != nil && def.Origin.Body != nil && def.Origin.IsProcess() {
			names = append(names, def.Origin.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Plannable is a process with choices, or a call of one.
type Plannable struct {
	Subject
	Process    string   `json:"process"`
	Parameters []string `json:"parameters"`
}

// Plannables lists each process with choices. One with parameters is listed as the model calls it,
// or by its bare name if no call can be made from outside.
func Plannables(model *resolve.Model) []Plannable {
	var plans []Plannable
	for _, name := range model.Names() {
		process := model.Definition(name)
		if process == nil || !process.IsProcess || !ir.Chooses(process.Def.Body) {
			continue
		}
		for _, info := range waysToPlan(model, process) {
			plans = append(plans, Plannable{info, name, append([]string{}, process.Params...)})
		}
	}
	return plans
}

func waysToPlan(model *resolve.Model, process *resolve.Definition) (ways []Subject) {
	const mostCalls = 12
	expressions := []string{process.Name}
	if len(process.Params) > 0 {
		expressions = callsOf(model, process.Def)
	}
	for _, expression := range expressions {
		// A call whose arguments are a function's own variables does not compile here.
		if found, err := Subjects(model, expression); err == nil && len(ways) < mostCalls {
			if arguments := strings.TrimPrefix(expression, process.Name); arguments != "" && process.Label != "" {
				found[0].Label = process.Label + " " + arguments
			}
			ways = append(ways, found[0])
		}
	}
	if ways != nil {
		return ways
	}
	bare := Subject{
		Name: process.Name, Label: cmp.Or(process.Label, process.Name), Help: process.Help,
		Random: true, Inputs: []string{}, Processes: []string{process.Name},
	}
	for _, input := range model.Inputs { // which of them matter is not known without arguments
		bare.Inputs = append(bare.Inputs, input.Name)
	}
	return []Subject{bare}
}

// callsOf returns the different calls of a definition in the model, as they are written.
func callsOf(model *resolve.Model, callee *ir.Def) (calls []string) {
	for _, name := range model.Names() {
		if caller := model.Definition(name); caller != nil {
			for e := range ir.Nodes(caller.Def.Body) {
				if e.Op == ir.OpCall && e.Def == callee {
					if call := syntax.OneLine(e.Span.Source()); !slices.Contains(calls, call) {
						calls = append(calls, call)
					}
				}
			}
		}
	}
	return calls
}
