package write

import (
	"strings"

	"github.com/clipperhouse/displaywidth"
)

const columnGap = 2

// Column is how one column of text is set in a terminal.
type Column struct {
	Right bool
	Paint func(string) string // or nil
	width int
}

// Columns lines up the cells of rows that it has measured. A row may be short, and a column with no text takes no room.
type Columns []Column

// Measure widens the columns for a row.
func (c Columns) Measure(row []string) {
	for i, text := range row {
		c[i].width = max(c[i].width, displaywidth.String(text))
	}
}

// AppendLine puts off each run of spaces until text follows it, so that no line ends in them.
func (c Columns) AppendLine(line []byte, row []string) []byte {
	owed := 0
	for i, text := range row {
		if c[i].width == 0 {
			continue
		}
		slack := c[i].width - displaywidth.String(text)
		if c[i].Right {
			owed, slack = owed+slack, 0
		}
		if text != "" {
			if c[i].Paint != nil {
				text = c[i].Paint(text)
			}
			line = append(line, strings.Repeat(" ", owed)...)
			line = append(line, text...)
			owed = 0
		}
		owed += slack + columnGap
	}
	return append(line, '\n')
}
