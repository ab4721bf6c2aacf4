// Package readings finds the columns of a table of observations, and works out how precise their figures are.
package readings

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/table/read"
)

// Find returns the index of the column with a name, however it is spelled.
func Find(records *read.Records, name string) (int, error) {
	headings := make([]string, len(records.Header))
	for i, heading := range records.Header {
		headings[i] = heading.Text
	}
	withoutUnit := func(text string) string { before, _, _ := strings.Cut(text, "("); return read.Key(before) }
	for _, spell := range []func(string) string{strings.TrimSpace, read.Key, withoutUnit} {
		matches := func(heading string) bool { return spell(heading) == spell(name) && spell(name) != "" }
		at := slices.IndexFunc(headings, matches)
		if at < 0 {
			continue
		}
		if other := slices.IndexFunc(headings[at+1:], matches); other >= 0 {
			return 0, diag.Errorf(records.Header[at+1+other].Span, "two columns are called `%s`", name).
				WithNote(records.Header[at].Span, "this is the other").WithHint("rename one of them")
		}
		return at, nil
	}
	return 0, diag.Errorf(records.Header[0].Span, "the table has no column `%s`", name).
		WithHint("its columns are %s", diag.Join(headings, "and")).Suggest(name, headings)
}

// FindNumbers is Find for a column that must hold numbers.
func FindNumbers(records *read.Records, name string) (int, error) {
	at, err := Find(records, name)
	if err != nil || HoldsNumbers(records, at) {
		return at, err
	}
	for _, cell := range Cells(records.Rows, at) {
		if _, ok := cell.Number(); !ok && !IsBlank(cell) {
			return 0, diag.Errorf(cell.Span, "the column `%s` must hold numbers, but this is `%s`", name, cell.Text)
		}
	}
	return 0, diag.Errorf(records.Header[at].Span, "the column `%s` is empty", name)
}

// FindTarget is FindNumbers, but with no name it takes the last column of numbers, and notes that.
func FindTarget(records *read.Records, name string) (at int, notes []diag.Note, err error) {
	if err := refuseLongNumbers(records); err != nil {
		return 0, nil, err
	}
	if name != "" {
		at, err = FindNumbers(records, name)
		return at, nil, err
	}
	for at, heading := range slices.Backward(records.Header) {
		if HoldsNumbers(records, at) {
			return at, []diag.Note{diag.Notef("the target is %q, the last column of numbers", heading.Text)}, nil
		}
	}
	return 0, nil, diag.Errorf(records.Header[0].Span, "no column of the table holds numbers")
}

// refuseLongNumbers keeps a number that is too long to read from passing for text.
func refuseLongNumbers(records *read.Records) error {
	const longest = 1000
	for _, row := range records.Rows {
		for _, cell := range row {
			if len(cell.Text) > longest && strings.Trim(cell.Text, "+-0123456789.,") == "" {
				return diag.Errorf(cell.Span, "this number has more than %d digits, too many to fit", longest).WithHint("round it")
			}
		}
	}
	return nil
}

// Show writes a value as a table would hold it.
func Show(v value.Value) string {
	x, _ := v.Num()
	if v.Kind() != value.KindNumber {
		return v.String()
	}
	if text, ok := x.Terminating(); ok && len(text) < 24 {
		return text
	}
	return x.Significant(12)
}

// Exactly writes a value in full, and a number as a decimal if that ends.
func Exactly(v value.Value) string {
	if x, _ := v.Num(); v.Kind() == value.KindNumber {
		return Decimal(x)
	}
	return v.String()
}

// Decimal is Exactly for a number.
func Decimal(x num.Num) string {
	if text, ends := x.Terminating(); ends {
		return text
	}
	return x.String()
}

// Cells returns one column of the rows.
func Cells(rows [][]read.Cell, at int) []read.Cell {
	cells := make([]read.Cell, len(rows))
	for i, row := range rows {
		cells[i] = row[at]
	}
	return cells
}

// HoldsNumbers reports whether most of a column's filled cells are numbers.
func HoldsNumbers(records *read.Records, at int) bool {
	numbers, others := 0, 0
	for _, row := range records.Rows {
		if _, ok := row[at].Number(); ok || row[at].Fault() != nil {
			numbers++
		} else if !IsBlank(row[at]) {
			others++
		}
	}
	return numbers > 2*others
}

// Line returns the line of the file that a cell is on.
func Line(cell read.Cell) int {
	line, _ := cell.Span.Position()
	return line
}
