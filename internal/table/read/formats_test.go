package read

import (
	"fmt"
	"strings"
	"testing"
)

// pictured writes a page's tables as "(caption) a|b; 1|2", with "!" before a header cell, joined by " // ".
func pictured(page *Page) string {
	var tables []string
	for _, table := range page.Tables {
		var rows []string
		for _, row := range table.Rows {
			var texts []string
			for _, cell := range row {
				if cell.is(heading) {
					cell.Text = "!" + cell.Text
				}
				texts = append(texts, cell.Text)
			}
			rows = append(rows, strings.Join(texts, "|"))
		}
		caption := ""
		for _, cell := range table.Captions {
			caption += "(" + cell.Text + ") "
		}
		tables = append(tables, caption+strings.Join(rows, "; "))
	}
	return strings.Join(tables, " // ")
}

var wikitextCases = [][2]string{
	{"{{{!}} class=x\n!a!!b\n{{!}}-\n{{!}}1{{!}}{{!}}120\n{{!}}-\n{{!}}2\n{{!}}style=y{{!}}-5\n{{!}}}", "!a|!b; 1|120; 2|-5"},
	{"{|\n|<includeonly>9</includeonly>5||<span title=\"a|b>c\">5</span>||<noinclude>6</noinclude>||<math>|x|</math>\n<includeonly>\n|-\n|7\n</includeonly>\n|}", "5|5|6||x|"},
	{"<includeonly>\n{|\n|1||2\n|}\n</includeonly>", "1|2"},
	{"{|\n!a!!b||c\n|-\n|1!!x||2||3\n|-\n|}", "!a|!b|!c; 1!!x|2|3"},
	{"{|\n| a | b | c\n| [[x|y]] | z\n| style=\"w:1\" | 5\n|}", "b | c|y | z|5"},
	{"{|\n|one\ntwo || three\n|4 <!-- || 9 --> ||||5\n|}", "one two || three|4||5"},
	{":{| class=x\n  |-\n  |-\n  ! a\n  | 1\nstray\n|-\n|}", "!a|1 stray"},
	{"{|\n|+ Costs\n|-5\n| -5 || +5\n|}", "(Costs) -5|+5"},
	{"{|\n|x\n|\n{|\n|1||2\n|}\n|y\n|}", "x||y // 1|2"},
	{"{|\n!rowspan=0|a!!colspan=\"2;\"|b\n|-\n|1||rowspan=\"2\"|2\n|-\n|3\n|}", "!a|!b|!b; !a|1|2; !a|3|2"},
	{"{|\n|'''1'''<ref>a|b</ref>||10<sup>3</sup>||12<sup>2</sup>||{{formatnum:1200}}||5&nbsp;%||<nowiki>a||b</nowiki>||a&#124;b\n|}", "1|10^3|12|1200|5 %|a||b|a|b"},
	{"{|\n|[[File:Coin.png|16px]] [http://x.example 7]||<s>8</s> 9||<span style=\"display:none\">03</span>3||1<br>200\n|}", "7|9|3|1; 200"},
	{"{|\n!a!!b\n|-\n|1||{{Coins|5|\n|x=1}}\n|-\n{{Row|2|6}}\n{{Rows|3|7|8}}\n|}", "!a|!b; 1|5; 2|6; {{Rows|3|7|8}}|"},
	{"= Game =\n== Old ==\n== Costs ==\nSee below.\n{|\n|1||2\n|}\n{|\n| __TOC__\n|}", "(See below.) (Costs) (Game) 1|2"},
	{"{{Drop|item=Bones|odds=1/2}}\n{{Drop|odds=1/8|item=Gem|n=3}}\n", "!item|!odds|!n; Bones|1/2|; Gem|1/8|3"},
	{"{{Infobox\n| name = [[Imp]]\n| level = 3\n| hp = 12}}\n", "!name|Imp; !level|3; !hp|12"},
}

