package prim

import (
	"fmt"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/table/read"
)

// WithCell adds to err where in a data file one of the values was read, if one was.
func WithCell(err *diag.Error, values ...value.Value) *diag.Error {
	for _, v := range values {
		if cell := v.Cell(); cell != nil {
			err.Message += ": " + describeCell(v)
			return err.WithNote(cell.Span, "the cell is here")
		}
	}
	return err
}

func describeCell(v value.Value) string {
	if v.Text() == "" {
		return cellPlace(v.Cell()) + " is blank"
	}
	return cellPlace(v.Cell()) + " holds a text"
}

func cellPlace(cell *value.Cell) string {
	line, _ := cell.Span.Position()
	return fmt.Sprintf("column `%s` of the row %s (%s, line %d)", cell.Column, diag.Quote(cell.Row), cell.Span.File.Name, line)
}

// errorCell is the mistake of reading a cell that holds no usable value.
func errorCell(at diag.Span, cell *value.Cell) *diag.Error {
	err := diag.Errorf(at, "%s cannot be used: %s", cellPlace(cell), cell.Fault.Message).WithNote(cell.Span, "the cell is here")
	err.Hint, err.Remedies = cell.Fault.Hint, cell.Fault.Remedies
	return err
}

// toNumber reads a text as a table's cell would be read. A number stays as it is.
func toNumber(e *ir.Expr, v value.Value) (value.Value, error) {
	x, ok := v.Key().Num()
	if !ok {
		x, ok = read.Cell{Text: strings.TrimSpace(v.Key().Text())}.Value()
	}
	if !ok {
		return v, WithCell(diag.Errorf(e.Args[0].Span, "%s cannot be read as a number", v.Brief()), v)
	}
	return value.Number(x), nil
}
