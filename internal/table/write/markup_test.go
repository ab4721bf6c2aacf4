package write

import (
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/savant/savant/internal/base/num"
)

func arranged(t *testing.T, format string, table *Table, look Look) string {
	t.Helper()
	var b strings.Builder
	i := slices.IndexFunc(Formats(), func(f Format) bool { return f.Name == format })
	if err := Formats()[i].Write(&b, table, Options{Look: look}); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func nestedTable() *Table {
	return &Table{
		Pages: []string{"p"}, Rows: []string{"a", "b"}, Columns: []Axis{axis("col", 1, 10)}, Results: []string{"x"},
		Lines: linesOf(
			Line{true, numbers(7), numbers(1, 1), []int{2, 1}, numbers(-5, 100)},
			Line{false, numbers(7), numbers(1, 2), []int{0, 1}, numbers(6, 7)},
		),
	}
}

func TestSpannedHeaders(t *testing.T) {
	expect(t, nestedTable(), map[string]string{"wikitext": `
{| class="wikitable" style="text-align: right"
|+ x: p = 7
|-
! rowspan="2" | a !! rowspan="2" | b !! colspan="2" | col
|-
! 1 !! 10
|-
! scope="row" rowspan="2" | 1 !! scope="row" | 1
| -5 || 100
|-
! scope="row" | 2
| 6 || 7
|}
`, "html": `
<table style="text-align: right">
<caption>x: p = 7</caption>
<tr><th rowspan="2">a</th><th rowspan="2">b</th><th colspan="2">col</th></tr>
<tr><th>1</th><th>10</th></tr>
<tr><th scope="row" rowspan="2">1</th><th scope="row">1</th><td>-5</td><td>100</td></tr>
<tr><th scope="row">2</th><td>6</td><td>7</td></tr>
</table>
`, "bbcode": `
[b]x: p = 7[/b]
[table]
[tr][td][b]a[/b][/td][td][b]b[/b][/td][td][b]col=1[/b][/td][td][b]col=10[/b][/td][/tr]
[tr][td][b]1[/b][/td][td][b]1[/b][/td][td]-5[/td][td]100[/td][/tr]
[tr][td][b]1[/b][/td][td][b]2[/b][/td][td]6[/td][td]7[/td][/tr]
[/table]
`})
}

func squares(count int) *Table {
	return &Table{Rows: []string{"n"}, Results: []string{"square"}, Lines: func(yield func(*Line, error) bool) {
		for n := 1; n <= count; n++ {
			cell := Cell{Kind: Number, Text: num.Int(int64(n * n)).String(), Value: num.Int(int64(n * n))}
			if !yield(&Line{StartsPage: n == 1, Keys: numbers(n), Spans: []int{1}, Cells: []Cell{cell}}, nil) {
				return
			}
		}
	}}
}

func TestTransposingAndWrapping(t *testing.T) {
	for _, c := range []struct {
		table *Table
		look  Look
		want  string
	}{
		{squares(3), Look{Transpose: true}, "n,1,2,3 square,1,4,9 "},
		{squares(3), Look{Transpose: true, Wrap: 2}, "n,1,2 square,1,4  n,3 square,9 "},
		{squares(3), Look{Wrap: 2}, "n,square,n,square 1,1,3,9 2,4,, "},
		{squares(2), Look{Wrap: 9}, "n,square 1,1 2,4 "},
		{nestedTable(), Look{Wrap: 1}, "p,a,b,x (col=1) 7,1,1,-5 7,1,2,6  p,a,b,x (col=10) 7,1,1,100 7,1,2,7 "},
	} {
		if got := strings.ReplaceAll(arranged(t, "csv", c.table, c.look), "\n", " "); got != c.want {
			t.Errorf("%+v: got %q, want %q", c.look, got, c.want)
		}
	}
	// A span that is cut starts again in the next band.
	if got := arranged(t, "html", nestedTable(), Look{Transpose: true, Wrap: 1}); strings.Count(got, `<th scope="row" colspan="2">a</th><th>1</th>`) != 2 {
		t.Errorf("got %s", got)
	}
}

func TestALongPageIsStillOneTable(t *testing.T) {
	got := written(t, "html", squares(50_000))
	if strings.Count(got, "<table") != 1 || strings.Count(got, "<tr>") != 50_001 || !strings.Contains(got, "<td>2500000000</td>") {
		t.Errorf("%d tables, of %d rows", strings.Count(got, "<table"), strings.Count(got, "<tr>"))
	}
}

func TestAxesOfOneGroupShareAColour(t *testing.T) {
	table := nestedTable()
	table.Groups = map[string]string{"p": "card", "col": "card", "a": "fodder", "b": "fodder"}
	if p := table.paintsOfAxes(); p["p"] != p["col"] || p["a"] != p["b"] || p["a"] == p["p"] {
		t.Errorf("two groups: %v", p)
	}
	table.Groups = map[string]string{"p": "all", "col": "all", "a": "all", "b": "all"}
	if p := table.paintsOfAxes(); p["p"] == p["col"] || p["a"] == p["b"] {
		t.Errorf("one group: %v", p)
	}
}

func TestShadingRunsFromLeastToGreatest(t *testing.T) {
	got := arranged(t, "html", squares(3), Look{ColourValues: true})
	for _, want := range []string{`#f7fbff; color: #1a1a1a">1</td>`, `#bddaf1; color: #1a1a1a">4</td>`, `#5ba3d9; color: #1a1a1a">9</td>`} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in\n%s", want, got)
		}
	}
}

