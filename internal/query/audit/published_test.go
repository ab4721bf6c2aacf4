package audit

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/library"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/sweep"
	"github.com/savant/savant/internal/table/write"
)

func builtIn(t *testing.T, name string) *resolve.Model {
	model, err := library.Builtins().Load(name)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func readFile(t testing.TB, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// The figures are from her entry, https://forums2.battleon.com/f/tm.asp?m=16220076.
func TestVisiasEntryHasTheWrongStatPercent(t *testing.T) {
	page := readFile(t, "testdata/visia.csv")
	found := mustCheck(t, builtIn(t, "adventurequest/guest"), Request{Name: "visia.csv", Data: []byte(page)})
	if wrong := len(found.Wrong); wrong != 13 || slices.ContainsFunc(found.Wrong, func(w Wrong) bool { return w.Column != "stat_pct" }) {
		t.Errorf("Stat%% is wrong at %d of 14 levels, not 13:\n%s", wrong, summary(found))
	}
}

// The figures are CrawlWiki's, from July 2015. The game steps down only below each threshold, so all rows but the first are wrong.
func TestATypoInTheStepDownTableIsFoundAmongItsErrors(t *testing.T) {
	const page = "Description,Failure rate,Needed fail chance\nFair,45%,45\nGood,30%,10\nVery Good,20%,-24\nGreat,10%,-80\nExcellent,4%,-140\nPerfect,0%,-180\n"
	model := builtIn(t, "crawl/spells-0.16")
	for firstRow, want := range map[string][]int{"45%,45": {3, 4, 5, 6, 7}, "54%,45": {2, 3, 4, 5, 6, 7}, "45%,48": {2, 3, 4, 5, 6, 7}} {
		found := mustCheck(t, model, Request{Name: "steps.csv", Data: []byte(strings.Replace(page, "45%,45", firstRow, 1))})
		if !slices.Equal(wrongLines(found), want) {
			t.Errorf("with %s, lines %v are wrong, but got\n%s", firstRow, want, summary(found))
		}
	}
}

// The figures are laid out as a forum post has them: transposed, wrapped, and with each heading glued to the line before.
func TestAngelsAppendixIsRight(t *testing.T) {
	rows := strings.Fields(readFile(t, "../../../models/testdata/angel_appendix.csv"))[1:]
	page := "Appendix"
	for _, section := range [][]string{
		{"", "SPCost=%[2]s"},
		{" Claw Attack:", "Damage=%[3]s-%[4]s", "Stat%=%[5]s", "BTH=%[6]s"},
		{" Heal Attack:", "Damage=%[7]s-%[8]s", "Stat%=%[9]s", "BTH=%[10]s"},
	} {
		page += section[0]
		for _, block := range [][]string{rows[:16], rows[16:]} {
			for _, line := range append([]string{"Level=%[1]s"}, section[1:]...) {
				label, form, _ := strings.Cut(line, "=")
				page += "\n" + label
				for _, row := range block {
					var fields []any
					for field := range strings.SplitSeq(row, ",") {
						fields = append(fields, field)
					}
					page += " " + fmt.Sprintf(form, fields...)
				}
			}
		}
	}
	found := mustCheck(t, builtIn(t, "adventurequest/angel"), Request{Name: "angel.txt", Data: []byte(page)})
	if !found.Passed() || found.Checked != 186 || len(found.Skipped) > 0 {
		t.Error(summary(found))
	}
}

func TestEveryTableThatSavantWritesReadsBack(t *testing.T) {
	model := hero(t)
	type axes = []string
	for _, c := range []struct {
		cells       int
		expressions []string
		layout      sweep.Layout
	}{
		{10, []string{"max_hp", "xp"}, sweep.Layout{Rows: axes{"level=1..5"}}},
		{15, []string{"hit_chance"}, sweep.Layout{Rows: axes{"level=1..5"}, Columns: axes{"strength=3,9,20"}}},
		{36, []string{"cost"}, sweep.Layout{Rows: axes{"level=1..3", "blessed"}, Columns: axes{"size"}, Pages: axes{"strength=1,2"}}},
		{36, []string{"cost"}, sweep.Layout{Rows: axes{"level=1..3"}, Columns: axes{"size", "blessed"}, Pages: axes{"strength=1,2"}}},
		{72, []string{"cost", "hit_chance"}, sweep.Layout{Rows: axes{"level=1..3"}, Columns: axes{"size", "strength=4,8"}, Pages: axes{"blessed"}}},
		{8, []string{"max_hp", "bonus"}, sweep.Layout{Columns: axes{"level=1..4"}}},
		{4, []string{"max_hp"}, sweep.Layout{Columns: axes{"level=1..4"}}},
		{3, []string{"xp"}, sweep.Layout{Pages: axes{"level=1..3"}}},
		{20, []string{"damage", "critical", "title", "veteran", "reach"}, sweep.Layout{Rows: axes{"level=1..4"}}},
		{16, []string{"mean(damage)", "prob(damage >= 9)", "level * 2", "Life: max_hp"}, sweep.Layout{Rows: axes{"level=1..4"}}},
		{9, []string{"speed"}, sweep.Layout{Rows: axes{"armour"}, Columns: axes{"level=1..3"}}},
		{9, []string{"shield"}, sweep.Layout{Rows: axes{"power=1..3"}, Columns: axes{"size"}}},
		{6, []string{"rage", "drop_chance"}, sweep.Layout{Rows: axes{"health=0.1,0.25,1"}}},
	} {
		s, err := sweep.New(t.Context(), model, sweep.ParseQuery(c.expressions), c.layout, eval.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, format := range write.Formats() {
			var page bytes.Buffer
			if err := format.Write(&page, &s.Table(t.Context(), report.Style{}, format.Audience).Table, write.Options{}); err != nil {
				t.Fatal(err)
			}
			if found := mustCheck(t, model, Request{Name: "page", Data: page.Bytes()}); !found.Passed() || found.Checked != c.cells {
				t.Errorf("%s of %v, %d cells:\n%.600s\n%s", format.Name, c.expressions, c.cells, page.String(), summary(found))
			}
		}
	}
}
