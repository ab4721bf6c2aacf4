//go:build !wasm || full

package write

// No cell of a workbook is ever a formula, and text is stored as text, so that "1-3" does not become a date.

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/clipperhouse/displaywidth"
	"github.com/xuri/excelize/v2"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
)

// mostDigits is how many a spreadsheet keeps of a number.
const mostDigits = 15

// textCode is the number format under which a cell stays text even when it is edited.
const textCode = "@"

// workbook is a file that is being written.
type workbook struct {
	file    *excelize.File
	formats []num.Format
	styles  map[cellStyle]int
	taken   map[string]bool // the sheets' names, in lower case

	sheet *excelize.StreamWriter // the open one
	rows  int                    // that it has so far
}

type cellStyle struct {
	role  role
	paint paint
	code  string // the number format, or "" for the general one
}

func writeWorkbook(w io.Writer, t *Table, o Options) error {
	book := workbook{file: excelize.NewFile(), formats: t.Formats, styles: map[cellStyle]int{{}: 0}, taken: map[string]bool{"history": true}}
	defer book.file.Close()
	for p, err := range arrange(t, o.Look, nil) {
		if err == nil && p.startsPage {
			err = book.startSheet(p, t.Pages)
		}
		if err == nil {
			err = book.addRows(p.rows)
		}
		if err != nil {
			return err
		}
	}
	err := cmp.Or(
		book.endSheet(),
		book.file.SetAppProps(&excelize.AppProperties{Application: "Savant"}),
		book.file.SetDocProps(&excelize.DocProperties{Creator: "Savant"}),
	)
	if err != nil {
		return err
	}
	return book.file.Write(w)
}

func (b *workbook) endSheet() error {
	if b.sheet == nil {
		return nil
	}
	return b.sheet.Flush()
}

func (b *workbook) startSheet(first piece, axes []string) (err error) {
	name := b.sheetName(first, axes)
	if b.sheet == nil {
		err = b.file.SetSheetName(b.file.GetSheetName(0), name)
	} else {
		_, err = b.file.NewSheet(name)
	}
	if err := cmp.Or(err, b.endSheet()); err != nil {
		return err
	}
	b.rows = 0
	b.sheet, err = b.file.NewStreamWriter(name)
	if err != nil {
		return err
	}
	var title matrix
	if first.title.Text != "" {
		first.title.role = sideHeader
		title = matrix{{&first.title}}
	}
	if err := b.setView(first, len(title)); err != nil {
		return err
	}
	return b.addRows(title)
}

// setView keeps the headers in sight, and makes the columns wide enough.
func (b *workbook) setView(first piece, titleRows int) error {
	if len(first.rows) == 0 || len(first.rows[0]) > excelize.MaxColumns {
		return nil
	}
	const narrowest, widest, padding = 6, 60, 3
	// excelize takes time in the square of the number of widths.
	const mostMeasured = 200
	for j := range min(len(first.rows[0]), mostMeasured) {
		width := narrowest
		for i, row := range first.rows {
			if _, columns := first.rows.span(i, j); columns == 1 {
				width = max(width, displaywidth.String(row[j].Text))
			}
		}
		if err := b.sheet.SetColWidth(j+1, j+1, float64(min(width, widest)+padding)); err != nil {
			return err
		}
	}
	top := titleRows + first.top
	if top == 0 {
		return nil
	}
	return b.sheet.SetPanes(&excelize.Panes{Freeze: true, XSplit: first.side, YSplit: top, TopLeftCell: cellName(top, first.side)})
}

// sheetName tells the page by its keys, within the rules for a sheet's name.
func (b *workbook) sheetName(first piece, axes []string) string {
	var named, bare []string
	for i, key := range first.page {
		named = append(named, axes[i]+" "+key.Text)
		bare = append(bare, key.Text)
	}
	name := strings.Join(named, ", ")
	if len(name) > excelize.MaxSheetNameLength {
		name = strings.Join(bare, ", ")
	}
	name = strings.Map(func(r rune) rune {
		if strings.ContainsRune(`\/?*[]:'`, r) || utf16.RuneLen(r) != 1 {
			return ' '
		}
		return r
	}, oneLine(name))
	name = cmp.Or(strings.TrimSpace(name), "Table")
	for n, suffix := 2, ""; ; n++ {
		runes := []rune(name)
		unique := string(runes[:min(len(runes), excelize.MaxSheetNameLength-len(suffix))]) + suffix
		if key := strings.ToLower(unique); !b.taken[key] {
			b.taken[key] = true
			return unique
		}
		suffix = fmt.Sprintf(" (%d)", max(n, len(b.taken)-1))
	}
}

