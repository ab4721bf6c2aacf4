package read

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/table/chars"
)

// blockReader sorts rows into titles, headers, data and notes.
type blockReader struct {
	rows     [][]Cell
	titles   []Cell // above the table
	sections []Cell // the titles that wait for the next block
	current  *Block
	blocks   []*Block
}

func blocksOf(rows [][]Cell) []*Block {
	r := blockReader{rows: rows}
	var start int
	start, r.titles = r.preamble()
	for i := start; i < len(rows); i++ {
		switch row := rows[i]; {
		case filled(row) == 0:
		case r.current == nil || r.startsHeader(i):
			i = r.readHeader(i)
		case r.isAside(i):
			r.sections = withNearest(row[0], r.sections)
		case r.sumsUp(i):
			r.current.Totals = append(r.current.Totals, row)
		default:
			if len(r.sections) > 0 {
				r.open(slices.Concat(r.sections, r.titles), r.current.Header)
			}
			r.current.Rows = append(r.current.Rows, row)
		}
	}
	var blocks []*Block
	for _, block := range r.blocks {
		if len(block.Rows) > 0 || len(r.blocks) == 1 {
			block.fillDittos()
			blocks = append(blocks, block.unfolded())
		}
	}
	return blocks
}

// readHeader opens a block for the header at row i, unless it only repeats the last. It returns the last row that it has read.
func (r *blockReader) readHeader(i int) int {
	end := r.headerEnd(i)
	if r.current != nil && r.repeatsCorner(i, r.current.Header) {
		end = i + len(r.current.Header)
	}
	switch {
	case r.current == nil, len(r.sections) > 0:
		r.open(slices.Concat(r.sections, r.titles), r.rows[i:end])
	case !sameHeader(r.current.Header, r.rows[i:end]):
		r.open(r.current.Titles, r.rows[i:end])
	}
	if len(r.current.Header) == 0 {
		r.current.Rows = append(r.current.Rows, r.rows[i])
	}
	return max(i, end-1)
}

// sumsUp reports whether a row is one of totals. Among rows with names, it must be the last of them.
func (r *blockReader) sumsUp(i int) bool {
	rows := r.current.Rows
	return isTotal(r.rows[i]) && len(rows) > 0 && (i == len(r.rows)-1 || rows[0][0].isFigure() || filled(r.rows[i+1]) <= 1)
}

// No header is deeper than mostHeaderRows, and only the nearest mostTitles are kept.
const (
	mostHeaderRows = 8
	mostTitles     = 12
)

func (r *blockReader) open(titles []Cell, header [][]Cell) {
	r.current, r.sections = &Block{Titles: titles, Header: header}, nil
	r.blocks = append(r.blocks, r.current)
}

// preamble passes the titles, comments and export details above the table.
func (r *blockReader) preamble() (start int, titles []Cell) {
	widest := 0
	for _, row := range r.rows {
		widest = max(widest, filled(row))
	}
	for ; start < len(r.rows); start++ {
		row := r.rows[start]
		n := filled(row)
		if n == 0 {
			continue
		}
		if widest == 1 {
			break
		}
		first := firstFilled(row)
		setApart := slices.ContainsFunc(r.rows[start:min(start+mostTitles, len(r.rows)-1)], isEmptyRow)
		isComment := strings.HasPrefix(first.Text, "# ") && !chars.HasPrefixFold(first.Text, "# of ") && (n < widest || setApart)
		// A lone cell further right may name the columns under it, unless a gap follows.
		isTitle := n == 1 && (row[0].Text != "" && !first.isFigure() || start+1 < len(r.rows) && isEmptyRow(r.rows[start+1]))
		switch {
		case n == 1 && r.namesFirstColumn(start):
			return start, titles
		case isComment, isTitle:
		case (n == 2 || n == 3 && setApart && row[1].isFigure() && countFigures(row) == 1) && filled(row[:2]) == 2 && r.isDetail(start, widest, setApart):
			first.Text = strings.TrimSuffix(first.Text, ":") + ": " + row[1].Text
		default:
			return start, titles
		}
		titles = withNearest(first, titles)
	}
	return start, titles
}

// namesFirstColumn reports whether a row is a header whose other cells are blank, right above the data.
func (r *blockReader) namesFirstColumn(i int) bool {
	row := r.rows[i]
	return row[0].Text != "" && row[1].is(heading) && row[1].Text == "" && i+1 < len(r.rows) && !isHeadingRow(r.rows[i+1])
}

func withNearest(title Cell, titles []Cell) []Cell {
	return append([]Cell{title}, titles[:min(len(titles), mostTitles)]...)
}

// isDetail reports whether a row is a name and a value above the table, perhaps with a remark, rather than its header.
// It is if a better header follows before any data does.
func (r *blockReader) isDetail(i, widest int, setApart bool) bool {
	name, value := r.rows[i][0], r.rows[i][1]
	if name.isFigure() || name.is(heading) && value.is(heading) {
		return false
	}
	hasColon := strings.HasSuffix(name.Text, ":")
	for _, below := range r.rows[i+1 : min(i+mostTitles, len(r.rows))] {
		n := filled(below)
		isNames := n == widest && countFigures(below) == 0
		switch {
		case below[0].isFigure():
			return false
		case n == 3 && countFigures(below) == 1 && filled(r.rows[i]) == 3:
		case n > 2:
			return isNames || setApart && (filled(r.rows[i]) == 2 || countFigures(below) == 0) || hasColon
		case isNames && setApart:
			return hasColon || chars.HasDigits(value.Text)
		}
	}
	return false
}

// isAside reports whether a row is a section's title or a note, rather than a row with only its first cell filled in.
func (r *blockReader) isAside(i int) bool {
	row, current := r.rows[i], r.current
	first := row[0]
	switch {
	case len(row) == 1 || filled(row) != 1 || first.Text == "":
		return false
	case row[1].is(merged):
		return !first.is(merged)
	case first.isFigure():
		return false
	case row[1].is(absent) && (looksLikeNote(first.Text) || first.is(unexpanded|presumed)):
		return true
	}
	key := r.rows[min(i+1, len(r.rows)-1)][0]
	if len(current.Rows) > 0 {
		key = current.Rows[0][0]
	}
	isUnlikeKeys := key.isFigure() || first.is(heading) && !key.is(heading)
	atEnd := !slices.ContainsFunc(r.rows[i:min(i+mostTitles, len(r.rows))], func(row []Cell) bool { return filled(row) > 1 })
	isFootnote := atEnd && (filled(r.rows[i-1]) == 0 || len(r.sections) > 0 || isMarkedAsNote(first.Text))
	return isUnlikeKeys || isFootnote || i+1 < len(r.rows) && r.startsHeader(i+1)
}

func looksLikeNote(text string) bool {
	return strings.Count(text, " ") > 4 || strings.Contains(text, ": ") || isMarkedAsNote(text)
}

// isMarkedAsNote reports whether a text can hardly be a row's name, as "Potion: Greater" can.
func isMarkedAsNote(text string) bool {
	word, _, hasColon := strings.Cut(strings.ToLower(text), ": ")
	isSentence := strings.Count(text, " ") > 2 && strings.HasSuffix(text, ".")
	return strings.IndexAny(text, "*†#") == 0 || hasColon && chars.IsOneOf(word, "note notes nb source sources updated") || isSentence
}