var htmlCases = [][2]string{
	{`<table><td><img src=a alt="Gold"><td><img alt="icon"> Axe<td>[[File:C.png|16px|Crystal]]</table>`, "Gold|Axe|Crystal"},
	{"<h2>XP</h2><TABLE><caption>By level</caption><thead><tr><th>a<th>b<tbody><tr><td>1<td><b>2</b>&#37;</table>", "(By level) (XP) !a|!b; 1|2%"},
	{"<table><tr><td rowspan=2>x</td><td title='a>b'>1</td></tr><!-- <tr><td>9 --><tr><td>&lt;2</td></tr></table>", "x|1; x|<2"},
	{"<script>'<table><td>8<td>9</table>'</script><table><td><table><td>1<td>2</table></table>", "1|2"},
	{"<table><tr><td>Costs<br>Level&nbsp;1&nbsp;2<br>\nSP <b>6</b> 8<br></td></tr></table>", "(Costs) Level|1|2; SP|6|8"},
}

var bbcodeCases = [][2]string{
	{"[b]XP[/b]\n[table][tr][td][b]a[/b][/td][td][nobbc][td][/nobbc][/td][/tr]\n[TR][TD][color=red]1[/color][/TD][td]2[1][/td][/tr][/table]", "(XP) a|[td]; 1|2[1]"},
	{"[table noborder=1][tr][th colspan=2]a[/th][/tr][tr][td]1[/td][td][url=x]2[/url][/td][/tr][/table]", "!a|!a; 1|2"},
	{"[table=head]{colsp=2}a|b\n1|2|3\n[/table]", "!a|!a|!b; 1|2|3"},
	{"[code]\nLevel  Total XP\n1      0\n2      83\n[/code]", "Level|Total XP; 1|0; 2|83"},
}

var markdownCases = [][2]string{
	{"| a | b |\n| --- | --- |\n| 2 | 999 |\n| -- | -- |\n| 4 | 135 | 7 |\nA note.\n", "!a|!b|; 2|999|; --|--|; 4|135|7"},
	{"```\n a | b\n-|-\n- | 1\n```\n", "!a|!b; -|1"},
	{"# XP\n\n| a_b_c | b \\| c |\n|:--|--:|\n| **1** | [2](http://x/(y))* |\n| `3` | ~~5~~ 4[^1] |\nAfter.", "(XP) !a_b_c|!b | c; 1|2*; 3|4[^1]"},
	{"\x1b[32m| a | b |\x1b[0m\n|-|-|\n| 1 | 2 |\n", "!a|!b; 1|2"},
	{"a | b\n-|-\n1 | 2\n\nc | d\n--|--\n3 |\n", "!a|!b; 1|2 // !c|!d; 3|"},
	{"| | 1 | 2 |\n|---|---|---|\n| x | 3<br>4 | 5 |\n", "!|!1|!2; x|3; 4|5"},
}

var plainCases = [][2]string{
	{"Rates:\n\n+1 -> 95%\n+2 -> 90%\n", "(Rates:) +1|95%; +2|90%"},
	{"  Lvl 0 Lvl 1 Lvl 2\nCapacity 1000 1200 1440\nProtected 100 120 144\n", "|Lvl 0|Lvl 1|Lvl 2; Capacity|1000|1200|1440; Protected|100|120|144"},
	{"Stat Rank 1 Rank 2 Rank 3\nCapacity 1000 1200 1440\n", "Stat|Rank 1|Rank 2|Rank 3; Capacity|1000|1200|1440"},
	{"Hits: 1\nType: Melee\nCosts\nLevel 0 5 10\nSP Cost 6 8 10\nLevel 15 20\nSP Cost 12 15 Bite Attack:\nLevel 0 5 10\nDamage 1-3 1-5 2-7\nBTH Auto Auto Auto\nThe end.",
		"(Costs) (Type: Melee) Level|0|5|10; SP Cost|6|8|10; Level|15|20|; SP Cost|12|15| // (Bite Attack:) Level|0|5|10; Damage|1-3|1-5|2-7; BTH|Auto|Auto|Auto"},
	{"I did 3 runs in 2 days.\nLevel Total xp Odds\n1 0 1 in 8\n2 1,154 12.5 %\nThanks for all of the help, everyone!", "(I did 3 runs in 2 days.) !Level|!Total xp|!Odds; 1|0|1 in 8; 2|1,154|12.5 %"},
	{"Name        AC  Note\n----------  --  ----\nring mail    5\nrobe            light\nplate       10  heavy\n", "!Name|!AC|!Note; ring mail|5|; robe||light; plate|10|heavy"},
	{"┌───┬───┐\n│ a │ b │\n├───┼───┤\n│ 1 │ 2 │\n└───┴───┘\n", "!a|!b; 1|2"},
	{"+---+---+\n| a | b |\n+---+---+\n| 1 | 2 |\n+---+---+\n", "!a|!b; 1|2"},
	{"Hello all.\nHere it is.\nEnjoy it.\nReally.\nlevel\t\txp\n1\t0\n2\t83\n", "(Really.) (Enjoy it.) level|xp; 1|0; 2|83"},
	{"* Level 1: 100 XP\n* Level 2: 1-3\n", "Level 1|100 XP; Level 2|1-3"},
	{"Hi all, here it is, enjoy.\n\nlevel,xp\n1,0\n2,83\n\nThanks, Kim\n", "(Hi all, here it is, enjoy.) level|xp; 1|0; 2|83"},
	{"Level 8 - 1,801 xp\nLevel 9 - 1,969 xp\n", "Level 8|1,801 xp; Level 9|1,969 xp"},
	{"0 2\n10 55% 65%\n12 45% 55%\n", "|0|2; 10|55%|65%; 12|45%|55%"},
	{"Lv 1: 5 hp, cost 7\nLv 2: 6 hp, cost 9\n", "!Lv|!hp|!cost; 1|5|7; 2|6|9"},
	{"Cost: +1 = 5, +2 = 7, +3 = 9\n", "(Cost) +1|5; +2|7; +3|9"},
	{"名前    n\n──────  ─\n<b>火*  1\n", "!名前|!n; <b>火*|1"},
	{"a  b\n1  2\n\nc  d\n3  4\n", "a|b; 1|2 // c|d; 3|4"},
}

