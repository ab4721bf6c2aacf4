package read

import (
	"fmt"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/table/chars"
	"github.com/savant/savant/internal/table/xlsx"
)

// readWorkbook gives each sheet's tables. A sheet's cells point into a
// tab-separated copy of it, so that a cell's line is its row.
func readWorkbook(name string, data []byte, mostBytes int64) ([]*Table, error) {
	sheets, err := xlsx.Read(data, mostBytes)
	if err != nil {
		return nil, diag.Within(err, "%s", name)
	}
	var tables []*Table
	room := cellRoom(xlsx.MostCells(mostBytes))
	for _, sheet := range sheets {
		table, err := sheetTable(&diag.File{Name: fmt.Sprintf("%s[%s]", name, chars.Tidy(sheet.Name))}, sheet, &room)
		if err != nil {
			return nil, err
		}
		table.markFrozenColumns(sheet)
		titles := append(table.takeFrozen(sheet.Frozen), Cell{Text: chars.Tidy(sheet.Name), Span: table.Span})
		for _, part := range table.split() {
			part.Captions = append(part.Captions, titles...)
			tables = append(tables, part)
		}
	}
	return tables, nil
}

// markFrozenColumns makes headers of several frozen columns, and of the frozen rows over them.
func (t *Table) markFrozenColumns(sheet xlsx.Sheet) {
	if sheet.Frozen < 1 || sheet.FrozenColumns < 2 {
		return
	}
	for i, row := range t.Rows {
		for j := range row {
			if j < sheet.FrozenColumns || i == 0 {
				row[j].traits |= heading
			}
		}
	}
}

// takeFrozen makes headers of a sheet's frozen rows, if nothing but a title stands above or among them. It removes and returns that title.
func (t *Table) takeFrozen(frozen int) (titles []Cell) {
	if frozen < 2 || frozen >= len(t.Rows) || frozen > mostHeaderRows {
		return nil
	}
	isTitle := func(row []Cell) bool { return filled(row) <= 1 && (len(row) == 1 || row[1].Text == "") }
	header := t.Rows[:frozen]
	if len(header[0]) > 1 && slices.ContainsFunc(header[1:], isTitle) {
		return nil
	}
	if isTitle(header[0]) && header[0][0].Text != "" {
		titles, header, t.Rows = []Cell{header[0][0]}, header[1:], t.Rows[1:]
	}
	for _, row := range header {
		for j := range row {
			row[j].traits |= heading
		}
	}
	return titles
}

func sheetTable(file *diag.File, sheet xlsx.Sheet, room *cellRoom) (*Table, error) {
	height, width := 0, 0
	for _, cell := range sheet.Cells {
		height, width = max(height, cell.Row+1), max(width, cell.Column+1)
	}
	table := &Table{Span: pointAt(file, 0)}
	if err := room.take(height*width, table); err != nil {
		return nil, err
	}
	for range height {
		table.Rows = append(table.Rows, make([]Cell, width))
	}
	for _, cell := range sheet.Cells {
		read := &table.Rows[cell.Row][cell.Column]
		*read = storedCell(cell.Text, diag.Span{})
		if cell.IsNumber {
			read.traits = typed
		} else if cell.IsFaulty {
			read.traits = faulty
		}
	}
	var text strings.Builder
	for _, row := range table.Rows {
		for j := range row {
			if j > 0 {
				text.WriteByte('\t')
			}
			row[j].Span = diag.Span{File: file, Start: text.Len(), End: text.Len() + len(row[j].Text)}
			text.WriteString(row[j].Text)
		}
		text.WriteByte('\n')
	}
	file.Text = text.String()
	for _, area := range sheet.Merged {
		bottom, right := min(area.Bottom+1, height), min(area.Right+1, width)
		if err := room.take(max(bottom-area.Top, 0)*max(right-area.Left, 0), table); err != nil {
			return nil, err
		}
		for i := area.Top; i < bottom && area.Left < right; i++ {
			for j := area.Left; j < right; j++ {
				if i > area.Top || j > area.Left {
					table.Rows[i][j] = table.Rows[area.Top][area.Left].repeated()
				}
			}
		}
	}
	return table, nil
}
