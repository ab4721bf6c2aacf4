package query

// Questions that vary inputs along axes: tables, and the questions asked backward.

import (
	"context"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/query/solve"
	"github.com/savant/savant/internal/query/sweep"
	"github.com/savant/savant/internal/table/write"
)

// Table says which inputs a table varies, and how it is headed.
type Table struct {
	sweep.Layout
	Caption string
	Labels  bool       // head it with the model's labels, in place of its names
	Look    write.Look // how it will be written, which decides whether it must be held whole
}

// Table works the expressions out for every combination of the axes. The work is done as the table's lines are read.
func (r Request) Table(ctx context.Context, t Table) (*sweep.Table, error) {
	if t.From == nil && len(t.Rows)+len(t.Columns)+len(t.Pages) == 0 {
		return nil, mistake("a table needs something to sweep").
			WithRemedy(diag.Set("rows", "give an input for its rows", "level=1..9"), diag.Set("from", "name a file of them"))
	}
	isHeld := t.Look.Transpose && t.Look.Wrap == 0 || t.Look.ColourValues
	if t.MaxCells == 0 && isHeld {
		t.MaxCells = sweep.MostHeld
	}
	s, err := sweep.New(ctx, r.Model, r.Query, t.Layout, r.Options())
	if err != nil {
		return nil, err
	}
	table := s.Table(ctx, r.Style, r.Audience)
	table.Caption = t.Caption
	if t.Labels {
		table.UseLabels()
	}
	return table, nil
}

// FormatNamed returns one of the formats that a table can be written in.
func FormatNamed(name string) (write.Format, error) {
	var names []string
	for _, format := range write.Formats() {
		if format.Name == name {
			return format, nil
		}
		names = append(names, format.Name)
	}
	return write.Format{}, mistake("there is no format %q", name).WithHint("it can be %s", diag.Join(names, "or"))
}

// Solve finds where the one expression is true or, with an objective, where it is best.
func (r Request) Solve(ctx context.Context, search solve.Request) (*solve.Answer, error) {
	return solve.Solve(ctx, r.Model, r.searching(search))
}

// Breakpoints finds each value of one input at which any of the expressions changes.
func (r Request) Breakpoints(ctx context.Context, search solve.Request) (*solve.Steps, error) {
	return solve.Breakpoints(ctx, r.Model, r.searching(search))
}

// Weights ranks inputs by what more of each adds to the one expression.
func (r Request) Weights(ctx context.Context, search solve.Request, by solve.Ranking) (*solve.Weights, error) {
	return solve.Weigh(ctx, r.Model, r.searching(search), by)
}

// searching completes a search.
func (r Request) searching(search solve.Request) solve.Request {
	search.Query, search.Options = r.Query, r.Options()
	return search
}
