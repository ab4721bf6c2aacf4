package read

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/savant/savant/internal/table/inline"
)

// Wikis also keep figures in templates: in an infobox, or with one template for each row.

// readInfoboxes reads a template with a "| name = value" on each line as a table of two columns.
func (r *pageReader) readInfoboxes() {
	if !strings.Contains(r.file.Text, "{{") {
		return
	}
	var box *Table
	figures := 0
	for _, l := range r.lines() {
		text := l.content()
		name, _, isField := strings.Cut(l.text, "=")
		switch {
		case strings.HasPrefix(text, "{{") && !strings.Contains(text, "}}"):
			box, figures = &Table{Span: pointAt(r.file, l.start)}, 0
		case box == nil:
		case isField && strings.HasPrefix(text, "|"):
			end := l.end()
			if strings.Count(text, "}}") > strings.Count(text, "{{") {
				end = l.start + max(strings.LastIndex(l.text, "}}"), len(name)+1)
			}
			value := r.cell(l.start+len(name)+1, end, wikiMarkup|htmlMarkup)
			box.Rows = append(box.Rows, []Cell{r.cell(l.start+strings.IndexByte(name, '|')+1, l.start+len(name), wikiMarkup|heading), value})
			r.blankOut(l.start, l.end())
			if value.isFigure() {
				figures++
				if figures == 2 {
					r.tables = append(r.tables, box)
				}
			}
		case strings.HasPrefix(text, "}}"):
			box = nil
		}
	}
}

// templateFields returns the name and the arguments of a template that fills a line, or nil.
func templateFields(l line) []line {
	text := l.content()
	if len(text) > inline.Reach || text == "" || inline.NestedEnd(text, "{{", "}}") != len(text) {
		return nil
	}
	var fields []line
	at := l.start + strings.Index(l.text, text) + len("{{")
	for _, field := range inline.SplitTemplate(text[len("{{") : len(text)-len("}}")]) {
		fields = append(fields, line{at, field})
		at = at + len(field) + 1
	}
	return fields
}

// readRowTemplate starts a row for a template on a line of its own. If that is given one argument for each
// column, they are presumed to be its cells. If not, it is left open as one cell, and the result is false.
func (r *pageReader) readRowTemplate(d *draft, l line) bool {
	r.closeCell(d, l.start)
	fields := templateFields(l)
	isNamed := func(field line) bool { return inline.ArgumentName(field.text) != "" }
	header := slices.IndexFunc(d.rows, func(row []spanningCell) bool { return len(row) > 1 })
	d.startRow()
	if header < 0 || len(fields) != len(d.rows[header])+1 || slices.ContainsFunc(fields, isNamed) {
		d.openCell(l.start, "", wikiMarkup|htmlMarkup)
		return false
	}
	for _, field := range fields[1:] {
		d.openCell(field.start, "", wikiMarkup|htmlMarkup|presumed)
		r.closeCell(d, field.end())
	}
	r.blankOut(l.start, l.end())
	return true
}

// readTemplateLists reads lines such as {{Drop|name=Bones|rarity=1/128}} as a table with a column for each name.
func (r *pageReader) readTemplateLists() {
	if !strings.Contains(r.file.Text, "{{") {
		return
	}
	lines := r.lines()
	for i := 0; i < len(lines) && r.err == nil; {
		var rows [][]line
		for _, l := range lines[i:] {
			fields := templateFields(l)
			if len(fields) < 3 || rows != nil && fields[0].content() != rows[0][0].content() {
				break
			}
			rows = append(rows, fields)
		}
		if len(rows) > 1 {
			r.addTemplateList(rows, lines[i].start, lines[i+len(rows)-1].end())
		}
		i += max(len(rows), 1)
	}
}

func (r *pageReader) addTemplateList(templates [][]line, start, end int) {
	table := &Table{Span: pointAt(r.file, start), Rows: [][]Cell{nil}}
	columns := map[string]int{}
	for _, fields := range templates {
		r.err = r.room.take(len(columns)+len(fields), table)
		if r.err != nil {
			return
		}
		var row []Cell
		for n, field := range fields[1:] {
			name := inline.ArgumentName(field.text)
			key := cmp.Or(Key(name), strconv.Itoa(n+1))
			if _, seen := columns[key]; !seen {
				columns[key] = len(columns)
				table.Rows[0] = append(table.Rows[0], r.cell(field.start, field.start+len(name), wikiMarkup|heading))
			}
			for len(row) < len(columns) {
				row = append(row, Cell{Span: pointAt(r.file, field.start)})
			}
			row[columns[key]] = r.cell(field.start+len(name)+min(len(name), 1), field.end(), wikiMarkup|htmlMarkup)
		}
		table.Rows = append(table.Rows, row)
	}
	r.err = table.square(r.room)
	if r.err == nil && filled(table.Rows[0]) > 0 && countAllFigures(table) > 1 {
		r.tables = append(r.tables, table)
		r.blankOut(start, end)
	}
}
