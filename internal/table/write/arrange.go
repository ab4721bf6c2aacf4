package write

// The formats with spanned headers share one arrangement. A page is a matrix
// of pointers, in which a merged cell is the same pointer in neighbouring
// places. So a page can be turned and cut anywhere, and spans are measured last.

import (
	"iter"
	"slices"

	"github.com/savant/savant/internal/base/seqs"
)

type role uint8

const (
	figure role = iota
	topHeader
	sideHeader
)

// box is a cell with its part in the page.
type box struct {
	Cell
	role   role
	result int // which one a figure is of
	paint  paint
}

type matrix [][]*box

// span returns how far the box at a place reaches, or 0, 0 if it starts elsewhere.
func (m matrix) span(row, column int) (rows, columns int) {
	b := m[row][column]
	if row > 0 && m[row-1][column] == b || column > 0 && m[row][column-1] == b {
		return 0, 0
	}
	for rows = 1; row+rows < len(m) && m[row+rows][column] == b; {
		rows++
	}
	for columns = 1; column+columns < len(m[row]) && m[row][column+columns] == b; {
		columns++
	}
	return rows, columns
}

// piece is some rows of a page. No span reaches out of it.
type piece struct {
	startsPage bool
	title      box    // of the page
	page       []Cell // its keys
	rows       matrix
	top, side  int // how many of the rows, and of the columns, are headers
}

func (p piece) turned() piece {
	columns := make(matrix, len(p.rows[0]))
	for j := range columns {
		for _, row := range p.rows {
			columns[j] = append(columns[j], row[j])
		}
	}
	p.rows, p.top, p.side = columns, p.side, p.top
	return p
}

// bands cuts a page into pieces of at most width columns, each beside a copy of the side headers.
func (p piece) bands(width int) []piece {
	var bands []piece
	for start := p.side; start < len(p.rows[0]); start += width {
		band := p
		band.startsPage, band.rows = start == p.side, nil
		for _, row := range p.rows {
			band.rows = append(band.rows, slices.Concat(row[:p.side], row[start:min(start+width, len(row))]))
		}
		bands = append(bands, band)
	}
	return bands
}

// folded sets a list in parts of the given height, side by side.
func (p piece) folded(height int) piece {
	header, lines := p.rows[0], p.rows[1:]
	height = min(height, len(lines))
	p.rows = make(matrix, 1+height)
	for part := range slices.Chunk(lines, height) {
		copies := map[*box]*box{}
		for i, row := range slices.Concat(matrix{header}, part) {
			for _, b := range row {
				if copies[b] == nil {
					copies[b] = new(*b)
				}
				p.rows[i] = append(p.rows[i], copies[b])
			}
		}
	}
	for i := range p.rows {
		for len(p.rows[i]) < len(p.rows[0]) {
			p.rows[i] = append(p.rows[i], &box{})
		}
	}
	return p
}

// arranger gathers lines into pieces.
type arranger struct {
	table   *Table
	look    Look
	heading func(column int) string
	paints  map[string]paint
	held    piece
	keys    []*box // of the latest line
}

// arrange lays a table out. A page that keeps its order and needs no shading comes in parts, so that it can be
// of any length. If heading is not nil, it gives the only header of each column.
func arrange(t *Table, look Look, heading func(column int) string) iter.Seq2[piece, error] {
	const cellsAtOnce = 20_000
	return func(yield func(piece, error) bool) {
		a := arranger{table: t, look: look, heading: heading, keys: make([]*box, len(t.Rows))}
		if look.ColourAxes {
			a.paints = t.paintsOfAxes()
		}
		release := func() bool {
			return seqs.All(a.finish(), func(p piece) bool { return yield(p, nil) })
		}
		for line, err := range t.Lines {
			if err != nil {
				yield(piece{}, err)
				return
			}
			canPart := !look.rearranges() && !look.ColourValues && !slices.Contains(line.Spans, 0)
			if (line.StartsPage || canPart && len(a.held.rows)*len(line.Cells) >= cellsAtOnce) && !release() {
				return
			}
			if line.StartsPage {
				a.start(line)
			}
			a.hold(line)
		}
		release()
	}
}

