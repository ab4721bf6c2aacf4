package audit

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/table/numeral"
	"github.com/savant/savant/internal/table/read"
)

func hero(t testing.TB) *resolve.Model {
	model, err := resolve.Source{Files: os.DirFS("testdata")}.Load("hero.savant")
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func parse(t testing.TB, text string) *resolve.Model {
	model, err := resolve.Source{}.Parse("", text)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

type pageCase struct {
	Request
	want string
}

func readCases(t testing.TB, file string) []pageCase {
	var cases []pageCase
	for _, section := range strings.Split(readFile(t, "testdata/"+file), "\n=== ")[1:] {
		title, rest, _ := strings.Cut(section, "\n")
		page, want, _ := strings.Cut(rest, "\n---\n")
		arguments := strings.Split(title, " | ")
		c := pageCase{Request{Name: arguments[0], Data: []byte(page + "\n")}, strings.TrimSpace(want)}
		for _, argument := range arguments[1:] {
			if mapping, ok := strings.CutPrefix(argument, "--map "); ok {
				c.Maps = append(c.Maps, mapping)
			} else {
				name, value, _ := strings.Cut(argument, "=")
				c.Settings = append(c.Settings, resolve.Setting{Name: name, Value: value})
			}
		}
		cases = append(cases, c)
	}
	return cases
}

func mustCheck(t testing.TB, model *resolve.Model, request Request) *Report {
	t.Helper()
	report, err := Check(t.Context(), model, request)
	if err != nil {
		t.Fatalf("%s: %v", request.Name, err)
	}
	return report
}

func wrongLines(report *Report) (lines []int) {
	for _, w := range report.Wrong {
		lines = append(lines, w.Line)
	}
	return lines
}

// showValues shows the mappings that a remedy offers.
func showValues(r diag.Remedy) string {
	return strings.Join(append([]string{r.Text}, r.Values...), ": ")
}

func summary(report *Report) string {
	var lines []string
	for _, table := range report.Tables {
		var matches []string
		for _, m := range table.Matches {
			matches = append(matches, m.Header+": "+m.Expression)
		}
		if len(matches) > 0 {
			lines = append(lines, strings.Join(matches, "; "))
		}
		for _, note := range table.Notes {
			lines = append(lines, "note: "+note.Words(showValues))
		}
	}
	for _, w := range report.Wrong {
		lines = append(lines, fmt.Sprintf("line %d: %s should be %s (%s)", w.Line, w.Published, w.Expected, w.Cause))
	}
	for _, s := range report.Skipped {
		lines = append(lines, fmt.Sprintf("%s line %d: %s", map[bool]string{false: "skipped", true: "in doubt"}[s.Doubtful], s.Line, s.Reason.Words(showValues)))
	}
	return strings.Join(append(lines, fmt.Sprint(report.Checked, " checked")), "\n")
}

func TestPages(t *testing.T) {
	model := hero(t)
	for _, c := range append(readCases(t, "layouts.txt"), readCases(t, "mistakes.txt")...) {
		if got := summary(mustCheck(t, model, c.Request)); got != c.want {
			t.Errorf("%s:\n%s\n--- want\n%s", c.Name, got, c.want)
		}
	}
}

// No change to a digit in a table may pass, or be blamed on another line; and where it is found, --fix must mend it.
func TestAPlantedTypoIsFoundAndMended(t *testing.T) {
	model := hero(t)
	for _, c := range readCases(t, "layouts.txt") {
		var figures []read.Cell
		for _, table := range mustCheck(t, model, c.Request).Tables {
			figures = append(figures, slices.Concat(table.Rows...)...)
		}
		figures = slices.DeleteFunc(figures, func(cell read.Cell) bool { return cell.Figure().Shape < numeral.Single || cell.Figure().Bound != 0 })
		for _, cell := range spread(figures, 7) {
			plantTypo(t, model, c.Request, cell, cell.Span.Start+strings.IndexAny(cell.Span.Source(), "0123456789"))
		}
	}
}

func plantTypo(t *testing.T, model *resolve.Model, request Request, cell read.Cell, at int) {
	request.Data = bytes.Clone(request.Data)
	request.Data[at] = '1' + (request.Data[at]-'0'+3)%9
	report := mustCheck(t, model, request)
	line, _ := cell.Span.Position()
	if len(report.Wrong) == 0 && report.InDoubt() {
		return
	}
	if len(report.Wrong) == 0 || report.Wrong[0].Line != line || report.Wrong[len(report.Wrong)-1].Line != line {
		t.Errorf("%s: typo in %q on line %d:\n%s", request.Name, cell.Text, line, summary(report))
		return
	}
	if _, err := Mend(t.Context(), model, request, report); err != nil {
		t.Errorf("%s: typo in %q: %v", request.Name, cell.Text, err)
	}
}

func FuzzCheck(f *testing.F) {
	model := hero(f)
	for _, c := range append(readCases(f, "layouts.txt"), readCases(f, "mistakes.txt")...) {
		f.Add(c.Data)
	}
	f.Add([]byte("Lv 1 → 2: {{HP|27}} hit points, 2d6 ± 1 damage, cost 1½k\nLv 2 → 3: 34 hit points, 3-12 damage, cost 4.1e2\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		request := Request{Name: "page", Data: data}
		if report, err := Check(t.Context(), model, request); err == nil {
			if len(report.Wrong) > report.Checked {
				t.Errorf("%d of %d cells are wrong", len(report.Wrong), report.Checked)
			}
			_, _ = Mend(t.Context(), model, request, report)
		}
	})
}

// BenchmarkCheck shows that time and memory for each row stay level as a file grows tenfold, even if every row is wrong.
func BenchmarkCheck(b *testing.B) {
	model := hero(b)
	for _, slip := range []int{0, 3} {
		for _, rows := range []int{10_000, 100_000} {
			data := []byte("level,strength,max hp,shield\n")
			for i := range rows {
				level, strength := i%50+1, i/50%30+1
				data = fmt.Appendf(data, "%d,%d,%d,%d\n", level, strength, 20+7*level+slip, (3*level+strength)/2)
			}
			b.Run(fmt.Sprintf("slip=%d/rows=%d", slip, rows), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if report := mustCheck(b, model, Request{Name: "big.csv", Data: data}); report.Checked != 2*rows {
						b.Fatalf("checked %d", report.Checked)
					}
				}
			})
		}
	}
}

