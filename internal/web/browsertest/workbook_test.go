package browsertest

import (
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestASiteReadsAWorkbook(t *testing.T) {
	book := excelize.NewFile()
	must(t, book.SetSheetRow("Sheet1", "A1", &[]any{"name", "price"}))
	must(t, book.SetSheetRow("Sheet1", "A2", &[]any{"Lamp", 100}))
	data, err := book.WriteToBuffer()
	must(t, err)

	page := onSite(t)
	page.open("v=1&model=shop.savant&set.good=Lamp")
	page.unfold("Data tables")
	page.upload("data.Goods", data.String())
	page.expectResult("total", "110") // with 10% tax
}
