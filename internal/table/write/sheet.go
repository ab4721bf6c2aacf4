package write

// Sheet is a page of a table as the formats with spans lay it out, for a program that draws it itself.
type Sheet struct {
	Title string        `json:"title"`
	Top   int           `json:"top"` // how many of the rows are headers
	Rows  [][]SheetCell `json:"rows"`
}

// SheetCell is a cell where it starts. The places that it spans have none.
type SheetCell struct {
	Text    string `json:"text"`
	Heads   string `json:"heads,omitempty"` // "col" or "row", if it is a header
	Rows    int    `json:"rows"`
	Columns int    `json:"columns"`
	Words   bool   `json:"words,omitempty"` // it is not a number
	Ground  string `json:"ground,omitempty"`
	Ink     string `json:"ink,omitempty"`
}

// Sheets lays out every page of a table.
func Sheets(t *Table, look Look) ([]Sheet, error) {
	sheets := []Sheet{}
	heads := map[role]string{topHeader: "col", sideHeader: "row"}
	for p, err := range arrange(t, look, nil) {
		if err != nil {
			return nil, err
		}
		if p.startsPage {
			sheets = append(sheets, Sheet{Title: p.title.Text, Top: p.top})
		}
		sheet := &sheets[len(sheets)-1]
		for i, boxes := range p.rows {
			row := []SheetCell{}
			for j, b := range boxes {
				if rows, columns := p.rows.span(i, j); rows > 0 {
					row = append(row, SheetCell{b.Text, heads[b.role], rows, columns, b.Kind != Number, b.paint.ground, b.paint.ink})
				}
			}
			sheet.Rows = append(sheet.Rows, row)
		}
	}
	return sheets, nil
}
