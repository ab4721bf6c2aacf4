package read

// A number is read without its unit, which is sound only while a column has one unit.
// Nothing is converted, as the model cannot say which unit it expects.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/table/chars"
	"github.com/savant/savant/internal/table/numeral"
)

// measure is a cell that holds one number, and the unit that is written with it.
type measure struct {
	cell *Cell
	unit numeral.Unit // the zero Unit for a bare number
}

// markUnits gives each column of a list its unit.
func (r *Records) markUnits() {
	for j, heading := range r.Header {
		hasUnit := func(row []Cell) bool {
			return chars.HasDigits(row[j].Text) && strings.Trim(row[j].Text, "0123456789.,-") != ""
		}
		if slices.ContainsFunc(r.Rows, hasUnit) {
			markOtherUnits(heading, r.measures(j))
		}
	}
}

// measures returns a column's numbers but for zeros, which are the same in any unit.
// Any word is a unit in a column where it follows every number.
func (r *Records) measures(j int) []measure {
	var all []measure
	word, uses, isShared := "", 0, true
	for _, row := range r.Rows {
		f := row[j].Figure()
		if f.Shape == numeral.Blank {
			continue
		}
		singular := strings.TrimSuffix(f.Unit, "s")
		isShared = isShared && f.Unit != "" && (uses == 0 || singular == word) && strings.Contains(row[j].Text, " "+f.Unit)
		word = singular
		uses++
		if isOneNumber(f) && (f.Unit == "" || numeral.IsCommonUnit(f.Unit)) && !f.Numbers[0].Value().IsZero() {
			all = append(all, measure{&row[j], numeral.UnitOf(cmp.Or(f.Numbers[0].Currency(), f.Unit))})
		}
	}
	for i := 0; isShared && uses > 1 && i < len(r.Rows); i++ {
		r.Rows[i][j].traits |= sharedUnit
	}
	return all
}

// markOtherUnits makes it a mistake to use a cell whose unit is not the column's: that in
// the heading, or else the first. A column headed "value" may have one of each quantity.
func markOtherUnits(heading Cell, measures []measure) {
	isMixed := chars.IsOneOf(Key(heading.Text), "value values")
	settled := map[string]measure{}
	quantityOf := func(m measure) string {
		if isMixed {
			return m.unit.Quantity
		}
		return ""
	}
	if stated := (measure{&heading, unitInHeading(heading)}); stated.unit.Name != "" {
		settled[quantityOf(stated)] = stated
	}
	bare := slices.IndexFunc(measures, func(m measure) bool { return m.unit.Name == "" })
	for _, m := range measures {
		first, isSettled := settled[quantityOf(m)]
		switch {
		case m.unit.Name == "":
			continue
		case isSettled:
		case bare >= 0 && m.unit.HasMultiples() && !isMixed:
			first = measures[bare]
		default:
			settled[quantityOf(m)] = m
			continue
		}
		if first.unit != m.unit {
			fault := diag.Errorf(m.cell.Span, "%s is not in the same unit as %s", m.cell.Text, first.cell.Text).
				WithNote(first.cell.Span, "the column's unit is taken from here").WithHint("write the whole column in one unit")
			m.cell.detail = &detail{verbatim: m.cell.Verbatim(), fault: fault}
		}
	}
}

// unitInHeading reads "Time (s)", "Time [s]" or "Time in seconds".
func unitInHeading(heading Cell) numeral.Unit {
	if heading.detail != nil && numeral.IsCommonUnit(heading.detail.unit) {
		return numeral.UnitOf(heading.detail.unit)
	}
	text := strings.TrimRight(heading.Text, ")]")
	start := strings.LastIndexAny(text, "([") + 1
	if start == 0 && strings.Contains(text, " in ") {
		start = strings.LastIndex(text, " in ") + len(" in ")
	}
	if start == 0 || !numeral.IsCommonUnit(text[start:]) {
		return numeral.Unit{}
	}
	return numeral.UnitOf(text[start:])
}
