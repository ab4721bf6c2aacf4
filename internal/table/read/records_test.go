package read

import (
	"cmp"
	"encoding/csv"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/savant/savant/internal/base/diag"
)

// listed writes records as "a|b; 1|2", with each number as its exact value.
func listed(r *Records) string {
	var lines []string
	for i, row := range append([][]Cell{r.Header}, r.Rows...) {
		var texts []string
		for _, cell := range row {
			text := cell.Text
			if n, ok := cell.Value(); ok && i > 0 {
				text = n.String()
			}
			texts = append(texts, text)
		}
		lines = append(lines, strings.Join(texts, "|"))
	}
	return strings.Join(lines, "; ")
}

func expectRecords(t *testing.T, name, text string, opts Options, want string) {
	t.Helper()
	records, err := ReadRecords(name, []byte(text), opts)
	if err != nil {
		t.Errorf("%q: %v", text, err)
	} else if got := listed(records); got != want {
		t.Errorf("%q:\n got %s\nwant %s", text, got, want)
	}
}

func utf16Bytes(text string, bigEndian bool) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		if bigEndian {
			unit = unit<<8 | unit>>8
		}
		data = append(data, byte(unit), byte(unit>>8))
	}
	return string(data)
}

func TestAFileReadsAlikeHoweverItWasSaved(t *testing.T) {
	const clean = "name,cost\népée,1250.5\nrobe,-3\n"
	for _, text := range []string{
		clean,
		"\ufeff" + clean,
		strings.Replace(clean, "robe", "\x1b[1;32mrobe\x1b[0m", 1),
		utf16Bytes("\ufeff"+clean, false), utf16Bytes("\ufeff"+clean, true),
		"name,cost\r\népée,1250.5\r\nrobe,-3",
		"name,cost\re\u0301pe\u0301e,1250.5\rrobe,−3\r\r\r",
		"name;cost\népée;1.250,5\nrobe;-3\n",
		"name,\tcost\népée,\t1250.5\nrobe,\t\t-3\n",
		"sep=;\nname;cost\népée;1\u00a0250,5\nrobe;-3\n",
		"name\tcost\népée\t1,250.5\nrobe\t-3\n",
		`"name", "cost"` + "\n" + `"épée", "1,250.50"` + "\n" + `robe, -３` + "\n",
		"```csv\n" + clean + "```\n",
		"Price list\n\nname,cost,\népée,1.2505e3,\n   \n,,\nrobe,-3.0,\n,,\n",
		"Exported:,2024-05-01\nBy:,Kim\n\n" + clean + "\nPrices may change.\n",
		"name,cost\n,(gp)\népée,1250.5 gp\nname,cost\nrobe,-3 gp\nTotal,1247.5\n",
		",Shop\nname,cost\népée,1250.5*\nrobe,-3[1]\n",
	} {
		expectRecords(t, "items.csv", text, Options{}, "name|cost; épée|2501/2; robe|-3")
	}
}

func TestLayoutsBecomeOneList(t *testing.T) {
	const want = "Level|XP; 1|0; 2|83; 3|1154"
	for _, text := range []string{
		"Level,XP\n1,0\n2,83\n3,\"1,154\"\n",
		"Level,1,2,3\nXP,0,83,1154\n",
		"Level,1,2\nXP,0,83\n\nLevel,3\nXP,1154\n",
		"Level,XP,,Level,XP\n1,0,,3,1154\n2,83,,,\n",
		",,\n,Experience,\n,,\n,Level,XP\n,1,0\n,Early game,\n,2,83\n,3,1154\n",
	} {
		expectRecords(t, "xp.csv", text, Options{}, want)
	}
	expectRecords(t, "t.csv", ",Claw,,Heal,\nLevel,Min,Max,Min,Max\n1,2,3,4,5\n", Options{}, "Level|Claw Min|Claw Max|Heal Min|Heal Max; 1|2|3|4|5")
	expectRecords(t, "t.csv", "a \\ b,1,2\n5,6,7\n8,,9\n", Options{}, "a|b|value; 5|1|6; 5|2|7; 8|2|9")
	expectRecords(t, "t.csv", "name,robe,plate\nweight,0,18\n", Options{Headers: "left"}, "name|weight; robe|0; plate|18")
	expectRecords(t, "t.csv", "name,kind,n\nrobe,,\n2 handed,1st,3d6\n", Options{}, "name|kind|n; robe||; 2 handed|1st|3d6")
	expectRecords(t, "t.csv", "name,n\nrobe\n# heavy ones\nplate,2\n", Options{}, "name|n; robe|; plate|2")
	expectRecords(t, "t.csv", "level\n1\n2\n", Options{}, "level; 1; 2")
	expectRecords(t, "t.csv", "a,b\n", Options{}, "a|b")
}

