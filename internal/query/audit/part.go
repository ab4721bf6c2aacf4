package audit

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/savant/savant/internal/table/read"
)

// part is a stretch of a cell's text.
type part struct {
	cell       read.Cell
	start, end int
	meaning    string // if it is not the text, as "no" is for "without a shield"
}

func wholeOf(cell read.Cell) part { return part{cell: cell, end: len(cell.Text)} }

func (p part) text() string { return cmp.Or(p.meaning, p.cell.Text[p.start:p.end]) }

func (p part) standingFor(meaning string) part {
	p.meaning = meaning
	return p
}

// alone returns the part as a cell of its own, in the same notation.
func (p part) alone() read.Cell {
	p.cell.Text = p.text()
	return p.cell
}

func (p part) slice(start, end int) part {
	text := p.text()[start:end]
	start += len(text) - len(strings.TrimLeft(text, " "))
	return part{cell: p.cell, start: p.start + start, end: p.start + start + len(strings.Trim(text, " "))}
}

// split cuts at the given marks, but not at a comma inside a number.
func (p part) split(marks string) []part {
	var pieces []part
	text, start := p.text()+marks[:1], 0
	for at, c := range text {
		inNumber := c == ',' && at+2 < len(text) && unicode.IsDigit(rune(text[at+1]))
		if strings.ContainsRune(marks, c) && !inNumber {
			if piece := p.slice(start, at); piece.start < piece.end {
				pieces = append(pieces, piece)
			}
			start = at + 1
		}
	}
	return pieces
}

// splitBeforeDigits parts "Lv.5" and "Lv5".
func splitBeforeDigits(words []part) []part {
	var all []part
	for _, word := range words {
		text := word.text()
		if at := strings.IndexFunc(text, unicode.IsDigit); at > 0 && unicode.IsLetter(rune(text[0])) {
			all = append(all, word.slice(0, at))
			word = word.slice(at, len(text))
		}
		all = append(all, word)
	}
	return all
}