func TestOddsAreNotMendedAsAListOrATime(t *testing.T) {
	model := parse(t, "input level: 1..9 = 1\nshow drop = 1 / (16 * ceil(level / 2))")
	for _, c := range []struct {
		row, mended    string
		wrong, skipped int
	}{
		{"5-6,1/48", "5-6,1/48", 0, 0},
		{"5-6,1/84", "5-6,1/48", 1, 0},
		{"6-7,1/48", "6-7,1/48", 1, 0},
		{"5,1:48", "5,1:48", 0, 0},
		{"5,1:84", "5,1:48", 1, 0},
		{"5,1:47", "5,1:47", 0, 1},
	} {
		const start = "Level,Drop\n1,1/16\n2,1/16\n3,1/32\n4,1/32\n"
		request := Request{Name: "drops.csv", Data: []byte(start + c.row)}
		report := mustCheck(t, model, request)
		fix, err := Mend(t.Context(), model, request, report)
		if err != nil || string(fix.Data) != start+c.mended || len(report.Wrong) != c.wrong || len(report.Skipped) != c.skipped {
			t.Errorf("%s: want %s, got %v and\n%s", c.row, c.mended, err, summary(report))
		}
	}
}

func TestTruthIsNeverCountedInHundreds(t *testing.T) {
	model := parse(t, "input level: 1..9 = 1\nshow alive = level > 2")
	report := mustCheck(t, model, Request{Name: "alive.csv", Data: []byte("Level,Alive\n1,no\n2,No\n3,yes\n4,✓\n5,1\n6,0\n")})
	if len(report.Wrong) != 1 || report.Wrong[0].Cell.Text != "0" {
		t.Errorf("only the 0 is wrong, but got\n%s", summary(report))
	}
}

