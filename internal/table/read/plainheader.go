package read

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/table/numeral"
)

// lacksCorner reports whether the first row is the values along the top of a grid, with nothing before them.
func lacksCorner(rows [][]Cell, above []line) bool {
	top := rows[0]
	hasHeader := len(above) > 0 && len(wordsOf(above[0])) == len(top)+1
	hasWords := slices.ContainsFunc(top, func(c Cell) bool { return c.Figure().Shape < numeral.Single })
	isLabelled := len(top) > 0 && top[0].Figure().Label != "" && top[0].Figure().Label == top[len(top)-1].Figure().Label
	isSeries := len(rows) > 2 && countFigures(top) == len(top) || len(rows) > 1 && isLabelled && !hasWords
	return isSeries && len(top) == len(rows[1])-1 && !hasHeader
}

// markRuledHeader makes headers of the rows above the first rule, unless that closes the table or sets off its total.
func markRuledHeader(rows [][]Cell, aboveRule int) {
	if aboveRule > mostHeaderRows || aboveRule == len(rows) || aboveRule > 1 && isTotal(rows[aboveRule]) {
		return
	}
	for _, row := range rows[:aboveRule] {
		for j := range row {
			row[j].traits |= heading
		}
	}
}

// headerFor reads the line above rows of figures as their header, if it can be one.
func (r *pageReader) headerFor(table *Table, above line) []Cell {
	first, words := table.Rows[0], wordsOf(above)
	text := above.content()
	const mostWords = 100
	isTitle := strings.HasSuffix(text, ":") || strings.HasSuffix(text, ".") || headingLevel(text) > 0
	if isTitle || countFigures(first) == 0 || len(words) < len(first) || len(words) > min(4*len(first), mostWords) {
		return nil
	}
	// Rows that start with names may run the other way, and need no header.
	repeatsLabel := len(table.Rows) > 1 && len(table.Rows[1]) > 0 && sameText(first[0], table.Rows[1][0])
	runsAcross := countFigures(first) > 2 && len(first) > len(table.Rows) || r.knows(line{text: first[0].Text})
	if !first[0].isFigure() && (repeatsLabel || runsAcross) && len(words) > len(first) {
		return nil
	}
	fields := r.groupWords(above, words, len(first))
	if fields == nil && first[0].isFigure() {
		table.Doubt = headerDoubt(r.cell(above.start, above.end(), anyMarkup), len(words), len(first))
		fields = words[:len(first)]
	}
	if fields == nil {
		return nil
	}
	return r.cells(fields, anyMarkup|heading)
}

// groupWords parts a header's words into the given number of names. A name
// that the caller knows counts most, then one that starts with a capital. It
// returns nil unless one way is better than all others.
func (r *pageReader) groupWords(l line, words []line, names int) []line {
	type way struct {
		score, ties int
		fields      []line
	}
	best := make([]way, len(words)+1) // by the number of words used
	best[0].ties = 1
	for range names {
		next := make([]way, len(words)+1)
		for used, from := range best {
			for end := used + 1; from.ties > 0 && end <= min(used+longestLabel, len(words)); end++ {
				name := l.between(words[used], words[end-1])
				switch score := from.score + r.nameScore(name.text, end-used); {
				case next[end].ties == 0 || score > next[end].score:
					next[end] = way{score, from.ties, append(from.fields[:len(from.fields):len(from.fields)], name)}
				case score == next[end].score:
					next[end].ties++
				}
			}
		}
		best = next
	}
	if whole := best[len(words)]; whole.ties == 1 {
		return whole.fields
	}
	return nil
}

func (r *pageReader) nameScore(name string, words int) int {
	score := 0
	if first, _ := utf8.DecodeRuneInString(name); unicode.IsUpper(first) {
		score++
	}
	if r.known != nil && r.known(name) {
		score += 4 * words
	}
	return score
}

func headerDoubt(header Cell, words, columns int) *diag.Error {
	return diag.Errorf(header.Span, "this header has %d words for %d columns, and it is not clear which go together", words, columns).
		WithHint("put two spaces or a tab between the headers")
}
