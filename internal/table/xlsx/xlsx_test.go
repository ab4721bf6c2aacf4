package xlsx

import (
	"reflect"
	"testing"

	"github.com/xuri/excelize/v2"
)

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func TestACellSaysAllThatItsFormatDoes(t *testing.T) {
	for _, c := range []struct {
		value    any
		format   any // a code, or the number of a built-in one
		from1904 bool
		want     string
	}{
		{0.29, "0.0%;[Red]0", false, "29.0%"},
		{0.1 + 0.2, 0, false, "0.3"},
		{1.125, "0.0", false, "1.125"},
		{5, 2, false, "5.00"},
		{5, `0.00"days" [$-409]`, false, "5.00 days"},
		{2, `#,##0 "min"`, false, "2 min"},
		{2_500_000, `0.0,,"m"`, false, "2500000.0"},
		{5, `0 "swords"`, false, "5"},
		{1e20, "0.00E+00", false, "1.00000000000000e+20"},
		{0.0625, 21, false, "01:30:00"},
		{90.0 / 86400, 45, false, "01:30"},
		{165.0 / 86400, "mm:ss", false, "02:45"},
		{0.0625, "[m]", false, "90:00"},
		{11.0 / 96, "h:mm AM/PM", false, "02:45"},
		{90.5 / 86400, "mm:ss.0", false, "01:30.500"},
		{1.25, "[h]:mm:ss", false, "30:00:00"},
		{-0.25, "[h]:mm", true, "-06:00"},
		{45352, 14, false, "2024-03-01"},
		{45352, "mmm", false, "2024-03-01"},
		{43890, "yyyy-mm-dd", true, "2024-03-01"},
		{45352.75, "d/m/yy", false, "2024-03-01 18:00"},
		{45352, 22, false, "2024-03-01 00:00"},
		{1, 14, false, "1900-01-01"},
		{"id_x005F_x0041_b", 0, false, "id_x0041_b"},
		{"007", "0.00", false, "007"},
		{true, 0, false, "true"},
	} {
		file, style := excelize.NewFile(), &excelize.Style{}
		if code, isCode := c.format.(string); isCode {
			style.CustomNumFmt = &code
		} else {
			style.NumFmt = c.format.(int)
		}
		must(0, file.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &c.from1904}))
		must(0, file.SetCellValue("Sheet1", "A1", c.value))
		must(0, file.SetCellStyle("Sheet1", "A1", "A1", must(file.NewStyle(style))))
		sheets := must(Read(must(file.WriteToBuffer()).Bytes(), 1<<20))
		if got := sheets[0].Cells[0].Text; got != c.want {
			t.Errorf("%v as %v: got %s, want %s", c.value, c.format, got, c.want)
		}
	}
}

func TestAWorkbookReadsAlikeOnceUnpacked(t *testing.T) {
	file := excelize.NewFile()
	must(0, file.SetSheetRow("Sheet1", "A1", &[]any{"a", nil, 1.125}))
	must(0, file.MergeCell("Sheet1", "A1", "B1"))
	must(0, file.SetPanes("Sheet1", &excelize.Panes{Freeze: true, YSplit: 1}))
	must(0, file.AddChartSheet("Chart", &excelize.Chart{Series: []excelize.ChartSeries{{Values: "Sheet1!C1:C1"}}}))
	want := []Sheet{{Name: "Sheet1", Frozen: 1, Merged: []Area{{Right: 1}}, Cells: []Cell{
		{Text: "a"}, {Column: 2, Text: "1.125", IsNumber: true},
	}}, {Name: "Chart"}}
	data := must(file.WriteToBuffer()).Bytes()
	for _, data := range [][]byte{data, must(Unpack(data, 1<<20))} {
		if got := must(Read(data, 1<<20)); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v", got)
		}
	}
}
