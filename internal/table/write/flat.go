package write

import (
	"io"
	"slices"
)

type writer = func(w io.Writer, t *Table, o Options) error

// rearranging lets a format with no spans be transposed and wrapped. Each band
// becomes a table of its own. A format with no titles keeps its pages as keys.
func rearranging(plain writer, hasTitles bool) writer {
	return func(w io.Writer, t *Table, o Options) error {
		if !o.rearranges() {
			return plain(w, t, o)
		}
		out := &buffer{w: w}
		look, gap := Look{Transpose: o.Transpose, Wrap: o.Wrap}, ""
		if !hasTitles {
			t = t.withPagesAsRows()
		}
		heading := func(column int) string { return t.flatHeading(column, !hasTitles || t.HeadsResults()) }
		listHeader := []string{"result", "value"}
		if o.Transpose && len(t.Rows) == 0 && len(t.Columns) == 1 && len(t.Results) == 1 {
			listHeader = []string{t.Columns[0].Name, t.Results[0]}
			heading = func(column int) string { return t.ColumnKey(0, column).Text }
		}
		for p, err := range arrange(t, look, heading) {
			if err != nil {
				return err
			}
			band := p.table(listHeader)
			if p.startsPage || p.title.Text != t.Caption {
				band.Caption = p.title.Text
			}
			out.add(gap)
			if err := plain(out, band, o); err != nil {
				return err
			}
			gap = "\n"
		}
		return out.flush()
	}
}

// table returns the piece with its first row for a header, and each merged cell repeated.
// A single line that has been turned has no such row, and gets listHeader.
func (p piece) table(listHeader []string) *Table {
	header, rows := listHeader, p.rows
	if p.top > 0 {
		header, rows = nil, rows[1:]
		for _, b := range p.rows[0] {
			header = append(header, b.Text)
		}
	}
	return Plain(header, func(yield func([]Cell) bool) {
		cells := make([]Cell, len(header))
		for _, row := range rows {
			for i, b := range row {
				cells[i] = b.Cell
			}
			if !yield(cells) {
				return
			}
		}
	})
}

func (t *Table) withPagesAsRows() *Table {
	joined := *t
	joined.Pages, joined.Rows = nil, slices.Concat(t.Pages, t.Rows)
	joined.Lines = func(yield func(*Line, error) bool) {
		isFirst, spans := true, slices.Repeat([]int{1}, len(joined.Rows))
		for line, err := range t.Lines {
			if err == nil {
				line = &Line{StartsPage: isFirst, Keys: slices.Concat(line.Page, line.Keys), Spans: spans, Cells: line.Cells}
			}
			isFirst = false
			if !yield(line, err) {
				return
			}
		}
	}
	return &joined
}
