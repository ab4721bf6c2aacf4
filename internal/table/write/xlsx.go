package write

// A workbook is a zip file of XML parts. Writing the few that are needed keeps
// the program quick to start and the calculator small. No cell is ever a
// formula, and text is stored as text, so that "1-3" does not become a date.

import (
	"archive/zip"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/clipperhouse/displaywidth"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
)

// What a spreadsheet can hold.
const (
	mostSheetRows    = 1 << 20
	mostSheetColumns = 1 << 14
	longestCell      = 32767
	longestSheetName = 31
	mostDigits       = 15
)

const (
	xmlHeader     = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
	schemas       = "http://schemas.openxmlformats.org/"
	sheetSchema   = schemas + "spreadsheetml/2006/main"
	relatedSchema = schemas + "officeDocument/2006/relationships"
)

type workbook struct {
	archive *zip.Writer
	formats []num.Format
	styles  styleSheet
	names   []string
	taken   map[string]bool // the names, in lower case

	// The open sheet:
	out    *buffer
	rows   int
	merged []string
}

func writeWorkbook(w io.Writer, t *Table, o Options) error {
	out := &buffer{w: w}
	book := workbook{archive: zip.NewWriter(out), formats: t.Formats, taken: map[string]bool{"history": true}}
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
	if err := book.finish(); err != nil {
		return err
	}
	return out.flush()
}

// part starts a part, whose date is fixed so that the same table gives the same bytes.
func (b *workbook) part(name string) (*buffer, error) {
	w, err := b.archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)})
	return &buffer{w: w, data: []byte(xmlHeader)}, err
}

func (b *workbook) startSheet(first piece, axes []string) (err error) {
	if err := b.endSheet(); err != nil {
		return err
	}
	b.names = append(b.names, b.sheetName(first, axes))
	if b.out, err = b.part(fmt.Sprintf("xl/worksheets/sheet%d.xml", len(b.names))); err != nil {
		return err
	}
	b.out.add(`<worksheet xmlns="` + sheetSchema + `">`)
	var title matrix
	if first.title.Text != "" {
		first.title.role = sideHeader
		title = matrix{{&first.title}}
	}
	b.addView(first, len(title))
	b.out.add("<sheetData>")
	return b.addRows(title)
}

// addView keeps the headers in sight, and makes the columns wide enough.
func (b *workbook) addView(first piece, titleRows int) {
	if len(first.rows) == 0 {
		return
	}
	if top := titleRows + first.top; top > 0 {
		fmt.Fprintf(b.out, `<sheetViews><sheetView workbookViewId="0"><pane xSplit="%d" ySplit="%d" topLeftCell="%s" state="frozen"/></sheetView></sheetViews>`,
			first.side, top, cellName(top, first.side))
	}
	const narrowest, widest, padding = 6, 60, 3
	b.out.add("<cols>")
	for j := range first.rows[0] {
		width := narrowest
		for i, row := range first.rows {
			if _, columns := first.rows.span(i, j); columns == 1 {
				width = max(width, displaywidth.String(row[j].Text))
			}
		}
		fmt.Fprintf(b.out, `<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, j+1, min(width, widest)+padding)
	}
	b.out.add("</cols>")
}

// sheetName tells the page by its keys, within the rules for a sheet's name.
func (b *workbook) sheetName(first piece, axes []string) string {
	var named, bare []string
	for i, key := range first.page {
		named, bare = append(named, axes[i]+" "+key.Text), append(bare, key.Text)
	}
	name := strings.Join(named, ", ")
	if len(name) > longestSheetName {
		name = strings.Join(bare, ", ")
	}
	name = strings.Map(func(r rune) rune {
		if strings.ContainsRune(`\/?*[]:'`, r) || utf16.RuneLen(r) != 1 {
			return ' '
		}
		return r
	}, oneLine(name))
	if name = strings.TrimSpace(name); name == "" {
		name = "Table"
	}
	for n, suffix := 2, ""; ; n++ {
		runes := []rune(name)
		unique := string(runes[:min(len(runes), longestSheetName-len(suffix))]) + suffix
		if key := strings.ToLower(unique); !b.taken[key] {
			b.taken[key] = true
			return unique
		}
		suffix = fmt.Sprintf(" (%d)", max(n, len(b.names)))
	}
}

func (b *workbook) addRows(m matrix) error {
	for i, row := range m {
		if b.rows == mostSheetRows || len(row) > mostSheetColumns {
			return diag.Errorf(diag.Span{}, "a sheet holds at most %d rows and %d columns", mostSheetRows, mostSheetColumns).
				WithRemedy(diag.Set("pages", "split the table into sheets"), diag.Advise("write CSV"))
		}
		b.out.add(`<row r="` + strconv.Itoa(b.rows+1) + `">`)
		for j, cell := range row {
			rows, columns := m.span(i, j)
			if rows*columns > 1 {
				b.merged = append(b.merged, cellName(b.rows, j)+":"+cellName(b.rows+rows-1, j+columns-1))
			}
			if len(cell.Text) > longestCell && len(utf16.Encode([]rune(cell.Text))) > longestCell {
				return diag.Errorf(diag.Span{}, "cell %s is longer than the %d characters that a spreadsheet allows", cellName(b.rows, j), longestCell).
					WithRemedy(diag.Set("digits", "round it"), diag.Advise("write CSV"))
			}
			if rows > 0 && cell.Text != "" {
				b.addCell(cellName(b.rows, j), cell)
			}
		}
		b.out.add("</row>")
		b.rows++
		if err := b.out.spill(); err != nil {
			return err
		}
	}
	return nil
}

