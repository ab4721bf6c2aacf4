package read

import (
	"strings"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
)

// cellRoom is how many more cells a file's tables may have. Spans and ragged
// rows would otherwise let a short file ask for any amount of memory.
type cellRoom int

// A text may have one cell, and one line or JSON value, for each so many bytes of the limit on a file.
const (
	bytesPerCell = 8
	bytesPerLine = 32
)

func roomFor(file *diag.File, limits budget.FileLimits) cellRoom {
	return cellRoom(min(2*int64(len(file.Text))+200_000, mostBytes(limits)/bytesPerCell))
}

// refuseCrowded tells from a count of marks, before any cell is made, that a text has too many.
func refuseCrowded(file *diag.File, limits budget.FileLimits) error {
	lines := strings.Count(file.Text, "\n")
	mostLines := mostBytes(limits) / bytesPerLine
	mostCells := mostBytes(limits) / bytesPerCell
	if int64(lines) > mostLines {
		return tooLarge(file, mostLines, "lines")
	}
	for _, mark := range []string{",", ";", "\t", "|"} {
		if int64(lines+strings.Count(file.Text, mark)) > mostCells {
			return tooLarge(file, mostCells, "cells")
		}
	}
	return nil
}

func mostBytes(limits budget.FileLimits) int64 {
	return max(limits.File, budget.DefaultFileLimits.File)
}

func tooLarge(file *diag.File, most int64, what string) error {
	return diag.Unplaced("%s has more than %d %s", file.Name, most, what).WithHint("split it").WithRemedy(diag.Raise(budget.File))
}

func (room *cellRoom) take(cells int, table *Table) error {
	*room -= cellRoom(cells)
	if *room >= 0 {
		return nil
	}
	return diag.Errorf(table.Span, "this table has far more cells than text").
		WithHint("look for a huge colspan or rowspan, or a stray cell far from the rest")
}