func (b *workbook) addRows(m matrix) error {
	for i, row := range m {
		if b.rows == excelize.TotalRows || len(row) > excelize.MaxColumns {
			return diag.Unplaced("a sheet holds at most %d rows and %d columns", excelize.TotalRows, excelize.MaxColumns).
				WithRemedy(diag.Set("pages", "split the table into sheets"), diag.Advise("write CSV"))
		}
		cells := make([]any, len(row))
		for j, cell := range row {
			var err error
			rows, columns := m.span(i, j)
			if rows > 0 && cell.Text != "" {
				cells[j], err = b.cell(cell, j)
			}
			if err == nil && rows*columns > 1 {
				err = b.sheet.MergeCell(cellName(b.rows, j), cellName(b.rows+rows-1, j+columns-1))
			}
			if err != nil {
				return err
			}
		}
		if err := b.sheet.SetRow(cellName(b.rows, 0), cells); err != nil {
			return err
		}
		b.rows++
	}
	return nil
}

func (b *workbook) cell(from *box, column int) (cell excelize.Cell, err error) {
	if len(from.Text) > excelize.TotalCellChars && len(utf16.Encode([]rune(from.Text))) > excelize.TotalCellChars {
		return cell, diag.Unplaced("cell %s is longer than the %d characters that a spreadsheet allows", cellName(b.rows, column), excelize.TotalCellChars).
			WithRemedy(diag.Set("digits", "round it"), diag.Advise("write CSV"))
	}
	var format num.Format
	if from.role == figure && b.formats != nil {
		format = b.formats[from.result]
	}
	style := cellStyle{role: from.role, paint: from.paint, code: textCode}
	x, fits := spreadsheetNumber(from.Text)
	switch {
	case from.Kind == Bool:
		cell.Value, style.code = strings.EqualFold(from.Text, "true"), ""
	case from.Kind == Number && format.Kind == num.Odds: // no number format can show them
		cell.Value = format.Apply(from.Value.Guess())
	case from.Kind == Number && fits:
		cell.Value, style.code = x, formatCode(format)
	default:
		cell.Value = from.Text
	}
	cell.StyleID, err = b.styleIndex(style)
	return cell, err
}

// spreadsheetNumber returns a number if a spreadsheet would keep every digit of it. A fraction stays text, and so does "007".
func spreadsheetNumber(text string) (float64, bool) {
	digits, _, _ := strings.Cut(strings.TrimPrefix(text, "-"), "e")
	if strings.Trim(digits, "0123456789.") != "" || len(digits) > 1 && digits[0] == '0' && digits[1] != '.' {
		return 0, false
	}
	significant := strings.Trim(strings.Replace(digits, ".", "", 1), "0")
	x, err := strconv.ParseFloat(text, 64)
	const tiny = 1e-307
	return x, err == nil && len(significant) <= mostDigits && (significant == "" || x > tiny || x < -tiny)
}

// cellName counts from 0, and gives "A1" for the first cell.
func cellName(row, column int) string {
	name, _ := excelize.CoordinatesToCellName(column+1, row+1) // a cell outside the sheet is refused where its name is used
	return name
}

func formatCode(format num.Format) string {
	const mostPlaces = 30
	code := strings.TrimSuffix("0."+strings.Repeat("0", min(format.Places, mostPlaces)), ".")
	switch format.Kind {
	case num.Percent:
		return code + "%"
	case num.Decimal:
		return code
	case num.Grouped:
		return "#,##" + code
	}
	return ""
}

func (b *workbook) styleIndex(key cellStyle) (int, error) {
	if index, known := b.styles[key]; known {
		return index, nil
	}
	style := &excelize.Style{Font: &excelize.Font{Family: "Calibri", Size: 11, Bold: key.role != figure, Color: key.paint.ink}}
	if key.code != "" {
		style.CustomNumFmt = &key.code
	}
	if key.paint != (paint{}) {
		style.Fill = excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{key.paint.ground}}
	}
	if key.role != figure {
		side := map[role]string{topHeader: "center", sideHeader: "left"}[key.role]
		style.Alignment = &excelize.Alignment{Horizontal: side, Vertical: "center"}
	}
	index, err := b.file.NewStyle(style)
	b.styles[key] = index
	return index, err
}
