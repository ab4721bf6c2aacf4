package read

// "1,234" is a thousand to some writers and a little over one to others. The
// other numbers of its column, then of its table, then of its page show which.

import (
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/table/chars"
)

// evidence is what a group of cells says about its decimal mark.
type evidence struct {
	point, comma int   // numbers that have only one reading
	doubtful     int   // numbers that have two
	grouped      int   // those of them that have a comma
	example      *Cell // the first of those
	mark         byte  // the separator in it
	hundreds     bool  // there are bare numbers of three digits
	thousands    bool  // there are longer ones
}

func (e *evidence) observe(cell *Cell) {
	if cell.is(typed) || !strings.ContainsAny(cell.Text, ".,") {
		if chars.AllDigits(cell.Text) {
			e.hundreds = e.hundreds || len(cell.Text) == 3
			e.thousands = e.thousands || len(cell.Text) > 3
		}
		return
	}
	figure := cell.Figure()
	for _, n := range figure.Numbers {
		switch mark, sure := n.Mark(); {
		case mark == 0 || figure.Label != "":
		case !sure:
			e.doubtful++
			if mark == ',' {
				e.grouped++
			}
			if e.example == nil {
				e.example, e.mark = cell, mark
			}
		case mark == ',':
			e.comma++
		default:
			e.point++
		}
	}
}

// verdict reports the decimal mark, if the evidence shows it. One number
// against many doubtful ones shows nothing: it may have lost a digit.
func (e *evidence) verdict(doubtful int) (comma, known bool) {
	lead := max(e.comma, e.point) - min(e.comma, e.point)
	return e.comma > e.point, lead > 1 || lead == 1 && doubtful < 4
}

// runsIntoThousands reports whether a column runs as "969, 1.154" does.
func (e *evidence) runsIntoThousands() bool {
	return e.mark == '.' && e.hundreds && !e.thousands && e.point == 0
}

func (e *evidence) add(other evidence) {
	e.point += other.point
	e.comma += other.comma
	e.grouped += other.grouped
}

// settleNotation gives every cell its decimal mark. delimiter
// is what separates the file's fields, if anything.
func settleNotation(tables []*Table, opts Options, delimiter string) {
	var page evidence
	whole := make([]evidence, len(tables))
	columns := make([][]evidence, len(tables))
	for i, table := range tables {
		columns[i] = make([]evidence, len(table.Rows[0]))
		for _, row := range table.Rows {
			for j := range row {
				columns[i][j].observe(&row[j])
			}
		}
		for j, column := range columns[i] {
			if delimiter == ";" && column.runsIntoThousands() {
				columns[i][j].comma += 2 // two signs of it
			}
			whole[i].add(columns[i][j])
		}
		page.add(whole[i])
	}
	for i, table := range tables {
		for j, column := range columns[i] {
			comma, known := opts.Decimal == "comma", opts.Decimal != ""
			for _, e := range []evidence{column, whole[i], page} {
				doubtful := column.doubtful
				if e.comma > e.point && delimiter != ";" { // one mistyped "12,3450" must not turn a table of thousands into decimals
					doubtful = max(doubtful, whole[i].grouped)
				}
				if !known {
					comma, known = e.verdict(doubtful)
				}
			}
			if !known {
				comma = comma && column.mark != ',' && delimiter == ";"
				table.assumePoint(column, delimiter, opts.Unnoted)
			}
			for _, row := range table.Rows {
				if comma && !row[j].is(typed) {
					row[j].traits |= decimalComma
				}
			}
		}
	}
}

// assumePoint reads a column that shows nothing in the English way, and says
// so. It refuses where there are signs of the other way: semicolons between
// fields, or a column that runs "969, 1.154". It also refuses where no one would hear of a doubtful choice.
func (t *Table) assumePoint(column evidence, delimiter string, unnoted bool) {
	needsNote := column.mark == ',' && delimiter != ","
	switch {
	case column.example == nil || t.Doubt != nil:
	case delimiter == ";" || column.runsIntoThousands(), unnoted && needsNote && !column.hundreds:
		t.Doubt = diag.Errorf(column.example.Span, "the `%c` in %s may mark decimals or thousands, and no other number shows which",
			column.mark, column.example.Text).WithRemedy(diag.Set("decimal", "say whether the decimal mark is a point or a comma"))
	case needsNote && t.Note == nil:
		t.Note = new(diag.Notef("the comma in %s is read as a thousands separator", column.example.Text).
			With(diag.Set("decimal", "say so if it is a decimal mark", "comma")))
	}
}