var jsonCases = [][2]string{
	{`[{"a": 1, "b": "x"}, {"b": null, "a": 2.50, "c": [1, 2]}]`, "!a|!b|!c; 1|x|; 2.50||1, 2"},
	{"{\"a\": 1, \"b\": true}\n{\"a\": 2, \"b\": false}\n", "!a|!b; 1|true; 2|false"},
	{`{"version": 2, "rows": [{"id": 1, "stats": {"hp": 5, "mp": 6}}]}`, "(rows) !id|!stats|!stats; !id|!hp|!mp; 1|5|6"},
	{`{"columns": ["a", "b"], "data": [[1, 2], [3, 4]]}`, "(data) a|b; 1|2; 3|4"},
	{"```json\n// exported\n[{\"a\": 1}]\n```\n", "!a; 1"},
	{`{"a": [1, 3], "b": [2, 4]}`, "!a|!b; 1|2; 3|4"},
	{`{"robe": {"ac": 2}, "plate": {"ac": 10}}`, "!key|!ac; robe|2; plate|10"},
}

var delimitedCases = [][2]string{
	{"hp (level=1),hp (level=2)\n27,34\n", "hp (level=1)|hp (level=2); 27|34"},
	{"a,b\n€.50,−.5\n", "a|b; €.50|−.5"},
	{"a,b\n1,\"x \"\"y\"\"\nz\"\n'=2,5\" disk\n", `a|b; 1|x "y" z; =2|5" disk`},
	{"a;b\n1,5;2,5\n\nCosts\nc;d\n3;4\n", "a|b; 1,5|2,5 // Costs|; c|d; 3|4"},
}

func TestEachFormatIsKnownByItsText(t *testing.T) {
	for _, cases := range [][][2]string{wikitextCases, htmlCases, bbcodeCases, markdownCases, plainCases, jsonCases, delimitedCases} {
		for _, c := range cases {
			page, err := Read("input", []byte(c[0]), Options{})
			if err != nil {
				t.Errorf("%q: %v", c[0], err)
			} else if got := pictured(page); got != c[1] {
				t.Errorf("%q:\n got %s\nwant %s", c[0], got, c[1])
			}
		}
	}
}

func TestKnownNamesPartAPlainHeader(t *testing.T) {
	const text = "Level Total XP Max HP\n1 0 10\n2 83 12\n"
	if _, err := ReadRecords("post.txt", []byte(text), Options{}); err == nil || !strings.Contains(err.Error(), "5 words for 3 columns") {
		t.Errorf("got %v", err)
	}
	known := func(header string) bool { return header == "Total XP" }
	expectRecords(t, "post.txt", text, Options{Known: known}, "Level|Total XP|Max HP; 1|0|10; 2|83|12")
}

