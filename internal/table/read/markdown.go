package read

import (
	"strings"
	"unicode/utf8"
)

// readMarkdown reads pipe tables: a header, a line of dashes, and rows up to the first line with no pipe.
func (r *pageReader) readMarkdown() {
	if !strings.Contains(r.file.Text, "|") {
		return
	}
	lines := r.lines()
	for i := 0; i+1 < len(lines); i++ {
		if !startsMarkdownTable(lines[i:]) || i > 0 && isRule(lines[i-1].content()) && strings.Contains(lines[i-1].text, "+") {
			continue
		}
		isQuoted := strings.HasPrefix(lines[i+1].content(), ">")
		table := &Table{Span: pointAt(r.file, lines[i].start), Rows: [][]Cell{r.markdownRow(lines[i], isQuoted, heading)}}
		for i += 2; i < len(lines) && strings.Contains(lines[i].text, "|") && !startsMarkdownTable(lines[i:]); i++ {
			table.Rows = append(table.Rows, r.markdownRow(lines[i], isQuoted, 0))
		}
		i--
		r.blankOut(table.Span.Start, lines[i].end())
		if r.err == nil {
			if r.err = table.square(r.room); countFilledRows(table) > 1 {
				r.tables = append(r.tables, table)
			}
		}
	}
}

func (r *pageReader) markdownRow(l line, isQuoted bool, kind trait) []Cell {
	if isQuoted {
		l = l.from(strings.TrimLeft(l.text, "> "))
	}
	return r.cells(barFields(l), markdownMarkup|kind)
}

func countFilledRows(table *Table) int {
	n := 0
	for _, row := range table.Rows {
		n += min(filled(row), 1)
	}
	return n
}

func startsMarkdownTable(lines []line) bool {
	return len(lines) > 1 && strings.Contains(lines[0].text, "|") && isMarkdownRule(lines[1].content())
}

func isMarkdownRule(text string) bool {
	isBlankRow := strings.Contains(text, " - ") && !strings.Contains(text, "--")
	return strings.Trim(text, "|-: \t>") == "" && strings.Contains(text, "|") && strings.Contains(text, "-") && !isBlankRow
}

const bars = "|│┃║"

// barFields splits a line at its pipes or box-drawing bars. Those at its ends are only a frame.
func barFields(l line) []line {
	var fields []line
	start := 0
	for at, c := range l.text {
		if (c == '|' || c >= utf8.RuneSelf) && strings.ContainsRune(bars, c) && (at == 0 || l.text[at-1] != '\\') {
			fields = append(fields, line{l.start + start, l.text[start:at]})
			start = at + utf8.RuneLen(c)
		}
	}
	if last := (line{l.start + start, l.text[start:]}); last.content() != "" {
		fields = append(fields, last)
	}
	// Where lines have no frame, a wide blank before the first bar is an empty cell.
	isFramed := l.from(l.text[start:]).content() == ""
	if len(fields) > 0 && strings.Trim(fields[0].content(), "> ") == "" && (isFramed || len(fields[0].text) < 3) {
		return fields[1:]
	}
	return fields
}
