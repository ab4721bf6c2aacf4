package query

import (
	"context"
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/diff"
)

// Patch says what a request's model is compared with, and where.
type Patch struct {
	Old       *resolve.Model
	Own       [2][]resolve.Setting // the settings of the old version alone, and of the new
	Rows      []string
	MaxCases  int
	KeepGoing bool
}

// Diff finds which rules, data rows and results have changed from an old version to the request's model.
func (r Request) Diff(ctx context.Context, p Patch) (*diff.Report, error) {
	return diff.Compare(ctx, diff.Request{
		Models: [2]*resolve.Model{p.Old, r.Model}, Own: p.Own, Query: r.Query,
		Axes: p.Rows, MaxCases: p.MaxCases, KeepGoing: p.KeepGoing, Options: r.Options(),
	})
}

// TableFor returns the name of the model's data table that a file is a version of: the only one, or the one that shares most columns with it.
func TableFor(model *resolve.Model, file string) (string, error) {
	var tables []string
	for _, name := range model.Names() {
		if model.Definition(name).Kind == ir.DefData {
			tables = append(tables, name)
		}
	}
	switch len(tables) {
	case 0:
		return "", mistake("%s has no data table that %s could stand for", model.Name, file)
	case 1:
		return tables[0], nil
	}
	var best []string
	var failure error
	mostShared := 0.0
	for _, name := range tables {
		replaced, err := model.WithData([]resolve.Setting{{Name: name, Value: file}})
		if err != nil {
			failure = err
			continue
		}
		switch shared := overlap(columnsOf(model, name), columnsOf(replaced, name)); {
		case best == nil || shared > mostShared:
			best, mostShared = []string{name}, shared
		case shared == mostShared:
			best = append(best, name)
		}
	}
	switch len(best) {
	case 0:
		return "", failure
	case 1:
		return best[0], nil
	}
	return "", mistake("%s could stand for the table %s", file, diag.Join(best, "or")).WithHint("say which, as in `%s=%s`", best[0], file)
}

func columnsOf(model *resolve.Model, table string) []string {
	rows := model.Definition(table).Def.Body.Value.Items()
	if len(rows) == 0 {
		return nil
	}
	return rows[0].Shape().Names
}

// overlap returns the share of all the names that both lists have.
func overlap(a, b []string) float64 {
	onlyInA := slices.DeleteFunc(slices.Clone(a), func(name string) bool { return slices.Contains(b, name) })
	return float64(len(a)-len(onlyInA)) / float64(max(len(b)+len(onlyInA), 1))
}
