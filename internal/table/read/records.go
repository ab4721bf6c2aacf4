package read

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/table/numeral"
)

// Records is a table as a plain list: one name over each column, and rows of that length.
type Records struct {
	Header []Cell
	Rows   [][]Cell
	Notes  []diag.Note // choices made in reading that the user should hear of
}

// ReadData is ReadRecords for a model's data. A field of a JSON object that is itself an object
// or an array stays one cell, and a choice that would need a note is an error.
func ReadData(name string, data []byte, opts Options) (*Records, error) {
	opts.nested, opts.Unnoted = true, true
	return ReadRecords(name, data, opts)
}

// ReadRecords reads a file's one table, or the one that opts picks, in any format and layout.
func ReadRecords(name string, data []byte, opts Options) (*Records, error) {
	page, err := Read(name, data, opts)
	if err != nil {
		return nil, err
	}
	table, err := page.only(opts.Table)
	if err != nil {
		return nil, err
	}
	if table.isList {
		return &Records{Header: table.Rows[0], Rows: table.Rows[1:]}, nil
	}
	if table.Doubt != nil {
		return nil, table.Doubt
	}
	if i := slices.IndexFunc(table.Rows, IsTemplateRow); i >= 0 {
		return nil, templateError(table.Rows[i][0], "row")
	}
	side, given := opts.Side()
	if !given {
		side = table.LikelySide(opts.Known)
	}
	blocks := table.blocks(side)
	if len(blocks) == 0 {
		return nil, diag.Errorf(table.Span, "the table has no rows")
	}
	records, err := joinBlocks(blocks, opts.Unnoted)
	if err != nil {
		return nil, err
	}
	if table.Note != nil {
		records.Notes = append(records.Notes, *table.Note)
	}
	if cell, found := records.presumedFigure(); found && opts.Unnoted {
		return nil, templateError(cell, "figure")
	} else if found {
		records.Notes = append(records.Notes, diag.Notef("templates are taken to show the figures in them: %s is %s", cell.Span.Source(), cell.Text))
	}
	records.markUnits()
	return records, nil
}

func templateError(cell Cell, what string) error {
	return diag.Errorf(cell.Span, "this %s is made by a template, which only the wiki can expand", what).
		WithHint("save the page as HTML, or expand it with the wiki's Special:ExpandTemplates")
}

func (r *Records) presumedFigure() (Cell, bool) {
	for _, row := range r.Rows {
		if j := slices.IndexFunc(row, func(c Cell) bool { return c.Presumed() && c.isFigure() }); j >= 0 {
			return row[j], true
		}
	}
	return Cell{}, false
}

func (p *Page) only(number int) (*Table, error) {
	if number > 0 || len(p.Tables) == 1 {
		return p.Tables[max(number, 1)-1], nil
	}
	err := diag.Unplaced("%s holds %d tables", p.File.Name, len(p.Tables)).WithRemedy(diag.Set("table", "choose one", "2"))
	for i, table := range p.Tables[:min(len(p.Tables), mostTitles)] {
		err = err.WithNote(table.Span, "table %d starts here", i+1)
	}
	return nil, err
}

// joinBlocks stacks blocks that have the same columns.
func joinBlocks(blocks []*Block, unnoted bool) (*Records, error) {
	var records *Records
	sums := sumsUnderTotals(blocks)
	for _, block := range blocks {
		next, err := block.records(sums, unnoted)
		switch {
		case err != nil:
			return nil, err
		case records == nil:
			records = next
		case !slices.EqualFunc(records.Header, next.Header, sameText):
			return nil, diag.Errorf(next.Header[0].Span, "the table goes on under different headers").
				WithNote(records.Header[0].Span, "the first headers are here").WithHint("keep one table in the file")
		default:
			records.Rows = append(records.Rows, next.Rows...)
			records.Notes = append(records.Notes, next.Notes...)
		}
	}
	return records, nil
}

func (b *Block) records(sums []columnSum, unnoted bool) (*Records, error) {
	if len(b.Header) == 0 {
		return nil, diag.Errorf(b.Rows[0][0].Span, "the table has no header").WithHint("name the columns in its first row")
	}
	for _, row := range b.Rows {
		if j := slices.IndexFunc(row, Cell.Adrift); j >= 0 {
			return nil, diag.Errorf(row[j].Span, "this line has not as many cells as the ones around it").
				WithHint("write - in an empty cell, and put two spaces or a tab between cells")
		}
		if excess := b.Excess(row); excess != nil {
			return nil, diag.Errorf(firstFilled(excess).Span, "this row has more cells than the header").
				WithHint("put quotes around a value that holds the delimiter").WithRemedy(diag.Set("delimiter", "name another"))
		}
	}
	rows, notes, err := b.settleTotals(sums, unnoted)
	if err != nil {
		return nil, err
	}
	records := &Records{Header: columnNames(b.Paths(), b.Header[len(b.Header)-1]), Rows: rows, Notes: notes}
	records.dropBlankColumns()
	return records.unpivoted(), nil
}

// columnNames gives each column its innermost header, and adds the groups over it only where that is needed to tell columns apart.
func columnNames(paths [][]Cell, lastRow []Cell) []Cell {
	names := make([]Cell, len(paths))
	uses := map[string]int{}
	for j, path := range paths {
		path = slices.DeleteFunc(path, func(c Cell) bool { return c.Text == "" })
		unit := ""
		if len(path) > 1 && isUnit(path[len(path)-1].Text) && !slices.ContainsFunc(lastRow, func(c Cell) bool { return c.Text != "" && !isUnit(c.Text) }) {
			unit = path[len(path)-1].Text
			path = path[:len(path)-1]
		}
		names[j] = Cell{Span: lastRow[j].Span}
		paths[j] = path
		if len(path) > 0 {
			names[j] = path[len(path)-1]
			names[j].Text = names[j].Name()
			names[j].detail = &detail{unit: strings.Trim(unit, "()[]")}
			uses[Key(names[j].Text)]++
		}
	}
	for j, path := range paths {
		if len(path) > 1 && (uses[Key(names[j].Text)] > 1 || names[j].isFigure()) {
			for _, group := range slices.Backward(path[:len(path)-1]) {
				names[j].Text = group.Name() + " " + names[j].Text
			}
		}
	}
	return names
}

// dropBlankColumns removes what is left of columns that only titles, notes or other blocks use.
func (r *Records) dropBlankColumns() {
	rows := withoutEmptyColumns(append([][]Cell{r.Header}, r.Rows...))
	r.Header, r.Rows = rows[0], rows[1:]
}

// unpivoted turns a two-way grid, whose corner reads "Level \ Skill", into one row for each cell.
func (r *Records) unpivoted() *Records {
	down, across, ok := strings.Cut(r.Header[0].Text, `\`)
	if !ok || len(r.Header) < 2 {
		return r
	}
	list := &Records{Notes: r.Notes}
	for _, name := range []string{down, across, "value"} {
		list.Header = append(list.Header, Cell{Text: strings.Trim(name, `\ `), Span: r.Header[0].Span})
	}
	for _, row := range r.Rows {
		for j := 1; j < len(row); j++ {
			if row[j].Figure().Shape != numeral.Blank {
				list.Rows = append(list.Rows, []Cell{row[0], r.Header[j], row[j]})
			}
		}
	}
	return list
}