func (a *arranger) header(cell Cell, role role, axis string) *box {
	if a.look.Transpose {
		role = topHeader + sideHeader - role
	}
	return &box{Cell: cell, role: role, paint: a.paints[axis]}
}

func (a *arranger) start(first *Line) {
	t := a.table
	a.held = piece{startsPage: true, title: box{Cell: Cell{Text: t.Title(first)}}, page: slices.Clone(first.Page), side: len(t.Rows)}
	if len(t.Pages) > 0 {
		a.held.title.paint = a.paints[t.Pages[0]]
	}
	var corner []*box
	for _, name := range t.Rows {
		corner = append(corner, a.header(Cell{Text: name}, topHeader, name))
	}
	if a.heading != nil {
		axis := ""
		if len(t.Columns) > 0 {
			axis = t.Columns[0].Name
		}
		a.addHeader(corner, 1, axis, func(column int) Cell { return Cell{Text: a.heading(column)} })
		return
	}
	// An axis is named above its keys, or beside them if no row axis needs that room.
	for level, axis := range t.Columns {
		if len(t.Rows) > 0 {
			a.addHeader(corner, t.ColumnSpan(level-1), axis.Name, func(int) Cell { return Cell{Text: axis.Name} })
		} else {
			corner = []*box{a.header(Cell{Text: axis.Name}, sideHeader, axis.Name)}
		}
		a.addHeader(corner, t.ColumnSpan(level), axis.Name, func(column int) Cell { return t.ColumnKey(level, column) })
	}
	if len(t.Rows) == 0 && len(t.Columns) > 0 {
		corner = []*box{a.header(Cell{}, sideHeader, "")}
		a.held.side, a.keys = 1, corner
		if !t.HeadsResults() {
			corner[0].Text = t.Results[0]
		}
	}
	if t.HeadsResults() {
		a.addHeader(corner, 1, "", func(column int) Cell { return Cell{Text: t.Results[column%len(t.Results)]} })
	}
}

// addHeader adds a row of cells that each span some columns.
func (a *arranger) addHeader(corner []*box, span int, axis string, cellAt func(column int) Cell) {
	row := slices.Clone(corner)
	for column := 0; column < a.table.Width(); column += span {
		row = append(row, slices.Repeat([]*box{a.header(cellAt(column), topHeader, axis)}, span)...)
	}
	a.held.rows = append(a.held.rows, row)
	a.held.top++
}

func (a *arranger) hold(line *Line) {
	for i, key := range line.Keys {
		if line.Spans[i] > 0 {
			a.keys[i] = a.header(key, sideHeader, a.table.Rows[i])
		}
	}
	row, boxes := slices.Clone(a.keys), make([]box, len(line.Cells))
	for i, cell := range line.Cells {
		boxes[i] = box{Cell: cell, result: i % len(a.table.Results)}
		row = append(row, &boxes[i])
	}
	a.held.rows = append(a.held.rows, row)
}

// finish gives up what is held, as it is to be shown.
func (a *arranger) finish() []piece {
	p, t, wrap := a.held, a.table, a.look.Wrap
	a.held = (piece{side: p.side})
	if len(p.rows) == 0 {
		return nil
	}
	if a.look.ColourValues {
		shade(p.rows, len(t.Results))
	}
	switch {
	case a.look.Transpose && wrap > 0:
		return p.turned().bands(wrap)
	case a.look.Transpose:
		p = p.turned()
	case wrap > 0 && len(t.Columns) > 0:
		return p.bands(min(wrap, t.Width()) * len(t.Results))
	case wrap > 0:
		p = p.folded(wrap)
	}
	return []piece{p}
}
