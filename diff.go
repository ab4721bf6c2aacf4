package savant

import (
	"context"
	"io"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/query"
	"github.com/savant/savant/internal/query/diff"
	"github.com/savant/savant/internal/query/sweep"
	"github.com/savant/savant/internal/table/write"
)

// Patch asks how two versions of a model differ. It may call things by their old names or their new ones.
type Patch struct {
	Expressions []string // none stands for the results that both versions have
	Rows        []string // axes to compare them along, as in a [Table]
	Set         Set      // for both versions
	Old, New    Set      // for one alone. A data table's name may be given a file
	KeepGoing   bool     // list a case that fails, and go on
	Labels      bool     // write the models' labels, in place of their names
	Top         int      // if above 0, write only this many cases of each result: those that changed most
}

// Diff is what a patch changed. A Status is "changed", "added", "removed" or "renamed".
// That of a result may also be "undecided", if its bounds overlap, or "failed".
type Diff struct {
	Rules   []RuleChange
	Data    []DataChange
	Results []ResultChange
	Notes   []string

	report *diff.Report
	look   diff.Look
}

// RuleChange is a definition, an input or a table's declaration that differs.
type RuleChange struct {
	Name, Status  string
	OldName       string // if it was renamed
	Before, After string // its text, or "" where there is none
}

// DataChange is a row or a column that came or went, or a field of a row that differs.
type DataChange struct {
	Table, Status string
	Row           string  // "" for a whole column
	Field         string  // such as "bonuses.str"; "" for a whole row
	Before, After *Result // nil where there is none
}

// ResultChange is one case of one result.
type ResultChange struct {
	Result, Status string
	Inputs         map[string]*Result // by the name of the axis
	Before, After  *Result            // nil for a version that has no such case, or fails in it
	Change         *Result            // After less Before, or of their means; nil unless both are numbers
}

// Diff compares the model, as the old version, with a new one. The two may be the same model, with other data or inputs.
func (m *Model) Diff(ctx context.Context, newer *Model, p Patch) (*Diff, error) {
	r, err := m.request(ctx, p.Set, p.Expressions...)
	patch := query.Patch{Old: m.model, Rows: p.Rows, KeepGoing: p.KeepGoing}
	for side, set := range []Set{p.Old, p.New} {
		if err == nil {
			patch.Own[side], err = query.GoSettings(set)
		}
	}
	if err != nil {
		return nil, newError(err)
	}
	r.Model = newer.model
	report, err := r.Diff(ctx, patch)
	if err != nil {
		return nil, newError(err)
	}
	d := &Diff{Notes: diag.Wording(word).Notes(report.Notes), report: report, look: diff.Look{Labels: p.Labels, Top: p.Top}}
	for _, c := range report.Rules {
		d.Rules = append(d.Rules, RuleChange{c.Name, string(c.Status), c.OldName, c.Before, c.After})
	}
	for _, table := range report.Tables {
		for _, c := range table.Rows {
			d.Data = append(d.Data, DataChange{table.Name, string(c.Status), c.Row, c.Field, fieldResult(c.Before), fieldResult(c.After)})
		}
	}
	for _, result := range report.Results {
		for _, c := range result.Changes {
			d.Results = append(d.Results, resultChange(result.Heading(), report.Axes, c))
		}
	}
	return d, nil
}

func resultChange(heading string, axes []string, c diff.Change) ResultChange {
	change := ResultChange{Result: heading, Status: string(c.Status), Inputs: map[string]*Result{}}
	change.Before, change.After = outcomeResult(c.Answers[diff.Old]), outcomeResult(c.Answers[diff.New])
	for i, input := range c.Inputs {
		change.Inputs[axes[i]] = resultOf(input.Value)
	}
	if rise := c.Rise(); rise != nil {
		change.Change = &Result{*rise}
	}
	return change
}

func fieldResult(v *value.Value) *Result {
	if v == nil {
		return nil
	}
	return resultOf(*v)
}

func outcomeResult(outcome *sweep.Outcome) *Result {
	if outcome == nil || outcome.Err != nil {
		return nil
	}
	return &Result{outcome.Answer}
}

// IsEmpty reports whether the versions were found to be the same.
func (d *Diff) IsEmpty() bool { return d.report.IsEmpty() }

// Write writes patch notes in one of the formats of [Model.WriteTable].
func (d *Diff) Write(w io.Writer, format string) error {
	writer, err := query.FormatNamed(format)
	if err == nil {
		err = d.report.Write(w, writer, d.look, write.Options{})
	}
	return newError(err)
}