func TestAPageOfTablesNeedsAChoice(t *testing.T) {
	const text = "{|\n!a!!b\n|-\n|1||2\n|}\n{|\n!c\n|3||5\n|-\n!d\n|4||6\n|}"
	if _, err := ReadRecords("p.wiki", []byte(text), Options{}); err == nil || !strings.Contains(err.Error(), "choose one") {
		t.Errorf("got %v", err)
	}
	expectRecords(t, "p.wiki", text, Options{Table: 2}, "c|d; 3|4; 5|6")
}

func TestAShortFileCannotAskForManyCells(t *testing.T) {
	for _, text := range []string{
		"<table><tr>" + strings.Repeat("<td colspan=1000 rowspan=0>x", 50) + strings.Repeat("<tr>", 1000),
		strings.Repeat("a,", 5000) + strings.Repeat("\n1,2", 5000),
	} {
		if _, err := Read("page", []byte(text), Options{}); err == nil || !strings.Contains(err.Error(), "far more cells than text") {
			t.Errorf("got %v", err)
		}
	}
}

func TestATextWithTooManyLinesOrCellsIsRefusedUnread(t *testing.T) {
	for _, text := range []string{strings.Repeat("\n", 3<<20), strings.Repeat(",", 9<<20)} {
		if _, err := Read("page", []byte(text), Options{}); err == nil || !strings.Contains(err.Error(), "raise the limit") {
			t.Errorf("got %v", err)
		}
	}
}

// fuzzReader checks that no text makes a reader panic, or gives a cell outside the file or a ragged table.
func fuzzReader(f *testing.F, readAs string, cases [][2]string) {
	for _, c := range cases {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = ReadRecords("input", []byte(text), Options{})
		page, err := Read("input", []byte(text), Options{ReadAs: readAs})
		if err != nil {
			_ = err.Error()
			return
		}
		for _, table := range page.Tables {
			for _, row := range table.Rows {
				if len(row) != len(table.Rows[0]) {
					t.Fatal("ragged table")
				}
				for _, cell := range row {
					if cell.Span.File != page.File || len(cell.Span.Source()) > len(page.File.Text) {
						t.Fatalf("cell %q is not in the file", cell.Text)
					}
				}
			}
			for _, block := range append(table.Blocks(Top), table.Blocks(Left)...) {
				if len(block.Rows) > 0 && len(block.Paths()) != len(block.Rows[0]) {
					t.Fatal("headers and rows differ in length")
				}
			}
		}
	})
}

func FuzzWikitext(f *testing.F)  { fuzzReader(f, "page", wikitextCases) }
func FuzzHTML(f *testing.F)      { fuzzReader(f, "page", htmlCases) }
func FuzzBBCode(f *testing.F)    { fuzzReader(f, "page", bbcodeCases) }
func FuzzMarkdown(f *testing.F)  { fuzzReader(f, "page", markdownCases) }
func FuzzPlainText(f *testing.F) { fuzzReader(f, "page", plainCases) }
func FuzzJSON(f *testing.F)      { fuzzReader(f, "json", jsonCases) }
func FuzzDelimited(f *testing.F) { fuzzReader(f, "csv", delimitedCases) }

// BenchmarkRead shows that time and memory for each row stay level as a file grows tenfold.
func BenchmarkRead(b *testing.B) {
	for _, format := range [][4]string{
		{"csv", "level,xp\n", "%d,%d.5\n", ""},
		{"wiki", "{|\n!level!!xp\n", "|-\n|%d||%d.5\n", "|}"},
		{"html", "<table><tr><th>level<th>xp", "<tr><td>%d<td>%d.5", "</table>"},
		{"bbcode", "[table][tr][td]level[td]xp", "[tr][td]%d[td]%d.5", "[/table]"},
		{"md", "level|xp\n-|-\n", "%d|%d.5\n", ""},
		{"txt", "level xp\n", "%d %d.5\n", ""},
		{"json", "", "{\"level\":%d,\"xp\":%d.5}\n", ""},
	} {
		for _, rows := range []int{10_000, 100_000} {
			data := []byte(format[1])
			for i := range rows {
				data = fmt.Appendf(data, format[2], i, i*i)
			}
			data = append(data, format[3]...)
			b.Run(fmt.Sprintf("%s/%d", format[0], rows), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if records, err := ReadRecords("t."+format[0], data, Options{}); err != nil || len(records.Rows) != rows {
						b.Fatal("rows were lost: ", err)
					}
				}
			})
		}
	}
}
