package read

// A number is read without its unit, which is sound only while a column has one unit.
// Nothing is converted, as the model cannot say which unit it expects.

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/table/chars"
	"github.com/savant/savant/internal/table/numeral"
)

// markUnits gives each column of a list its unit.
func (r *Records) markUnits() {
	for j, heading := range r.Header {
		var cells []*Cell
		for _, row := range r.Rows {
			cells = append(cells, &row[j])
		}
		if slices.ContainsFunc(cells, func(c *Cell) bool { return strings.Trim(c.Text, "0123456789.,-") != "" }) {
			markSharedUnit(cells)
			markOtherUnits(heading, cells)
		}
	}
}

// markSharedUnit lets any word be a unit in a column where it follows every number.
func markSharedUnit(cells []*Cell) {
	unit, uses := "", 0
	for _, cell := range cells {
		f := cell.Figure()
		if f.Shape == numeral.Blank {
			continue
		}
		singular := strings.TrimSuffix(f.Unit, "s")
		if f.Unit == "" || uses > 0 && singular != unit || !strings.Contains(cell.Text, " "+f.Unit) {
			return
		}
		unit = singular
		uses++
	}
	for i := 0; uses > 1 && i < len(cells); i++ {
		cells[i].traits |= sharedUnit
	}
}

// unit returns the unit of a cell that holds one number. It is the zero Unit for a bare one.
func (c Cell) unit() (unit numeral.Unit, isNumber bool) {
	if !chars.HasDigits(c.Text) {
		return unit, false
	}
	n, isNumber := c.Number()
	if !isNumber || n.Value().IsZero() { // which is the same in any unit
		return unit, false
	}
	if n.Currency() != "" {
		return numeral.UnitOf(n.Currency()), true
	}
	return numeral.UnitOf(c.Figure().Unit), true
}

// markOtherUnits makes it a mistake to use a cell whose unit is not the column's: that in
// the heading, or else the first. A column headed "value" may have one of each quantity.
func markOtherUnits(heading Cell, cells []*Cell) {
	isMixed := chars.IsOneOf(Key(heading.Text), "value values")
	type precedent struct {
		unit numeral.Unit
		cell Cell
	}
	settled := map[string]precedent{}
	quantityOf := func(unit numeral.Unit) string {
		if isMixed {
			return unit.Quantity
		}
		return ""
	}
	if unit := unitInHeading(heading); unit.Name != "" {
		settled[quantityOf(unit)] = precedent{unit, heading}
	}
	bare := slices.IndexFunc(cells, func(c *Cell) bool {
		unit, isNumber := c.unit()
		return isNumber && unit.Name == ""
	})
	for _, cell := range cells {
		unit, _ := cell.unit()
		if unit.Name == "" {
			continue
		}
		first, isSettled := settled[quantityOf(unit)]
		switch {
		case isSettled:
		case bare >= 0 && unit.HasMultiples() && !isMixed:
			first.cell = *cells[bare]
		default:
			settled[quantityOf(unit)] = precedent{unit, *cell}
			continue
		}
		if first.unit != unit {
			fault := diag.Errorf(cell.Span, "%s is not in the same unit as %s", cell.Text, first.cell.Text).
				WithNote(first.cell.Span, "the column's unit is taken from here").WithHint("write the whole column in one unit")
			cell.detail = &detail{verbatim: cell.Verbatim(), fault: fault}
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
