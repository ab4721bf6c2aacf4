package read

import (
	"slices"
	"strings"
	"unicode"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/table/chars"
	"github.com/savant/savant/internal/table/inline"
	"github.com/savant/savant/internal/table/numeral"
)

// Cell is one place in a table.
type Cell struct {
	Text string    // what a reader sees: no markup, and single plain spaces
	Span diag.Span // its source; the cells under a merged cell all have that cell's Span

	traits trait
	detail *detail // or nil
}

// detail is what only a few cells have.
type detail struct {
	verbatim    string // if it is not Text
	keys, items []Cell // of a JSON object or array
	unit        string // of a column, if a header row of units gives it
	fault       *diag.Error
}

type trait uint32

const (
	heading      trait = 1 << iota // the markup calls it a header
	merged                         // it repeats the merged cell above it or to its left
	absent                         // its row ended before it
	unexpanded                     // it holds a template, whose output is unknown
	presumed                       // it holds a template, which is taken to show what it is given
	typed                          // it was stored as a number, so its point is a decimal point
	decimalComma                   // "1,234" is a little over 1, and "1.234" over 1000
	sharedUnit                     // its column holds only numbers, so a word after one is a unit
	adrift                         // its line of plain text has too few or too many cells to tell its column
	faulty                         // a workbook has it as an error, or as a formula with no value
	quoted                         // it is a JSON string
	array                          // it is a JSON array
	object                         // it is a JSON object
)

// The high bits of a trait say which kinds of markup the cell's source may hold.
const (
	wikiMarkup     = trait(inline.Wiki|inline.Templates) << 16
	markdownMarkup = trait(inline.Any&^inline.Templates) << 16
	htmlMarkup     = trait(inline.HTML) << 16
	bbcodeMarkup   = trait(inline.BBCode) << 16
	anyMarkup      = trait(inline.Any) << 16
)

func (t trait) markup() inline.Markup { return inline.Markup(t >> 16) }

func (c Cell) is(t trait) bool { return c.traits&t != 0 }

// Unexpanded reports whether the cell holds a wiki template, so that Text is not what a reader sees.
func (c Cell) Unexpanded() bool { return c.is(unexpanded) }

// Presumed reports whether the cell holds a wiki template that is only presumed to show Text, as {{Coins|500}} is to show 500.
func (c Cell) Presumed() bool { return c.is(presumed) }

// Verbatim returns the text of a spreadsheet's or JSON's cell with all its spaces and line breaks. Of any other it returns Text.
func (c Cell) Verbatim() string {
	if c.detail != nil && c.detail.verbatim != "" {
		return c.detail.verbatim
	}
	return c.Text
}

// storedCell makes a cell of a text that is stored as it is, with no markup.
func storedCell(text string, span diag.Span) Cell {
	cell := Cell{Text: chars.Tidy(text), Span: span}
	isDebris := func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }
	if cell.Text != text && !strings.ContainsFunc(text, isDebris) {
		cell.detail = &detail{verbatim: text}
	}
	return cell
}

// Adrift reports whether the cell's line of plain text has too few or too many cells to tell which column it is in.
func (c Cell) Adrift() bool { return c.is(adrift) }

// IsTemplateRow reports whether a row is only a wiki template, which may stand for any cells.
func IsTemplateRow(row []Cell) bool {
	return len(row) > 1 && row[0].is(unexpanded|presumed) && row[1].is(absent)
}

// Figure reads the cell in the notation of its column.
func (c Cell) Figure() numeral.Figure {
	if c.is(unexpanded) {
		return numeral.Figure{Shape: numeral.Words}
	}
	if c.traits.markup() == 0 && strings.HasPrefix(c.Text, "(") {
		if loss, ok := numeral.ReadLoss(c.Text, c.is(decimalComma)); ok {
			return loss
		}
	}
	return numeral.Read(c.Text, c.is(decimalComma))
}

// Number returns the cell's number, if it holds just one, with at most a unit and footnote marks.
func (c Cell) Number() (numeral.Number, bool) {
	f := c.Figure()
	if !isOneNumber(f) || c.detail != nil && c.detail.fault != nil {
		return numeral.Number{}, false
	}
	return f.Numbers[0], f.Unit == "" || c.is(sharedUnit) || numeral.IsCommonUnit(f.Unit)
}

func isOneNumber(f numeral.Figure) bool {
	return f.Shape == numeral.Single && f.Label == "" && f.Bound == 0 && f.Remark == "" && f.Average == nil
}

// Name returns the cell's text without footnote marks.
func (c Cell) Name() string { return numeral.WithoutFootnotes(c.Text) }

// isFigure reports whether the cell holds numbers rather than a name, such as "Level 5", that has one in it.
func (c Cell) isFigure() bool {
	if chars.AllDigits(c.Text) {
		return c.Text != ""
	}
	if !chars.HasDigits(c.Text) {
		return false
	}
	f := c.Figure()
	return f.Shape >= numeral.Single && f.Label == "" && (f.Unit == "" || numeral.IsCommonUnit(f.Unit))
}

func (c Cell) repeated() Cell {
	c.traits |= merged
	return c
}

// filled counts the cells that have text of their own.
func filled(row []Cell) int {
	n := 0
	for i, cell := range row {
		if cell.Text != "" && (i == 0 || cell.Span != row[i-1].Span) {
			n++
		}
	}
	return n
}

func countFigures(row []Cell) int {
	n := 0
	for _, cell := range row {
		if cell.isFigure() {
			n++
		}
	}
	return n
}

func firstFilled(row []Cell) Cell {
	return row[slices.IndexFunc(row, func(c Cell) bool { return c.Text != "" })]
}

func sameText(a, b Cell) bool {
	return a.Text == b.Text || chars.StartsWithLetter(a.Text) && chars.StartsWithLetter(b.Text) && Key(a.Text) == Key(b.Text)
}

func isEmptyRow(row []Cell) bool { return filled(row) == 0 }
