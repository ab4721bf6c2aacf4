// Package write prints tables. A Table describes its headers in advance and
// streams its lines, so a writer needs memory for one line, however many follow.
package write

import (
	"iter"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/num"
)

// Kind says what a Cell holds.
type Kind uint8

// The kinds of cell.
const (
	Text   Kind = iota // may be a user's words, which a writer must keep from becoming markup or a formula
	Number             // a sign, digits and separators, which need no escaping
	Bool               // "true" or "false"
)

// Cell is one entry of a table. The zero Cell is blank.
type Cell struct {
	Kind       Kind
	IsEstimate bool    // it comes from a sample
	Text       string  // as it is to be shown
	Value      num.Num // the unrounded value of a Number
	JSON       string  // the whole answer, for the JSON format; "" if Text says it all
}

// Axis is one level of column headers.
type Axis struct {
	Name string
	Len  int
	Key  func(i int) Cell
}

// Table is one or more pages of lines under the same headers. Each list of
// axes nests, outermost first. There is a column for each result under each
// combination of the column axes.
type Table struct {
	Caption string
	Pages   []string // the names of the axes that tell pages apart
	Rows    []string // the names of the row headers
	Columns []Axis
	Results []string
	Groups  map[string]string // for the name of an axis, the group that it shares a colour with; may be nil
	Formats []num.Format      // how a spreadsheet is to show each result; may be nil
	// Lines yields the lines in order, or an error and then nothing more.
	// A Line and its slices hold only until the next is yielded.
	Lines iter.Seq2[*Line, error]
}

// Line is one row of a page.
type Line struct {
	StartsPage bool
	Page       []Cell // one for each of Table.Pages
	Keys       []Cell // one for each of Table.Rows
	Spans      []int  // how many lines each key covers from here on; 0 where it continues from above
	Cells      []Cell // one for each column
}

// Plain returns a table of one page with a single header line and no axes.
func Plain(header []string, rows iter.Seq[[]Cell]) *Table {
	return &Table{Results: header, Lines: func(yield func(*Line, error) bool) {
		line := Line{StartsPage: true}
		for line.Cells = range rows {
			if !yield(&line, nil) {
				return
			}
			line.StartsPage = false
		}
	}}
}

func (t *Table) axisNames() []string {
	names := slices.Concat(t.Pages, t.Rows)
	for _, axis := range t.Columns {
		names = append(names, axis.Name)
	}
	return names
}

// Width returns the number of columns, row headers aside.
func (t *Table) Width() int { return t.ColumnSpan(-1) }

// ColumnSpan returns how many columns lie under each key of Columns[level].
func (t *Table) ColumnSpan(level int) int {
	span := len(t.Results)
	for _, axis := range t.Columns[level+1:] {
		span *= axis.Len
	}
	return span
}

// ColumnKey returns the key of Columns[level] that stands over a column.
func (t *Table) ColumnKey(level, column int) Cell {
	axis := t.Columns[level]
	return axis.Key(column / t.ColumnSpan(level) % axis.Len)
}

// HeadsResults reports whether the results need a header line of their own.
// The one result of a grid is named by the Title instead.
func (t *Table) HeadsResults() bool { return len(t.Columns) == 0 || len(t.Results) > 1 }

// Title returns the caption of the page that line is on, or "".
func (t *Table) Title(line *Line) string {
	title := t.Caption
	switch {
	case t.HeadsResults() || mentions(title, t.Results[0]):
	case title == "":
		title = t.Results[0]
	default:
		title += ": " + t.Results[0]
	}
	keys := make([]string, len(t.Pages))
	for i, name := range t.Pages {
		keys[i] = name + " = " + line.Page[i].Text
	}
	if title != "" && len(keys) > 0 {
		title += ": "
	}
	return title + strings.Join(keys, ", ")
}

// mentions reports whether a caption has a name in it, as whole words.
func mentions(caption, name string) bool {
	spaced := func(text string) string { return " " + strings.ToLower(text) + " " }
	return strings.Contains(spaced(caption), spaced(name))
}

// flatHeading describes a column in one piece, as "damage (level=3, size=small)",
// for formats with a single header line.
func (t *Table) flatHeading(column int, withResult bool) string {
	result := t.Results[column%len(t.Results)]
	if len(t.Columns) == 0 {
		return result
	}
	keys := make([]string, len(t.Columns))
	for level, axis := range t.Columns {
		keys[level] = axis.Name + "=" + t.ColumnKey(level, column).Text
	}
	if !withResult {
		return strings.Join(keys, ", ")
	}
	return result + " (" + strings.Join(keys, ", ") + ")"
}

// Hold reads the lines now, and keeps them for writing. It shows each to check, whose error ends it.
func (t *Table) Hold(check func(*Line) error) error {
	var lines []*Line
	for line, err := range t.Lines {
		if err == nil {
			err = check(line)
		}
		if err != nil {
			return err
		}
		lines = append(lines, &Line{line.StartsPage, slices.Clone(line.Page), slices.Clone(line.Keys), slices.Clone(line.Spans), slices.Clone(line.Cells)})
	}
	t.Lines = func(yield func(*Line, error) bool) {
		for _, line := range lines {
			if !yield(line, nil) {
				return
			}
		}
	}
	return nil
}

// Texts is Plain for cells that are all text.
func Texts(header []string, rows [][]string) *Table {
	lines := make([][]Cell, len(rows))
	for i, row := range rows {
		for _, text := range row {
			lines[i] = append(lines[i], Cell{Text: text})
		}
	}
	return Plain(header, slices.Values(lines))
}
