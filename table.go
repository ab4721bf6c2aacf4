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
}

// Case is one combination of a table's axes.
type Case struct {
	Inputs  map[string]*Result // by the name of the axis
	Results []*Result          // one for each expression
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
		cases = append(cases, Case{inputsOf(found.Axes, found.Values), resultsOf(found.Answers)})
	}
	return cases, nil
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
	return newError(writer.Write(w, &table.Table, write.Options{}))
}

func (m *Model) sweep(ctx context.Context, t Table, audience write.Audience) (*sweep.Table, error) {
	r, err := m.request(ctx, t.Set, t.Expressions...)
	if err != nil {
		return nil, err
	}
	layout := sweep.Layout{Pages: t.Pages, Rows: t.Rows, Columns: t.Columns}
	return r.Shown(report.Style{}, audience).Table(ctx, query.Table{Layout: layout, Caption: t.Caption, Labels: t.Labels})
}
