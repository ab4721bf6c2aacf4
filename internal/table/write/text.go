package write

import (
	"io"
	"slices"
	"strings"
	"unicode"
)

// A page is measured this many cells at a time. On a longer page, later columns widen as they must.
const cellsMeasuredAtOnce = 200_000

// writeText writes a table for a terminal: numbers to the right of their columns, text to the left.
// Row keys repeat, so that each line can be read, or found with grep, on its own.
func writeText(w io.Writer, t *Table, o Options) error {
	page := textPage{out: buffer{w: w}, table: t, emphasis: o.Emphasis}
	if page.emphasis == nil {
		page.emphasis = func(text string) string { return text }
	}
	for line, err := range t.Lines {
		if err != nil {
			return err
		}
		if line.StartsPage || len(page.held) >= cellsMeasuredAtOnce {
			if err := page.release(); err != nil {
				return err
			}
		}
		if line.StartsPage {
			page.start(line)
		}
		page.hold(line)
	}
	if err := page.release(); err != nil {
		return err
	}
	return page.out.flush()
}

// textPage holds lines back until their columns have been measured.
type textPage struct {
	out      buffer
	table    *Table
	emphasis func(string) string

	margin  int        // the columns before the results: row headers, or one for the names of the column axes
	header  [][]string // the header lines, until they are written
	held    []string   // the waiting cells, line after line
	columns Columns
}

func (p *textPage) start(first *Line) {
	t := p.table
	if p.columns != nil {
		p.out.addByte('\n')
	}
	if title := t.Title(first); title != "" {
		p.out.add(p.emphasis(oneLine(title)) + "\n")
	}
	p.margin = max(len(t.Rows), min(len(t.Columns), 1))
	p.columns = make(Columns, p.margin+t.Width())
	p.header = p.headerLines()
	for _, line := range p.header {
		for column, text := range line {
			line[column] = oneLine(text)
		}
		p.columns.Measure(line)
	}
}

// headerLines gives each column axis a line, named in the margin, and a last line to the row axes and the results.
func (p *textPage) headerLines() [][]string {
	t := p.table
	var lines [][]string
	for level, axis := range t.Columns {
		line := make([]string, len(p.columns))
		line[p.margin-1] = axis.Name
		for column := 0; column < t.Width(); column += t.ColumnSpan(level) {
			line[p.margin+column] = t.ColumnKey(level, column).Text
		}
		lines = append(lines, line)
	}
	if len(t.Rows) == 0 && !t.HeadsResults() {
		return lines
	}
	last := make([]string, len(p.columns))
	copy(last, t.Rows)
	if t.HeadsResults() {
		for column := range t.Width() {
			last[p.margin+column] = t.Results[column%len(t.Results)]
		}
	}
	return append(lines, last)
}

func (p *textPage) hold(line *Line) {
	start := len(p.held)
	for _, cell := range line.Keys {
		p.put(len(p.held)-start, cell)
	}
	if len(line.Keys) < p.margin {
		p.put(0, Cell{})
	}
	for _, cell := range line.Cells {
		p.put(len(p.held)-start, cell)
	}
	p.columns.Measure(p.held[start:])
}

func (p *textPage) put(column int, cell Cell) {
	p.held = append(p.held, oneLine(cell.Text))
	p.columns[column].Right = p.columns[column].Right || cell.Kind == Number
}

// release writes all that is waiting.
func (p *textPage) release() error {
	if len(p.held) == 0 {
		return nil
	}
	if p.header != nil {
		emphasized, rule := slices.Clone(p.columns), make([]string, len(p.columns))
		for i, column := range p.columns {
			emphasized[i].Paint, rule[i] = p.emphasis, strings.Repeat("─", column.width)
		}
		for _, line := range p.header {
			p.out.data = emphasized.AppendLine(p.out.data, line)
		}
		p.out.data = p.columns.AppendLine(p.out.data, rule)
		p.header = nil
	}
	for line := range slices.Chunk(p.held, len(p.columns)) {
		p.out.data = p.columns.AppendLine(p.out.data, line)
		if err := p.out.spill(); err != nil {
			return err
		}
	}
	p.held = p.held[:0]
	return nil
}

// oneLine turns control characters into spaces, so that text can neither break a line nor command a terminal.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
