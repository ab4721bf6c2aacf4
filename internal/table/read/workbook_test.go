package read

import (
	"archive/zip"
	"bytes"
	"strings"
	"testing"
)

func workbookOf(t *testing.T, sheet string, claimedSize uint64) string {
	const related = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for name, text := range map[string]string{
		"_rels/.rels":                `<Relationships><Relationship Type="` + related + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
		"xl/workbook.xml":            `<workbook xmlns:r="` + related + `"><sheets><sheet name="XP" r:id="a"/><sheet name="Work" state="hidden" r:id="a"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Target="worksheets/one.xml"/></Relationships>`,
		"xl/sharedStrings.xml":       `<sst><si><r><t>Le</t></r><r><t>vel</t></r><rPh><t>x</t></rPh></si><si><t>Hit</t></si></sst>`,
		"xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0.0%;[Red]0"/></numFmts><cellStyleXfs><xf/></cellStyleXfs>` +
			`<cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="16"/></cellXfs></styleSheet>`,
		"xl/worksheets/one.xml": "<worksheet>" + sheet + "</worksheet>",
	} {
		create := archive.CreateHeader
		if claimedSize > 0 {
			create = archive.CreateRaw
		}
		part, err := create(&zip.FileHeader{Name: name, UncompressedSize64: claimedSize})
		if err == nil {
			schema := "spreadsheetml/2006/main"
			if strings.HasSuffix(name, ".rels") {
				schema = "package/2006/relationships"
			}
			_, err = part.Write([]byte(strings.Replace(text, ">", ` xmlns="http://schemas.openxmlformats.org/`+schema+`">`, 1)))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func TestWorkbook(t *testing.T) {
	book := workbookOf(t, `<sheetData><row r="2"><c r="B2" t="s"><v>0</v></c><c t="s"><v>1</v></c></row>
		<row r="3"><c r="C3" t="inlineStr"><is><t>odds</t></is></c><c t="str"><f>A1</f><v>span</v></c></row>
		<row r="4"><c r="B4"><v>1.125</v></c><c s="1"><v>0.28999999999999998</v></c><c s="2"><v>45294</v></c></row>
		</sheetData><mergeCells><mergeCell ref="B2:B3"/><mergeCell ref="C2:D2"/></mergeCells>`, 0)
	page, err := Read("book.xlsx", []byte(book), Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got, want := pictured(page), "(XP) |Level|Hit|Hit; |Level|odds|span; |1.125|29.0%|2024-01-03"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if line, _ := page.Tables[0].Rows[2][2].Span.Position(); line != 4 {
		t.Errorf("row 4 is on line %d", line)
	}
	expectRecords(t, "book.xlsx", book, Options{Decimal: "comma"}, "Level|odds|span; 9/8|29/100|2024-01-03")
}

func TestAWorkbooksErrorsAreMarked(t *testing.T) {
	book := workbookOf(t, `<sheetData><row><c t="s"><v>0</v></c><c t="s"><v>1</v></c></row>
		<row><c><v>1</v></c><c t="e"><f>1/0</f><v>#DIV/0!</v></c></row><row><c><v>2</v></c><c><f>A3*2</f></c></row></sheetData>`, 0)
	records, err := ReadData("book.xlsx", []byte(book), Options{})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{"book.xlsx[XP]:2:3: error: this cell holds #DIV/0!", "never been calculated"} {
		if fault := records.Rows[i][1].Fault(); fault == nil || !strings.Contains(fault.Error(), want) {
			t.Errorf("got %v, want %q", fault, want)
		}
	}
}

func TestBadWorkbooks(t *testing.T) {
	for want, book := range map[string]string{
		"unpacks to more than":     workbookOf(t, "", 1<<40),
		"far more cells than text": workbookOf(t, `<sheetData><row r="100000"><c r="XFD100000"><v>1</v></c></row></sheetData>`, 0),
		"invalid shared string":    workbookOf(t, `<sheetData><row><c><v>1</v></c><c t="s"><v>7</v></c></row></sheetData>`, 0),
		"damaged":                  workbookOf(t, "", 0)[:100],
	} {
		if _, err := Read("book.xlsx", []byte(book), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