func TestOnlyACertainCellIsRewritten(t *testing.T) {
	model := hero(t)
	for name, page := range map[string]string{
		"an input.csv":           "Level,Max HP\n1,27\n2,34\n9,41\n4,48\n",
		"a preset input.csv":     "Armour,Encumbrance\nRobe,0\nRing Mail,7\nPlate,81\n",
		"an input or result.csv": "Level,XP\n30,225000\n14,72250\n8,16000\n21,110250\n",
		"other units.csv":        "Level,XP\n1,250000\n2,1000000\n",
		"another result.csv":     "Level,Max HP\n1,250\n2,1000\n3,2250\n",
		"other inputs.csv":       "Level,Shield\n1,700\n",
		"an unknown input.csv":   "Kind,Level,Cost\nA,1,20\nA,2,40\nA,3,60\nA,4,80\nB,1,50\nB,2,100\n",
		"a rival input.csv":      "Level,Max HP,Rank,XP\n1,27,4,4000\n2,34,5,6520\n",
		"other words.csv":        "Level,Max HP\n1,27\n2,34\n3,82 for two\n",
		"a merged cell.wiki":     "{|\n!Level!!Max HP\n|-\n|1||rowspan=2|27\n|-\n|2\n|-\n|3||41\n|}\n",
	} {
		request := Request{Name: name, Data: []byte(page)}
		report := mustCheck(t, model, request)
		fix, err := Mend(t.Context(), model, request, report)
		if err != nil || report.Passed() || string(fix.Data) != page {
			t.Errorf("%s: %v\n%s", name, err, summary(report))
		}
	}
}

func TestAGuessThatRunsOutOfWorkLeavesDoubt(t *testing.T) {
	model := parse(t, "input level: 1..9\nshow hp = 20 + level\nshow luck = prob(d(50000 * level) * d7 mod 3 == 0)")
	report := mustCheck(t, model, Request{Name: "page.csv", Data: []byte("Level,HP,Glück\n1,21,0.9\n2,22,0.8\n3,23,0.7\n")})
	if report.Checked != 3 || !report.InDoubt() || !strings.Contains(summary(report), "too much work") {
		t.Error(summary(report))
	}
}

func TestAFigureThatIsNotJudgedNeverPasses(t *testing.T) {
	model := parse(t, `input level: 1..4
		show hp = 10 * level + 2
		show cost = 5 * (level - 1)
		show hit as percent = level / 4
		show veteran = level > 2
		show damage = d6 + level`)
	for _, c := range []struct {
		page          string
		passes, fails []string
	}{
		{"Level,HP\n1,12\n2,22\n3,§\n4,42", []string{"32", "", "-", "N/A", "?", "unknown", "32 (with ring)", "32 (+10)"}, []string{"32 (99)", "32 (+11)", "32 (½)", "eighty", "none", "32 (avg. 40)"}},
		{"Level,HP\n1,12\n2,22\n3,32\nfour,§", []string{"N/A"}, []string{"eighty"}},
		{"Level,HP\n1,12\n2,22\n3,32\nTotal,§", []string{"66", "-"}, []string{"66 (99)", "eighty"}},
		{"Level,HP\n1,12\n2,22\n3-4,§", []string{"32-42"}, []string{"32-42 (99)", "32-42 (+9)", "32 / 42 (99)"}},
		{"Level,Cost\n1,§\n2,5\n3,10", []string{"Free", "None"}, []string{"five", "Always"}},
		{"Level,Hit\n1,25%\n2,50%\n4,§", []string{"Always"}, []string{"Never", "half"}},
		{"Level,Veteran\n1,no\n2,§\n3,yes", []string{"no", "unknown"}, []string{"sure"}},
		{"Level,Damage\n1,2-7\n2,§\n3,4-9", []string{"3-8", "3-8 (5.5)", "5.5 (d6 + 2)"}, []string{"5.5 (d6 + 3)", "3-8 (crit 16)", "five"}},
		{"Level,HP,Gain\n1,12,§\n2,22,10\n3,32,10\n4,42,10", []string{"0", "12", "-"}, []string{"99", "eighty"}},
		{"Level,HP,To next\n1,12,10\n2,22,10\n3,32,10\n4,42,§", []string{"0", "MAX", "10"}, []string{"42", "99"}},
	} {
		for _, cell := range slices.Concat(c.passes, c.fails) {
			page := strings.Replace(c.page, "§", cell, 1)
			report := mustCheck(t, model, Request{Name: "page.csv", Data: []byte(page)})
			if report.Passed() != slices.Contains(c.passes, cell) {
				t.Errorf("%s\n%s", page, summary(report))
			}
		}
	}
}

