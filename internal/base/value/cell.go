package value

import "github.com/savant/savant/internal/base/diag"

// Cell is the place in a data file that a text was read from. It lets a
// message point there, and has no part in what the text equals.
type Cell struct {
	Span   diag.Span
	Row    string // the text of its row's key
	Column string
	Fault  *diag.Error // why it is a mistake to use the cell, as it is for #DIV/0!, or nil
}

// CellText returns a text that remembers its cell.
func CellText(s string, cell *Cell) Value {
	v := Text(s)
	v.ref.extra, v.ref.hasForm = cell, cell != nil && cell.Fault != nil
	return v
}

// Cell returns where a text was read from, or nil.
func (v Value) Cell() *Cell {
	if v.Kind() != KindText {
		return nil
	}
	cell, _ := v.ref.extra.(*Cell)
	return cell
}

// IsErrorCell reports whether v is a data file's cell that holds an error.
func (v Value) IsErrorCell() bool {
	cell := v.Cell()
	return cell != nil && cell.Fault != nil
}
