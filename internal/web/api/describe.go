package api

import (
	"cmp"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/sweep"
	"github.com/savant/savant/internal/table/write"
)

// description is all that the page builds its calculator from.
type description struct {
	Label   string            `json:"label"`
	Help    string            `json:"help"`
	Text    string            `json:"text"`
	Inputs  []inputInfo       `json:"inputs"`
	Results []resultInfo      `json:"results"`
	Plans   []planInfo        `json:"plans"`
	Tables  []string          `json:"tables"`
	Formats []formatInfo      `json:"formats"`
	Refused map[string]string `json:"refused"` // the reader's questions that make no sense here, and why
}

type resultInfo struct {
	Name   string `json:"name"` // an expression
	Label  string `json:"label"`
	Help   string `json:"help"`
	Random bool   `json:"random"`
	// Measure is the expression that sums it up as one number, or "" if there is none.
	Measure string   `json:"measure"`
	Percent bool     `json:"percent"` // a goal for it is a percentage
	Inputs  []string `json:"inputs"`
	// Processes names the processes behind it. Results that share them are best worked out together.
	Processes []string `json:"processes"`
	Asked     bool     `json:"asked"` // the reader's own question
}

type formatInfo struct {
	Name   string `json:"name"`
	Binary bool   `json:"binary"`
}

func (a *asker) describe(args struct{ Questions []string }) (*description, error) {
	m := a.model
	d := &description{
		Label: m.Doc.Label, Help: m.Doc.Help, Text: m.Text,
		Results: []resultInfo{}, Plans: a.describePlans(), Tables: a.dataTables(), Refused: map[string]string{},
	}
	var expressions []string
	for _, result := range m.Results {
		expressions = append(expressions, result.Name)
	}
	shown, err := a.describeResults(expressions)
	if err != nil {
		return nil, err
	}
	d.Results = append(d.Results, shown...)
	for _, question := range args.Questions {
		if asked, err := a.describeResults([]string{question}); err != nil {
			first := failureOf(err, "").Problems[0]
			d.Refused[question] = strings.TrimSuffix(first.Message+"; "+first.Hint, "; ")
		} else if !slices.Contains(expressions, question) {
			asked[0].Asked = true
			d.Results = append(d.Results, asked[0])
		}
	}
	for _, format := range write.Formats() {
		d.Formats = append(d.Formats, formatInfo{format.Name, format.IsBinary})
	}
	var used []string
	for _, result := range d.Results {
		used = append(used, result.Inputs...)
	}
	for _, plan := range d.Plans {
		used = append(used, plan.Inputs...)
	}
	d.Inputs, err = a.describeInputs(used)
	return d, err
}

func (a *asker) describeResults(expressions []string) ([]resultInfo, error) {
	if len(expressions) == 0 {
		return nil, nil
	}
	questions, program, err := sweep.Query{Expressions: expressions}.Compile(a.model, nil)
	if err != nil {
		return nil, err
	}
	results := make([]resultInfo, len(questions))
	for i, question := range questions {
		query := program.Queries[i]
		results[i] = resultInfo{
			Name: expressions[i], Label: labelOf(question), Random: query.Random, Measure: measure(question.Expression, query),
			Inputs: append([]string{}, program.Inputs(i)...), Processes: processesBehind(query),
		}
		if definition := a.model.Definition(question.Expression); definition != nil {
			results[i].Label, results[i].Help = cmp.Or(question.Label, definition.Label, results[i].Label), definition.Help
		}
		results[i].Percent = unitOf(results[i], question.Format) != plainNumber
	}
	return results, nil
}

func labelOf(q report.Question) string { return cmp.Or(q.Label, q.Description, q.Expression) }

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
	seen := map[*ir.Def]bool{query: true}
	for queue := []*ir.Def{query}; len(queue) > 0; queue = queue[1:] {
		def := queue[0]
		if def.Origin != nil && def.Origin.Body != nil && def.Origin.Body.Op == ir.OpProcess {
			names = append(names, def.Origin.Name)
		}
		for _, used := range def.Mentions {
			if !seen[used] {
				seen[used], queue = true, append(queue, used)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (a *asker) dataTables() []string {
	return slices.DeleteFunc(append([]string{}, a.model.Names()...), func(name string) bool {
		definition := a.model.Definition(name)
		return definition == nil || definition.Kind != ir.DefData
	})
}
