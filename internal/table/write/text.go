package write

import (
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/clipperhouse/displaywidth"
)

// A page is measured this many cells at a time. On a longer page, later columns widen as they must.
const cellsMeasuredAtOnce = 200_000

const columnGap = 2

// writeText writes a table for a terminal: numbers to the right of their columns, text to the left.
// Row keys repeat, so that each line can be read, or found with grep, on its own.
func writeText(w io.Writer, t *Table, o Options) error {
	page := textPage{out: buffer{w: w}, table: t, emphasis: o.Emphasis}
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
	widths  []int
	numeric []bool // whether each column has held a number
}

func (p *textPage) start(first *Line) {
	t := p.table
	if p.widths != nil {
		p.out.addByte('\n')
	}
	if title := t.Title(first); title != "" {
		p.out.add(p.emphasize(oneLine(title)) + "\n")
	}
	p.margin = max(len(t.Rows), min(len(t.Columns), 1))
	p.widths = make([]int, p.margin+t.Width())
	p.numeric = make([]bool, len(p.widths))
	p.header = p.headerLines()
	for _, line := range p.header {
		for column, text := range line {
			line[column] = p.measure(column, text)
		}
	}
}

// headerLines gives each column axis a line, named in the margin, and a last line to the row axes and the results.
func (p *textPage) headerLines() [][]string {
	t := p.table
	var lines [][]string
	for level, axis := range t.Columns {
		line := make([]string, len(p.widths))
		line[p.margin-1] = axis.Name
		for column := 0; column < t.Width(); column += t.ColumnSpan(level) {
			line[p.margin+column] = t.ColumnKey(level, column).Text
		}
		lines = append(lines, line)
	}
	if len(t.Rows) == 0 && !t.HeadsResults() {
		return lines
	}
	last := make([]string, len(p.widths))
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
	p.held = append(p.held, make([]string, len(p.widths))...)
	put := func(column int, cell Cell) {
		p.held[start+column] = p.measure(column, cell.Text)
		p.numeric[column] = p.numeric[column] || cell.Kind == Number
	}
	for i, key := range line.Keys {
		put(i, key)
	}
	for i, cell := range line.Cells {
		put(p.margin+i, cell)
	}
}

// measure widens a column for text, and returns the text as it will be shown.
func (p *textPage) measure(column int, text string) string {
	text = oneLine(text)
	p.widths[column] = max(p.widths[column], displaywidth.String(text))
	return text
}

// release writes all that is waiting.
func (p *textPage) release() error {
	if len(p.held) == 0 {
		return nil
	}
	for _, line := range p.header {
		p.addLine(line, p.emphasize)
	}
	if p.header != nil {
		rule := make([]string, len(p.widths))
		for column, width := range p.widths {
			rule[column] = strings.Repeat("─", width)
		}
		p.addLine(rule, nil)
		p.header = nil
	}
	for line := range slices.Chunk(p.held, len(p.widths)) {
		p.addLine(line, nil)
		if err := p.out.spill(); err != nil {
			return err
		}
	}
	p.held = p.held[:0]
	return nil
}

// addLine puts off each run of spaces until text follows it, so that no line ends in them.
func (p *textPage) addLine(texts []string, decorate func(string) string) {
	owed := 0
	for column, text := range texts {
		slack := p.widths[column] - displaywidth.String(text)
		if p.numeric[column] {
			owed, slack = owed+slack, 0
		}
		if text != "" {
			for ; owed > 0; owed-- {
				p.out.addByte(' ')
			}
			if decorate != nil {
				text = decorate(text)
			}
			p.out.add(text)
		}
		owed += slack + columnGap
	}
	p.out.addByte('\n')
}

func (p *textPage) emphasize(text string) string {
	if p.emphasis == nil {
		return text
	}
	return p.emphasis(text)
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