func (b *workbook) addCell(name string, cell *box) {
	style := cellStyle{role: cell.role, paint: cell.paint}
	var content string
	switch {
	case cell.Kind == Bool:
		content = ` t="b"><v>` + map[bool]string{true: "1", false: "0"}[strings.EqualFold(cell.Text, "true")] + "</v>"
	case cell.Kind == Number && fitsSpreadsheet(cell.Text):
		if content = "><v>" + cell.Text + "</v>"; cell.role == figure && b.formats != nil {
			style.code = formatCode(b.formats[cell.result])
		}
	default:
		content, style.code = ` t="inlineStr"><is><t xml:space="preserve">`+escapeXML(cell.Text)+"</t></is>", textCode
	}
	b.out.add(`<c r="` + name + `" s="` + strconv.Itoa(b.styles.index(style)) + `"` + content + "</c>")
}

// fitsSpreadsheet reports whether a spreadsheet would keep every digit of a number. A fraction stays text, and so does "007".
func fitsSpreadsheet(text string) bool {
	digits, _, _ := strings.Cut(strings.TrimPrefix(text, "-"), "e")
	if strings.Trim(digits, "0123456789.") != "" || len(digits) > 1 && digits[0] == '0' && digits[1] != '.' {
		return false
	}
	significant := strings.Trim(strings.Replace(digits, ".", "", 1), "0")
	x, err := strconv.ParseFloat(text, 64)
	const tiny = 1e-307
	return err == nil && len(significant) <= mostDigits && (significant == "" || x > tiny || x < -tiny)
}

// cellName counts from 0, and gives "A1" for the first cell.
func cellName(row, column int) string {
	name := strconv.Itoa(row + 1)
	for ; column >= 0; column = column/26 - 1 {
		name = string(rune('A'+column%26)) + name
	}
	return name
}

// A spreadsheet reads "_x0041_" as "A", unless its first underscore is itself written that way.
func escapeXML(text string) string {
	text = escapeHTML(strings.NewReplacer("\ufffe", "\ufffd", "\uffff", "\ufffd").Replace(text))
	parts := strings.Split(text, "_x")
	for i, part := range parts[1:] {
		if len(part)-len(strings.TrimLeft(part, "0123456789ABCDEFabcdef")) >= 4 {
			parts[i] += "_x005F"
		}
	}
	return strings.Join(parts, "_x")
}

func (b *workbook) endSheet() error {
	if b.out == nil {
		return nil
	}
	b.out.add("</sheetData>")
	if len(b.merged) > 0 {
		b.out.add(`<mergeCells><mergeCell ref="` + strings.Join(b.merged, `"/><mergeCell ref="`) + `"/></mergeCells>`)
	}
	b.out.add("</worksheet>")
	b.rows, b.merged = 0, nil
	return b.out.flush()
}

// finish writes the parts that list the others.
func (b *workbook) finish() error {
	if b.out == nil { // a workbook must have a sheet
		if err := b.startSheet(piece{}, nil); err != nil {
			return err
		}
	}
	if err := b.endSheet(); err != nil {
		return err
	}
	override := func(part, kind string) string {
		return `<Override PartName="/xl/` + part + `" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.` + kind + `+xml"/>`
	}
	relation := func(id, kind, target string) string {
		return `<Relationship Id="` + id + `" Type="` + relatedSchema + "/" + kind + `" Target="` + target + `"/>`
	}
	relations := func(list string) string {
		return `<Relationships xmlns="` + schemas + `package/2006/relationships">` + list + "</Relationships>"
	}
	var types, related, sheets strings.Builder
	for i, name := range b.names {
		part, id := fmt.Sprintf("worksheets/sheet%d.xml", i+1), fmt.Sprint("rId", i+1)
		types.WriteString(override(part, "worksheet"))
		related.WriteString(relation(id, "worksheet", part))
		fmt.Fprintf(&sheets, `<sheet name="%s" sheetId="%d" r:id="%s"/>`, escapeXML(name), i+1, id)
	}
	for _, part := range [][2]string{
		{"[Content_Types].xml", `<Types xmlns="` + schemas + `package/2006/content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Default Extension="xml" ContentType="application/xml"/>` +
			override("workbook.xml", "sheet.main") + override("styles.xml", "styles") + types.String() + "</Types>"},
		{"_rels/.rels", relations(relation("rId1", "officeDocument", "xl/workbook.xml"))},
		{"xl/workbook.xml", `<workbook xmlns="` + sheetSchema + `" xmlns:r="` + relatedSchema + `">` +
			"<bookViews><workbookView/></bookViews><sheets>" + sheets.String() + "</sheets></workbook>"},
		{"xl/_rels/workbook.xml.rels", relations(related.String() + relation("styles", "styles", "styles.xml"))},
		{"xl/styles.xml", b.styles.xml()},
	} {
		out, err := b.part(part[0])
		if err != nil {
			return err
		}
		out.add(part[1])
		if err := out.flush(); err != nil {
			return err
		}
	}
	return b.archive.Close()
}
