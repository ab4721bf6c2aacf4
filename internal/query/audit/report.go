package audit

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/table/numeral"
	"github.com/savant/savant/internal/table/read"
)

// Report is what a check found. Its JSON leaves out what a front end must word.
type Report struct {
	Checked int      `json:"checked"` // cells, the wrong ones included
	Wrong   []Wrong  `json:"wrong"`
	Skipped []Skip   `json:"-"`
	Tables  []*Table `json:"-"`
	Notes   []string `json:"notes,omitempty"`
	File    string   `json:"file"`

	page       *read.Page
	lineStarts map[*diag.File][]int
}

// Wrong is a cell that the model contradicts.
type Wrong struct {
	Line      int       `json:"line"`
	Column    string    `json:"column"` // its header
	Published string    `json:"published"`
	Expected  string    `json:"expected"` // in the cell's own notation
	Cause     string    `json:"cause,omitempty"`
	Inputs    string    `json:"inputs,omitempty"`
	Table     int       `json:"table"`
	Cell      read.Cell `json:"-"`

	changes []numeral.Change
	noFix   bool
}

// Skip is a table, or cells of one column, that were not checked.
type Skip struct {
	Line     int       `json:"line"`
	Column   string    `json:"column,omitempty"`
	Reason   diag.Note `json:"-"`
	Cells    int       `json:"cells,omitempty"`
	Doubtful bool      `json:"doubtful,omitempty"` // they are the model's figures, and may be wrong
	Table    int       `json:"table"`
	Cell     read.Cell `json:"-"` // the first of them

	isWanted bool // a mapping asked for it
}

// Table says how one of the page's tables was understood.
type Table struct {
	Number  int           `json:"table"`
	Line    int           `json:"line"`
	Checked int           `json:"checked"`
	Matches []Match       `json:"matches"`
	Assumed []string      `json:"assumed,omitempty"` // inputs that matter, and were left at their defaults
	Notes   []diag.Note   `json:"-"`
	Wrong   []Wrong       `json:"-"`
	Skipped []Skip        `json:"-"`
	Start   diag.Span     `json:"-"`
	Rows    [][]read.Cell `json:"-"` // as on the page; a Wrong's Cell has the Span of one of these
}

// Match is what a header was taken to mean.
type Match struct {
	Header     string `json:"header"`
	Role       string `json:"role"` // input, outcome or result
	Expression string `json:"expression"`
	By         string `json:"by"` // name, similar name, figures or map
	Scale      string `json:"scale,omitempty"`
}

func newReport(name string) *Report {
	return &Report{File: name, Wrong: []Wrong{}, lineStarts: map[*diag.File][]int{}}
}

// Passed reports whether something was checked, and nothing is wrong or in doubt.
func (r *Report) Passed() bool {
	return r.Checked > 0 && len(r.Wrong) == 0 && !r.InDoubt()
}

// Unchecked counts the cells that were skipped, and the tables that were skipped whole. What a mapping leaves out does not count.
func (r *Report) Unchecked() (cells, tables int) {
	for _, s := range r.Skipped {
		if s.Cells == 0 {
			tables++
		} else if !s.isWanted {
			cells += s.Cells
		}
	}
	return cells, tables
}

// InDoubt reports whether some of the model's figures could not be judged.
func (r *Report) InDoubt() bool {
	return slices.ContainsFunc(r.Skipped, func(s Skip) bool { return s.Doubtful })
}

func (r *Report) addTable(number int, table *read.Table) *Table {
	t := &Table{Number: number, Line: r.line(table.Span), Matches: []Match{}, Start: table.Span, Rows: table.Rows}
	r.Tables = append(r.Tables, t)
	return t
}

// line is Span.Position for many spans: it does not count from the top each time.
func (r *Report) line(at diag.Span) int {
	starts, indexed := r.lineStarts[at.File]
	if !indexed {
		start := 0
		for line := range strings.Lines(at.File.Text) {
			starts, start = append(starts, start), start+len(line)
		}
		r.lineStarts[at.File] = starts
	}
	line, _ := slices.BinarySearch(starts, at.Start+1)
	return line
}

// finish puts a table's wrong cells, which are the report's from start on, in the page's order.
// A merged cell is wrong once, however many places it covers, and is rewritten only if all of them allow it.
func (r *Report) finish(t *Table, start int) {
	wrong := r.Wrong[start:]
	slices.SortStableFunc(wrong, func(a, b Wrong) int { return a.Cell.Span.Start - b.Cell.Span.Start })
	r.Wrong = r.Wrong[:start]
	for _, w := range wrong {
		last := len(r.Wrong) - 1
		if last < start || w.Cell.Span != r.Wrong[last].Cell.Span {
			r.Wrong = append(r.Wrong, w)
		} else if w.noFix {
			r.Wrong[last].noFix = true
		}
	}
	t.Wrong = slices.Clip(r.Wrong[start:])
	r.Skipped = append(r.Skipped, t.Skipped...)
	r.Checked += t.Checked
}