func TestTextNeverBecomesMarkup(t *testing.T) {
	for text, want := range map[string]string{
		"Trog's Hand: 1-3 (50%)!": "Trog's Hand: 1-3 (50%)!",
		"a|b!!c":                  "a&#124;b&#33;&#33;c",
		"{{x}} [[y]]":             "&#123;&#123;x&#125;&#125; &#91;&#91;y&#93;&#93;",
		"''a'' ~~~~ __TOC__":      "&#39;&#39;a&#39;&#39; &#126;&#126;&#126;&#126; &#95;&#95;TOC&#95;&#95;",
		"* <b>&lt;\n-->":          "&#42; &lt;b&gt;&amp;lt; --&gt;",
		"mailto:a RFC 1":          "mailto&#58;a RFC&#32;1",
	} {
		if got := escapeWikitext(text); got != want {
			t.Errorf("%q became %q, not %q", text, got, want)
		}
	}
	if got := escapeBBCode("[/td][url]"); got != "[[i][/i]/td][[i][/i]url]" {
		t.Errorf("got %q", got)
	}
	if got := escapeHTML(`<a b="c">&{{`); got != "&lt;a b=&quot;c&quot;&gt;&amp;&#123;&#123;" {
		t.Errorf("got %q", got)
	}
}

func opened(t *testing.T, table *Table, look Look) *excelize.File {
	t.Helper()
	book, err := excelize.OpenReader(strings.NewReader(arranged(t, "xlsx", table, look)))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { book.Close() })
	return book
}

func TestAWorkbookKeepsTextAsText(t *testing.T) {
	cells := []Cell{
		{Text: "1-3"}, {Text: "=1+2"}, {Text: " <a> & _x0041_ 竜"}, {Kind: Number, Text: "1/3"}, {Kind: Number, Text: "12345678901234567"},
		{Kind: Number, Text: "007"}, {Kind: Number, Text: "1e-400"}, {Kind: Number, Text: "-5"}, {Kind: Number, Text: "0.125"}, {Kind: Bool, Text: "true"},
	}
	table := Plain(slices.Repeat([]string{"=h"}, len(cells)), slices.Values([][]Cell{cells}))
	table.Formats = make([]num.Format, len(cells))
	table.Formats[8] = num.Format{Kind: num.Percent, Places: 1}
	book := opened(t, table, Look{})
	for j, cell := range cells {
		wantKind, want := excelize.CellTypeInlineString, cell.Text
		switch j {
		case 7:
			wantKind = excelize.CellTypeUnset // which is a number
		case 8:
			wantKind, want = excelize.CellTypeUnset, "12.5%"
		case 9:
			wantKind, want = excelize.CellTypeBool, "TRUE"
		}
		got, _ := book.GetCellValue("Table", cellName(1, j))
		kind, _ := book.GetCellType("Table", cellName(1, j))
		if formula, _ := book.GetCellFormula("Table", cellName(1, j)); got != want || kind != wantKind || formula != "" {
			t.Errorf("%q is read as %q, of kind %d, with formula %q", cell.Text, got, kind, formula)
		}
	}
}

func TestAWorkbookShowsOdds(t *testing.T) {
	table := Plain([]string{"drop"}, slices.Values([][]Cell{{{Kind: Number, Text: "0.0078125", Value: num.Frac(1, 128)}}}))
	table.Formats = []num.Format{{Kind: num.Odds}}
	if got, err := opened(t, table, Look{}).GetCellValue("Table", "A2"); got != "1 in 128" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAWorkbookHasMergedAndColouredHeaders(t *testing.T) {
	book := opened(t, nestedTable(), Look{ColourAxes: true})
	var merged []string
	areas, _ := book.GetMergeCells("p 7")
	for _, area := range areas {
		merged = append(merged, area[0]+" "+area[1])
	}
	if want := []string{"A2:A3 a", "B2:B3 b", "C2:D2 col", "A4:A5 1"}; !slices.Equal(merged, want) {
		t.Errorf("the merged cells are %q", merged)
	}
	index, _ := book.GetCellStyle("p 7", "A2")
	fill := book.Styles.Fills.Fill[*book.Styles.CellXfs.Xf[index].FillID].PatternFill.FgColor.RGB
	if style, _ := book.GetStyle(index); !style.Font.Bold || fill != "FFF0B429" {
		t.Errorf("the first header has the fill %s and the font %+v", fill, style.Font)
	}
}

func TestSheetsGetLegalNames(t *testing.T) {
	var lines []Line
	long := strings.Repeat("x", 40)
	for _, key := range []string{"a/b", "A?B", long + "1", long + "2"} {
		lines = append(lines, Line{StartsPage: true, Page: []Cell{{Text: key}}, Cells: numbers(1)})
	}
	got := opened(t, &Table{Pages: []string{"p"}, Results: []string{"x"}, Lines: linesOf(lines...)}, Look{}).GetSheetList()
	if want := []string{"p a b", "p A B (2)", long[:31], long[:27] + " (3)"}; !slices.Equal(got, want) {
		t.Errorf("the sheets are %q", got)
	}
	if got := opened(t, &Table{Results: []string{"x"}, Lines: linesOf()}, Look{}).GetSheetList(); len(got) != 1 {
		t.Errorf("an empty table has the sheets %q", got)
	}
}
