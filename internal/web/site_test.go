package web

import (
	"bytes"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/savant/savant/internal/table/read"
	"github.com/savant/savant/internal/web/api"
)

func TestASiteHoldsItsWorkbooksUnpacked(t *testing.T) {
	book := excelize.NewFile()
	must(0, book.SetSheetCol("Sheet1", "A1", &[]any{"cost", 1.125}))
	files := map[string][]byte{"d.xlsx": must(book.WriteToBuffer()).Bytes()}
	c := &catalog{Models: []*entry{{Source: api.Source{Files: files}}}}
	must(0, c.unpackWorkbooks())
	if bytes.HasPrefix(files["d.xlsx"], []byte("PK")) {
		t.Error("the workbook is still an archive")
	}
	records := must(read.ReadData("d.xlsx", files["d.xlsx"], read.Options{Decimal: "comma"}))
	if got := records.Rows[0][0].Datum().Number.String(); got != "9/8" {
		t.Errorf("the cost is %s", got)
	}
}
