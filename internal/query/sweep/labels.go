package sweep

import (
	"cmp"
	"strings"

	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/report"
)

// describe adds what the model says about the table's axes and results, for the formats that can use it.
func (t *Table) describe(style report.Style) {
	t.Groups = map[string]string{}
	for _, input := range t.sweep.model.Inputs {
		t.Groups[input.Name] = input.Group
	}
	if !style.Fraction && !style.HasPlaces {
		for _, question := range t.sweep.questions {
			t.Formats = append(t.Formats, question.Format)
		}
	}
}

// UseLabels heads the table with the labels that the model gives its names, wherever it gives one.
func (t *Table) UseLabels() {
	relabel := func(name *string) {
		label := Label(t.sweep.model, *name)
		t.Groups[label], *name = t.Groups[*name], label
	}
	for _, names := range [][]string{t.Pages, t.Rows} {
		for i := range names {
			relabel(&names[i])
		}
	}
	for i := range t.Columns {
		relabel(&t.Columns[i].Name)
	}
	for i, question := range t.sweep.questions {
		t.Results[i] = QuestionLabel(t.sweep.model, question, t.style)
	}
}

// Label returns what the model calls a name for its readers, or else the name.
func Label(model *resolve.Model, name string) string {
	if definition := model.Definition(name); definition != nil && definition.Label != "" {
		return definition.Label
	}
	return name
}

// QuestionLabel is Label for a question, whose own label comes first. The everyday style also words a statistic of a name.
func QuestionLabel(model *resolve.Model, question report.Question, style report.Style) string {
	label := Label(model, question.Expression)
	for statistic, suffix := range map[string]string{"mean(": ", on average", "prob(": ", as a chance"} {
		name, found := strings.CutPrefix(strings.TrimSuffix(question.Expression, ")"), statistic)
		if found && style.Everyday && model.Definition(name) != nil {
			label = Label(model, name) + suffix
		}
	}
	return cmp.Or(question.Label, question.Description, label)
}
