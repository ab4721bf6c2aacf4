// Package read reads tables as people really write them.
//
// Reading has four stages. The bytes become text (package charset) or sheets (package xlsx).
// A reader for the format finds the tables in it, and gives each as a rectangle of cells
// that remember their place, with their markup stripped (package inline). The
// layout stage (layout.go) tells headers from titles, notes and rows, and undoes
// folding. Last, a cell's text is read as a figure in the notation of its column
// (notation.go, package numeral).
//
// A check works on those blocks. Every other caller takes one plain list (records.go), in which
// no row is left out unless it is plainly a title, a note or a sum, and each column has one unit.
package read

import (
	"github.com/savant/savant/internal/base/diag"
)

// Table is a rectangle of cells, as it stands on the page.
type Table struct {
	Span     diag.Span // where it starts
	Captions []Cell    // what introduces it, nearest first: its caption, the line above, the headings
	Rows     [][]Cell
	Doubt    *diag.Error // why its numbers cannot be read without another option, or nil
	Note     *diag.Note  // how a notation that allows two readings was read, or nil

	isList bool // its first row is its header and all others are records, so it has no layout to find
}
