package read

import "strings"

// draft is a table that is still being read.
type draft struct {
	table Table
	rows  [][]spanningCell

	// The open cell:
	isOpen, isCaption, holdsTable bool
	start                         int
	attributes                    string
	kinds                         trait
}

func (r *pageReader) newDraft(at int, outer []*draft) []*draft {
	if len(outer) > 0 {
		outer[len(outer)-1].holdsTable = true
	}
	return append(outer, &draft{table: Table{Span: pointAt(r.file, at)}})
}

func (d *draft) startRow() {
	width := 0
	if len(d.rows) > 0 {
		width = len(d.rows[len(d.rows)-1])
	}
	d.rows = append(d.rows, make([]spanningCell, 0, width))
}

func (d *draft) openCell(start int, attributes string, kinds trait) {
	d.isOpen, d.isCaption, d.holdsTable = true, false, false
	d.start, d.attributes, d.kinds = start, attributes, kinds
}

// closeCell ends the open cell, if any. A cell that holds a table or many
// lines only arranges the page, and its text stays for the other readers.
func (r *pageReader) closeCell(d *draft, end int) {
	if !d.isOpen {
		return
	}
	d.isOpen = false
	cell := Cell{Span: pointAt(r.file, d.start)}
	if source := r.file.Text[d.start:end]; !d.holdsTable {
		cell = r.cell(d.start, end, d.kinds)
		if strings.Count(source, "<br") < 2 && !strings.Contains(source, "<pre") {
			r.blankOut(d.start, end)
		}
	}
	if d.isCaption {
		d.table.Captions = append(d.table.Captions, cell)
		return
	}
	if len(d.rows) == 0 {
		d.startRow()
	}
	d.rows[len(d.rows)-1] = append(d.rows[len(d.rows)-1], spanning(cell, d.attributes))
}

// finish ends the innermost table, and returns the ones around it.
func (r *pageReader) finish(drafts []*draft, end int) []*draft {
	d := drafts[len(drafts)-1]
	r.closeCell(d, end)
	if r.err == nil {
		r.err = d.table.fill(d.rows, r.room)
	}
	cells := 0
	for _, row := range d.table.Rows {
		cells += filled(row)
	}
	d.rows = nil
	if cells > 1 && r.err == nil {
		r.tables = append(r.tables, &d.table)
	}
	return drafts[:len(drafts)-1]
}