func TestOptionsSettleDoubt(t *testing.T) {
	expectRecords(t, "t.csv", "a;b\n1;1,250\n", Options{Decimal: "comma"}, "a|b; 1|5/4")
	expectRecords(t, "t.csv", "a;b\n1;1,250\n", Options{Decimal: "point"}, "a|b; 1|1250")
	expectRecords(t, "t.csv", "a:b\n1:2\n", Options{Delimiter: ":"}, "a|b; 1|2")
	expectRecords(t, "t.csv", "a,b\n\xcc\xe5\xf7\xe8,2\n", Options{Encoding: "windows-1251"}, "a|b; Мечи|2")
}

func TestBadFilesNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                                 "holds no table",
		"a;b\n1;1,250\n":                   "decimal mark",
		"a\tb\n1\t969\n2\t1.154\n":         "decimal mark",
		"a,b\n\xcc\xe5\xf7\xe8,2\n":        "name its encoding",
		"a,b\n1,\"2\n3,4\n":                "t.csv:2:3: error: this quote is never closed",
		"a,b\n1,2\n3,1,250\n":              "t.csv:3:5: error: this row has more cells",
		"a b c\n1 2 3\n4 5\n6 7 8\n":       "t.txt:3:1: error: this line has not as many cells",
		"{|\n!a!!b\n|-\n{{Row|1|2|3}}\n|}": "made by a template",
		`[{"a":1,"b":2}]`:                  "t.csv is named as CSV",
		"{| class=x\n|1||2\n|}":            "t.csv is named as CSV",
		"1,2\n3,4\n":                       "no header",
		"\x89PNG\x00\x01\x02\x03\x04":      "not a text file",
	} {
		name := "t.csv"
		if strings.HasPrefix(text, "a b") || strings.HasPrefix(text, "{|\n!") {
			name = "t.txt"
		}
		if _, err := ReadRecords(name, []byte(text), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestAGuessAtTheDecimalMarkIsNeverSilent(t *testing.T) {
	data := []byte("a\tb\n1\t1,250\n")
	if records, err := ReadRecords("t.tsv", data, Options{}); err != nil || len(records.Notes) != 1 {
		t.Errorf("got %v, %v", records, err)
	}
	if _, err := ReadRecords("t.tsv", data, Options{Unnoted: true}); err == nil || !strings.Contains(err.Error(), "decimal mark") {
		t.Errorf("got %v", err)
	}
}

func TestNoRowIsLost(t *testing.T) {
	for text, want := range map[string]string{
		"Name,Dmg\nPartial,10\nAnnular,12\nTotal,30\n":          "Name|Dmg; Partial|10; Annular|12; Total|30",
		"Name,Dmg\nPartial,10\nAnnular,12\nTotal,22\n":          "Name|Dmg; Partial|10; Annular|12",
		"Name,Dmg\nPartial,10\nTotal,10\n":                      "Name|Dmg; Partial|10; Total|10",
		"Name,Dmg\nHalf,0\nMost,0\nTotal,0\n\nNone,4\n":         "Name|Dmg; Half|0; Most|0; Total|0; None|4",
		"Name,Share\na,33.3%\nb,33.3%\nc,33.3%\nTotal,100.0%\n": "Name|Share; a|333/1000; b|333/1000; c|333/1000",
		"Cover\nHalf\nTotal\n":                                  "Cover; Half; Total",
		"n,x\n1,1\n2,2\nSum,3\n3,4\n4,5\nSum,9\nTotal,12\n":     "n|x; 1|1; 2|2; 3|4; 4|5",
		"Item,Cost\nRope,1\nItem,2\nLamp,3\n":                   "Item|Cost; Rope|1; Item|2; Lamp|3",
		"Item,Kind\nRope,tool\nitem,other\n":                    "Item|Kind; Rope|tool; item|other",
		"Item,Cost\nGold,-\nRope,1\n":                           "Item|Cost; Gold|-; Rope|1",
		"Item,Cost\nRope,1\nPotion: Greater,\n":                 "Item|Cost; Rope|1; Potion: Greater|",
		"Item,Cost\nRope,1\nLamp,\nOil,\n":                      "Item|Cost; Rope|1; Lamp|; Oil|",
		"Item,Cost\nRope,1\nSource: the shop,\n":                "Item|Cost; Rope|1",
		"Class,Form,n\nDruid,Human,1\n〃,Wolf,2\n-,None,ditto\n": "Class|Form|n; Druid|Human|1; Druid|Wolf|2; -|None|2",
	} {
		records, err := ReadData("t.csv", []byte(text), Options{})
		if err != nil || listed(records) != want {
			t.Errorf("%q: got %v, want %s", text, cmp.Or[any](err, records), want)
		}
	}
	for _, text := range []string{"n,a,b\nx,1,1\ny,2,2\nTotal,3,7\n", "n,a\n1,1\n2,2\nTotal,7\n"} {
		if _, err := ReadData("t.csv", []byte(text), Options{}); err == nil || !strings.Contains(err.Error(), "t.csv:4:1: error: this row looks like one of totals") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestAColumnHasOneUnit(t *testing.T) {
	for column, want := range map[string]string{
		"Time;30 s;2 min;1 h":           "30 ! !",
		"Time;30 s;2 secs;1 Second;0 h": "30 2 1 0",
		"Time;90;2 min":                 "90 !",
		"Time (s);90;5 s;2 min":         "90 5 !",
		"Time in minutes;30 s;2 min":    "! 2",
		"Time;(ms);1 s;2 ms":            "! 2",
		"Cost;$5;€5;6 $":                "5 ! 6",
		"Cost;5 gp;5;5 sp":              "5 5 !",
		"Cost;30 hp;20 mp":              "30 !",
		"Cost;500k;2.5m":                "500000 !",
		"Cost;5 gems;1 gem":             "5 1",
		"Value;30 s;5 m;7;2 min":        "30 5 7 !",
	} {
		var text strings.Builder
		for cell := range strings.SplitSeq(column, ";") {
			name := "x"
			if text.Len() == 0 {
				name = "name"
			} else if cell[0] == '(' {
				name = ""
			}
			text.WriteString(name + "," + cell + "\n")
		}
		records, err := ReadData("t.csv", []byte(text.String()), Options{})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, row := range records.Rows {
			got = append(got, describe(row[1]))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %s, want %s", column, got, want)
		}
	}
}

func TestADashedLabelIsTheOneAbove(t *testing.T) {
	page, err := Read("t.csv", []byte("Class,Form,n\nDruid,Human,1\n--,Wolf,-\n--,Bear,3\n--,--,--\n"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	const want = "Class|Form|n; Druid|Human|1; Druid|Wolf|-; Druid|Bear|3; --|--|--"
	block := page.Tables[0].Blocks(Top)[0]
	if got := listed(&Records{Header: block.Header[0], Rows: block.Rows}); got != want {
		t.Errorf("got %s", got)
	}
}

func TestTheScannerAgreesWithTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "7", ",", ";", `"`, " ", "\n", "é", "\t"}
	for range 500 {
		rows := [][]string{{"x", "y"}}
		for range 3 {
			row := []string{"r", "r"}
			for range random.IntN(8) {
				row[random.IntN(2)] += pieces[random.IntN(len(pieces))]
			}
			rows = append(rows, row)
		}
		var text strings.Builder
		if err := csv.NewWriter(&text).WriteAll(rows); err != nil {
			t.Fatal(err)
		}
		table, err := readDelimited(&diag.File{Text: text.String()}, ",")
		isSame := func(cells []Cell, row []string) bool {
			return slices.EqualFunc(cells, row, func(c Cell, text string) bool { return c.Verbatim() == text })
		}
		if err != nil || !slices.EqualFunc(table.Rows, rows, isSame) {
			t.Fatalf("%q: got %v, %v", text.String(), table, err)
		}
	}
}
