package savant

import (
	"context"
	"io"

	"github.com/savant/savant/internal/query"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/sweep"
	"github.com/savant/savant/internal/table/write"
)

// Table asks for expressions at every combination of some axes.
//
// An axis is the name of an input, for all its values, or a name with values, such as "level=1..9" or "target=rat,orc".
type Table struct {
	Expressions          []string // none stands for the model's results
	Pages, Rows, Columns []string // axes, outermost first
	Set                  Set
	Caption              string // for [Model.WriteTable]
	Labels               bool   // head the written table with the model's labels, in place of its names

	Where []string // conditions that a row must all meet
	Sort  []string // expressions to order the rows by; "-E" puts the highest E first
	Top   int      // if above 0, the most rows that each page keeps
	// KeepGoing goes on past a cell that fails. The table is then given whole, together with an error that counts such cases.
	KeepGoing bool
}

// Case is one combination of a table's axes.
type Case struct {
	Inputs  map[string]*Result // by the name of the axis
	Results []*Result          // one for each expression; nil for one that failed
	Err     error              // why the first of those failed, or nil
}

// Table works a table out on every core. Its cases come in reading order: by page, then by row, then by column.
func (m *Model) Table(ctx context.Context, t Table) ([]Case, error) {
	table, err := m.sweep(ctx, t, write.Programs)
	if err != nil {
		return nil, newError(err)
	}
	var cases []Case
	for found, err := range table.Cases(ctx) {
		if err != nil {
			return nil, newError(err)
		}
		cases = append(cases, caseOf(found))
	}
	return cases, newError(table.Failure())
}

func caseOf(found sweep.Case) Case {
	c := Case{Inputs: inputsOf(found.Axes, found.Values), Results: make([]*Result, len(found.Answers))}
	for i, outcome := range found.Answers {
		if outcome.Err == nil {
			c.Results[i] = &Result{outcome.Answer}
		} else if c.Err == nil {
			c.Err = newError(outcome.Err)
		}
	}
	return c
}

// WriteTable writes a table as it is worked out. The format is "text", "json", "csv", "tsv", "markdown",
// "wikitext", "bbcode", "html" or "xlsx".
func (m *Model) WriteTable(ctx context.Context, w io.Writer, format string, t Table) error {
	writer, err := query.FormatNamed(format)
	if err != nil {
		return newError(err)
	}
	table, err := m.sweep(ctx, t, writer.Audience)
	if err != nil {
		return newError(err)
	}
	if err := writer.Write(w, &table.Table, write.Options{}); err != nil {
		return newError(err)
	}
	return newError(table.Failure())
}

func (m *Model) sweep(ctx context.Context, t Table, audience write.Audience) (*sweep.Table, error) {
	r, err := m.request(ctx, t.Set, t.Expressions...)
	if err != nil {
		return nil, err
	}
	layout := sweep.Layout{Pages: t.Pages, Rows: t.Rows, Columns: t.Columns, KeepGoing: t.KeepGoing}
	layout.Selection = sweep.Selection{Where: t.Where, Sort: t.Sort, Top: t.Top}
	return r.Shown(report.Style{}, audience).Table(ctx, query.Table{Layout: layout, Caption: t.Caption, Labels: t.Labels})
}