func TestACostlyResultIsTriedInAnyNotationAndPlace(t *testing.T) {
	model := parse(t, "input level: 1..9\ninput rank: 1..3\nshow hp = 20 + rank\nshow luck = prob(d(50000 * level) * d7 mod 3 == 0)")
	for row, header := range map[string]string{
		"%d,0.%d1": "", "%d,1 in 1%d": "", "Nr. %d,%d0%%": "", "%d,%d-9": "", "Ann,%d,0.%d1": "Name,",
	} {
		page := "Rank,HP\n1,21\n2,22\n\n\n" + header + "Stufe,Glück\n"
		for level := 1; level <= 6; level++ {
			page += fmt.Sprintf(row, level, level) + "\n"
		}
		wiki := "{|\n|" + strings.NewReplacer("\n\n\n", "\n|}\n{|\n|", "\n", "\n|-\n|", ",", " || ").Replace(strings.TrimSpace(page)) + "\n|}"
		report := mustCheck(t, model, Request{Name: "page.wiki", Data: []byte(wiki)})
		if report.Checked != 2 || !report.InDoubt() {
			t.Errorf("%s\n%s", page, summary(report))
		}
	}
}

func TestPercentagesAreNotTakenForACountOfACostlyResult(t *testing.T) {
	const page = "| Rank | HP |\n|-|-|\n| 1 | 21 |\n| 2 | 22 |\n\n| Odds | Payout |\n|-|-|\n| 10% | 9 |\n| 20% | 4 |\n| 30% | 2 |\n| 40% | 1 |\n| 50% | 0 |\n"
	for values, passes := range map[string]bool{"1..60": true, "1..100": false, "0.1..1 step 0.1": false} {
		model := parse(t, "input size: "+values+"\ninput rank: 1..3\nshow hp = 20 + rank\nshow luck = prob(d(500000 * size) * d7 mod 3 == 0)")
		report := mustCheck(t, model, Request{Name: "page.md", Data: []byte(page)})
		if report.Checked != 2 || report.Passed() != passes {
			t.Errorf("%s: %s", values, summary(report))
		}
	}
}

func TestANamedResultThatCannotBeWorkedOutIsNotTakenForAnother(t *testing.T) {
	model := parse(t, "input level: 1..9\nshow hp = 20 + level\nshow mana = 1 / (level - level)")
	report := mustCheck(t, model, Request{Name: "page.csv", Data: []byte("Level,Mana\n1,21\n2,22\n3,23\n4,24\n")})
	if report.Checked != 0 || !report.InDoubt() {
		t.Error(summary(report))
	}
}

func TestASampleBlamesNoRightFigureAndRewritesNone(t *testing.T) {
	model := parse(t, "input level: 1..99\nshow hit = prob(d100 <= level)\nshow roll = d100 + level")
	check := func(page string) *Report {
		request := Request{Name: "page.csv", Data: []byte(page)}
		request.Engine.Samples = 200
		return mustCheck(t, model, request)
	}
	chances := "Level,Hit\n"
	for level := 1; level <= 99; level++ {
		chances += fmt.Sprintf("%d,0.%02d00\n", level, level)
	}
	for _, page := range []string{chances, "Level,Roll\n1,51.5\n2,52.5\n", "Level,Roll\n1,2-101\n2,3-102\n", "Level,Min roll\n1,2\n2,3\n"} {
		if report := check(page); len(report.Wrong) > 0 || !report.InDoubt() {
			t.Error(summary(report))
		}
	}
	report := check("Level,Hit\n1,0.9\n2,0.0\n")
	if len(report.Wrong) != 1 || !report.Wrong[0].noFix {
		t.Error(summary(report))
	}
}

func TestAnUnknownHeaderOrABracketHidesNoWrongFigure(t *testing.T) {
	model := parse(t, "input level: 1..9\nshow hp = 100 * level + 7\nshow damage = d(4 + level) + 3")
	for _, c := range []struct{ page, right, wrong string }{
		{"Level,HP,Schaden\n1,107,1d5+3\n2,207,§\n3,307,1d7+3\n4,407,1d8+3\n5,507,1d9+3", "1d6+3", "1d6+4"},
		{"Level,Damage,Leben\n1,4-8,107\n2,4-9,§\n3,4-10,307", "207", "9207"},
		{"Level,HP\n1,107\n2,§\n3,307", "207 [12]", "207 [270]"},
	} {
		for cell, passes := range map[string]bool{c.right: true, c.wrong: false} {
			report := mustCheck(t, model, Request{Name: "page.csv", Data: []byte(strings.Replace(c.page, "§", cell, 1))})
			if report.Passed() != passes {
				t.Errorf("%s: %s", cell, summary(report))
			}
		}
	}
}

