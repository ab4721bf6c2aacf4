package write

import (
	"io"
	"slices"
	"strings"
)

// separatedBy returns the writer of CSV or TSV. There is always exactly one
// header line, so pages become leading columns and the caption is left out.
func separatedBy(separator byte) func(io.Writer, *Table, Options) error {
	return func(w io.Writer, t *Table, _ Options) error {
		out := fieldWriter{buffer{w: w}, separator}
		for _, name := range slices.Concat(t.Pages, t.Rows) {
			out.addCells([]Cell{{Text: name}})
		}
		for column := range t.Width() {
			out.addCells([]Cell{{Text: t.flatHeading(column, true)}})
		}
		out.endLine()
		for line, err := range t.Lines {
			if err != nil {
				return err
			}
			out.addCells(line.Page)
			out.addCells(line.Keys)
			out.addCells(line.Cells)
			out.endLine()
			if err := out.spill(); err != nil {
				return err
			}
		}
		return out.flush()
	}
}

type fieldWriter struct {
	buffer
	separator byte
}

// addCells ends each field with the separator.
func (f *fieldWriter) addCells(cells []Cell) {
	for i := range cells {
		text := cells[i].Text
		if cells[i].Kind == Text {
			text = defuse(text)
		}
		if f.needsQuotes(text) {
			text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
		}
		f.data = append(append(f.data, text...), f.separator)
	}
}

// endLine turns the last field's separator into the line's end.
func (f *fieldWriter) endLine() { f.data[len(f.data)-1] = '\n' }

// needsQuotes counts the semicolon too, which encoding/csv cannot be made to do.
// Some spreadsheets split lines there, and would run what follows as a formula.
func (f *fieldWriter) needsQuotes(text string) bool {
	for i := range len(text) {
		if c := text[i]; c == f.separator || c == '"' || c == '\n' || c == '\r' || c == ';' {
			return true
		}
	}
	return false
}

// defuse puts an apostrophe before text that a spreadsheet would run as a formula. Quotes alone do not stop that.
func defuse(text string) string {
	if start := strings.TrimLeft(text, " \n"); start != "" && strings.IndexByte("=+-@\t\r\x00", start[0]) >= 0 {
		return "'" + text
	}
	return text
}
