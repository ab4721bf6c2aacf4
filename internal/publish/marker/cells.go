package marker

// A model may rename or drop what heads a table's rows and columns, and the texts that its results give. But where the
// fresh table has nothing but figures, the old one had figures too. Whatever else stands there is someone's writing.

import (
	"slices"
	"strings"
	"unicode"

	"github.com/savant/savant/internal/table/read"
)

// Layout says how the tables of a marker are laid out, before they are transposed.
type Layout struct {
	Lines        int  // under the headers, in all the tables together
	Keys         int  // the columns that head the lines
	IsGrid       bool // inputs run along the top
	IsTransposed bool
	IsWrapped    bool
	FollowsModel bool // the marker names no result, so a column goes when the model drops it
}

var (
	// aside matches a comment, a template, a tooltip or a stroke through a figure, none of which a cell's text shows.
	aside       = pattern(`(?i)<!--|~~|<(s|del|strike)>|\{\{[^{!=]|<[a-z][^<>]*\stitle\s*=|(?m:^[|!][^|\n]*\btitle\s*=\s*")`)
	figureMarks = pattern(`^[\pL\d\s.,:%/+\-−≈<>]*$|^[\[{][\pL\d\s.,:%/+\-−≈<>\[\]{}]*$|^mean .*\)$`)
)

// PutTable is PutLines for tables. It also refuses to replace what someone has added to their figures.
func (p *Page) PutTable(m *Marker, lines string, layout Layout) error {
	p.setLines(m, lines)
	if !m.IsStale() {
		return nil
	}
	old, own := layout.tablesIn(m.content.Source()), 1
	for layout.IsWrapped && own < len(old) && layout.isSameAlongside(old[0], old[own]) {
		own++
	}
	err := p.checkOverwrite(m, own, false)
	if err != nil || len(old) == 0 {
		return err
	}
	asides := aside().FindAllStringIndex(m.content.Source(), -1)
	if own := count(aside(), m.fresh); len(asides) > own { // Markdown leaves the braces of a text as they are
		return m.notItsOwn(asides[own][0], asides[own][1])
	}
	fresh := layout.tablesIn(m.fresh)
	m.Dropped = append(m.Dropped, p.annotatedFigures(old, fresh, m.Dropped)...)
	slices.Sort(m.Dropped)
	m.Dropped = slices.Compact(m.Dropped)
	top, left := layout.figuresIn(fresh)
	if layout.IsWrapped || layout.IsGrid && left > layout.Keys { // names or texts stand among the figures, in places that move
		return nil
	}
	for _, rows := range old {
		rows = rows[min(top, len(rows)):]
		for len(rows) > 0 && !slices.ContainsFunc(rows[0], holdsFigure) { // it may have had more rows of headers
			rows = rows[1:]
		}
		for column := left; len(rows) > 0 && column < len(rows[0]); column++ {
			if remark := m.remarkIn(rows, column, layout.FollowsModel); remark != nil {
				return m.notItsOwn(remark.Span.Start, remark.Span.End)
			}
		}
	}
	return nil
}

// tablesIn returns the cells of each table in a marker's text, with the lines running down.
func (l Layout) tablesIn(text string) (tables [][][]read.Cell) {
	page, err := read.Read("", []byte(text), read.Options{ReadAs: "page"})
	if err != nil {
		return nil
	}
	for _, table := range page.Tables {
		rows := table.Rows
		if len(rows) == 0 || len(rows[0]) == 0 {
			continue
		}
		if l.IsTransposed {
			rows = read.Transposed(rows)
		}
		tables = append(tables, rows)
	}
	return tables
}

// isSameAlongside reports whether two tables have the same headings down their left side, as the parts of a wrapped one do.
func (l Layout) isSameAlongside(a, b [][]read.Cell) bool {
	if !l.IsTransposed {
		a, b = read.Transposed(a), read.Transposed(b)
	}
	return slices.EqualFunc(a[0], b[0], func(x, y read.Cell) bool { return x.Text == y.Text })
}

// figuresIn returns the row and the column from which fresh tables hold nothing but figures.
func (l Layout) figuresIn(tables [][][]read.Cell) (top, left int) {
	headers := -l.Lines
	for _, rows := range tables {
		headers += len(rows)
	}
	top = max(headers/max(len(tables), 1), 1)
	for _, rows := range tables {
		for _, row := range rows[min(top, len(rows)):] {
			for column, cell := range row {
				if cell.Text != "" && !holdsFigure(cell) {
					left = max(left, column+1)
				}
			}
		}
	}
	return top, left
}

func holdsFigure(cell read.Cell) bool {
	hasWords := strings.ContainsFunc(cell.Text, unicode.IsLetter) && len(newWords(cell.Text, figureWords+"error undecided")) > 0
	return cell.Text != "" && !hasWords && figureMarks().MatchString(cell.Text)
}

// annotatedFigures lists the cells such as "120 hp" or "120*" that have no dropped word to show for them, and a form that no fresh cell has.
func (p *Page) annotatedFigures(old, fresh [][][]read.Cell, dropped []string) (texts []string) {
	formOf := func(cell read.Cell) string { return number().ReplaceAllString(cell.Text, "0") }
	isFresh := map[string]bool{}
	for _, cell := range cellsOf(fresh) {
		isFresh[formOf(cell)] = true
	}
	for _, cell := range cellsOf(old) {
		isAnnotated := number().MatchString(cell.Text) && !isFresh[formOf(cell)] && !holdsFigure(cell)
		if isAnnotated && !p.Gives(cell.Text) && !isListed(cell.Text, dropped) {
			texts = append(texts, cell.Text)
		}
	}
	return texts
}

func cellsOf(tables [][][]read.Cell) []read.Cell { return slices.Concat(slices.Concat(tables...)...) }

// remarkIn returns the first cell of a column that no marker wrote, or nil. A column that is full of words may be a result that was dropped.
func (m *Marker) remarkIn(rows [][]read.Cell, column int, mayBeDropped bool) (remark *read.Cell) {
	for _, row := range slices.Backward(rows) {
		cell := &row[column]
		switch {
		case cell.Text == "" || cell.Text == "?" || holdsFigure(*cell):
			mayBeDropped = false
		case isListed(cell.Text, m.Dropped):
			remark = cell
		}
	}
	if mayBeDropped {
		return nil
	}
	return remark
}

// isListed reports whether a sorted list has a text, or one of its words.
func isListed(text string, list []string) bool {
	return slices.ContainsFunc(append(word().FindAllString(text, -1), text), func(part string) bool {
		_, found := slices.BinarySearch(list, part)
		return found
	})
}