func TestACellOfAnOddFormIsNotRewritten(t *testing.T) {
	model := parse(t, "input level: 1..9\nshow hp = 100 * level + 7")
	for _, cell := range []string{"B07", "l07 hp", "2B hp", "20T", "20m", "2k", "207.5 / 270.5"} {
		report := mustCheck(t, model, Request{Name: "page.csv", Data: []byte("Level,HP\n1,107\n2," + cell + "\n3,307\n4,407")})
		if len(report.Wrong) != 1 || !report.Wrong[0].noFix {
			t.Errorf("%s: %s", cell, summary(report))
		}
	}
}

func TestAFigureThatLostItsFormIsNotRewrittenAsABareNumber(t *testing.T) {
	model := parse(t, "input level: 1..9\nshow drop = 1 / (64 * level)\nshow damage = d(8 + level) + 3\nshow wait = 75 * level")
	for page, cells := range map[string][]string{
		"Level,Drop\n1,1/64\n2,§\n3,1/192\n4,1/256": {"1128", "1l128"},
		"Level,Damage\n1,4-12\n2,§\n3,4-14\n4,4-15": {"413", "-13", "4-1b"},
		"Level,Wait\n1,1:15\n2,§\n3,3:45\n4,5:00":   {"230", "2O30"},
	} {
		for _, cell := range cells {
			report := mustCheck(t, model, Request{Name: "page.csv", Data: []byte(strings.Replace(page, "§", cell, 1))})
			if len(report.Wrong) != 1 || !report.Wrong[0].noFix {
				t.Errorf("%s: %s", cell, summary(report))
			}
		}
	}
}

func TestOneMistypedThousandDoesNotChangeTheDecimalMark(t *testing.T) {
	model := parse(t, "input level: 1..9\ninput rank: 1..3\nshow cost = 1000 * level + 111 * rank")
	grid := "| Level \\ Rank | 1 | 2 | 3 |\n|-|-|-|-|\n| 1 | 1,111 | 1,222 | 1,333 |\n| 2 | 2,111 | 2,2222 | 2,333 |\n"
	report := mustCheck(t, model, Request{Name: "page.md", Data: []byte(grid)})
	if report.Checked != 6 || len(report.Wrong) != 1 || report.Wrong[0].Expected != "2,222" {
		t.Error(summary(report))
	}
	report = mustCheck(t, model, Request{Name: "page.md", Data: []byte(strings.Replace(grid, "2,2222", "2,5k", 1))})
	if len(report.Wrong) != 1 || report.Wrong[0].Expected != "2,2k" {
		t.Error(summary(report))
	}
	report = mustCheck(t, model, Request{Name: "page.md", Data: []byte("| Level | Cost |\n|-|-|\n| 1 | 1,111 |\n| 2 | 2,1111 |\n")})
	if report.Passed() || slices.ContainsFunc(report.Wrong, func(w Wrong) bool { return w.Published == "1,111" && !w.noFix }) {
		t.Error(summary(report))
	}
}

func TestTheClockOnlyAborts(t *testing.T) {
	request := Request{Name: "page.csv", Data: []byte("Level,Max HP\n" + strings.Repeat("1,99\n", 5000))}
	request.Engine.Limits.Time = time.Nanosecond
	_, err := Check(t.Context(), hero(t), request)
	if stop, ok := errors.AsType[*budget.Stop](err); !ok || stop.Limit != budget.Time {
		t.Errorf("got %v", err)
	}
}

// BenchmarkManyTables shows that the time for each table stays level.
func BenchmarkManyTables(b *testing.B) {
	model := hero(b)
	for _, tables := range []int{400, 4000} {
		data := []byte(strings.Repeat("{|\n!Level!!Shield\n|-\n|1||6\n|-\n|2||9\n|}\n", tables))
		b.Run(fmt.Sprint(tables), func(b *testing.B) {
			for b.Loop() {
				mustCheck(b, model, Request{Name: "page.wiki", Data: data})
			}
		})
	}
}
