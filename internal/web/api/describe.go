package api

import (
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/query"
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
	query.Subject
	Percent bool `json:"percent"` // a goal for it is a percentage
	Asked   bool `json:"asked"`   // the reader's own question
}

type planInfo struct {
	query.Plannable
	Asked bool `json:"asked"` // never, but a plan has every field of a result
}

type formatInfo struct {
	Name   string `json:"name"`
	Binary bool   `json:"binary"`
}

func (a *asker) describe(args struct{ Questions []string }) (*description, error) {
	m := a.Model
	d := &description{
		Label: m.Doc.Label, Help: m.Doc.Help, Text: m.Text,
		Results: []resultInfo{}, Plans: []planInfo{}, Tables: a.dataTables(), Refused: map[string]string{},
	}
	var expressions []string
	for _, result := range m.Results {
		expressions = append(expressions, result.Name)
	}
	shown, err := query.Subjects(m, expressions...)
	if err != nil {
		return nil, err
	}
	for _, question := range args.Questions {
		asked, err := query.Subjects(m, question)
		if err != nil {
			d.Refused[question] = diag.All(err)[0].AsNote().Words(wording)
		} else if !slices.Contains(expressions, question) {
			shown = append(shown, asked[0])
		}
	}
	for i, subject := range shown {
		d.Results = append(d.Results, resultInfo{subject, unitOf(subject) != plainNumber, i >= len(expressions)})
	}
	for _, plan := range query.Plannables(m) {
		d.Plans = append(d.Plans, planInfo{Plannable: plan})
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

func (a *asker) dataTables() []string {
	return slices.DeleteFunc(append([]string{}, a.Model.Names()...), func(name string) bool {
		definition := a.Model.Definition(name)
		return definition == nil || definition.Kind != ir.DefData
	})
}
