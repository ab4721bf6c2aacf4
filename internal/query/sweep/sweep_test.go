package sweep

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/library"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/table/write"
)

const testModel = `
input a: 1..1000 = 1
input b: 0..1000 = 2 * a
input c: -5..1000 = 0
input skill: 0..1 step 0.25 = 0
input size: ["small", "Very Large", "this, that"] = "small"
input on: bool = false
input free: number = 0
input name: text = ""
bonus = 3
show total = 1000000 * a + 1000 * b + c
`

func load(t testing.TB) *resolve.Model {
	t.Helper()
	model, err := library.Builtins().Parse("test.savant", testModel)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestSettingsAreToldFromExpressions(t *testing.T) {
	expressions := []string{"a==1", "f(x=1)", "a<=1", "a!=1", "-a", `"a=1"`, "Label: a"}
	got := ParseQuery(append([]string{"a=1", "rolls.b = x == 2", "größe=Fire Storm"}, expressions...))
	want := Query{expressions, []resolve.Setting{{Name: "a", Value: "1"}, {Name: "rolls.b", Value: "x == 2"}, {Name: "größe", Value: "Fire Storm"}}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestLabels(t *testing.T) {
	model := load(t)
	for text, want := range map[string][2]string{
		"Hit (%): a":            {"Hit (%)", "a"},
		"Lee's 2:1 odds:a":      {"Lee's 2:1 odds", "a"},
		`"a: b": "c: d"`:        {"a: b", `"c: d"`},
		"case {on: 1, else: 2}": {"", "case {on: 1, else: 2}"},
	} {
		if q := parseQuestion(model, text); [2]string{q.Label, q.Expression} != want {
			t.Errorf("%s: got %+v", text, q)
		}
	}
}

func TestAxes(t *testing.T) {
	scope := Scope{Model: load(t), Settings: []resolve.Setting{{Name: "c", Value: "2"}}, Varied: []string{"b"}}
	for text, want := range map[string]string{
		"a=1..3":                       "1|2|3",
		"a=32..27 step -2":             "32|30|28",
		" a = 1, 5 ,8..9":              "1|5|8|9",
		"c=-2..-1,max(3, 4)":           "-2|-1|4",
		"a=c..c + 1":                   "2|3",
		"a=[2^i for i in 1..3]":        "2|4|8",
		"skill":                        "0|0.25|0.5|0.75|1",
		"skill=0..1 step 50%":          "0|0.5|1",
		"free=1/3,1e3":                 "1/3|1000",
		"size":                         "small|Very Large|this, that",
		`size=very large,"this, that"`: "Very Large|this, that",
		"size=this, that":              "this, that",
		"on":                           "false|true",
		"on=1,no":                      "true|false",
		"on=0..1":                      "false|true",
		`name=x,"y, z"`:                "x|y, z",
		"bonus=0..1":                   "0|1",

		"a=0..3":          "must be from 1 to 1000, not 0",
		"a=1..2000":       "must be from 1 to 1000, not 2000",
		"a=1..2 step 0.5": "not 1.5",
		"a=3..1":          "3..1 step -1",
		"a=1..3 step 0":   "a step of 0",
		"a=1..":           "both of its ends",
		"a=1,,2":          "is missing",
		"a=d6":            "cannot be random",
		"a=1..b":          "cannot depend on `b`",
		"a=[]":            "no values",
		"free":            "no list of values",
		"bonus":           "no list of values",
		"free=1..1e30":    "too long",
		"size=smal":       `did you mean "small"?`,
		"skil=1":          "did you mean `skill`?",
		"1..9":            "starts with the name",
	} {
		axis, err := scope.ParseAxis(t.Context(), text)
		if err != nil {
			if !strings.Contains(err.Error(), want) || strings.Contains(want, "|") {
				t.Errorf("%s: %v", text, err)
			}
			continue
		}
		var got []string
		for i := range axis.Len() {
			got = append(got, report.Key(axis.At(i)).Text)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%s: got %q, want %s", text, got, want)
		}
	}
}

func newTable(ctx context.Context, t testing.TB, model *resolve.Model, layout Layout, words ...string) *Table {
	t.Helper()
	s, err := New(ctx, model, ParseQuery(words), layout, eval.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return s.Table(ctx, report.Style{}, write.Spreadsheets)
}

// Every cell spells out its own inputs, so it shows any slip in the order, the keys or what a machine remembers.
func TestEveryCellLandsUnderItsKeys(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	model, random := load(t), rand.New(rand.NewPCG(1, 2))
	for range 60 {
		var layout Layout
		wantCells := 2
		for _, i := range random.Perm(3)[:1+random.IntN(3)] {
			length := 1 + random.IntN(25)
			place := []*[]string{&layout.Pages, &layout.Rows, &layout.Columns}[random.IntN(3)]
			*place = append(*place, fmt.Sprintf("%c=1..%d", "abc"[i], length))
			wantCells *= length
		}
		table := newTable(t.Context(), t, model, layout, "total", "-total")
		seen, covered := map[string]bool{}, make([]int, len(table.Rows))
		for line, err := range table.Lines {
			if err != nil {
				t.Fatal(err)
			}
			for i, span := range line.Spans {
				if (span > 0) != (covered[i] == 0) {
					t.Fatalf("%+v: a span of %d starts with %d lines still covered", layout, span, covered[i])
				}
				covered[i] += span - 1
			}
			for column, cell := range line.Cells {
				if want := expectedCell(table, line, column); cell.Text != want {
					t.Fatalf("%+v: got %s, want %s", layout, cell.Text, want)
				}
				seen[cell.Text] = true
			}
		}
		if len(seen) != wantCells {
			t.Fatalf("%+v: %d different cells, not %d", layout, len(seen), wantCells)
		}
	}
}

func expectedCell(table *Table, line *write.Line, column int) string {
	names, keys := slices.Concat(table.Pages, table.Rows), slices.Concat(line.Page, line.Keys)
	for level, axis := range table.Columns {
		names, keys = append(names, axis.Name), append(keys, table.ColumnKey(level, column))
	}
	input := func(name string, standard int64) int64 {
		if i := slices.Index(names, name); i >= 0 {
			standard, _ = keys[i].Value.Int64()
		}
		return standard
	}
	a := input("a", 1)
	return fmt.Sprint((1_000_000*a + 1000*input("b", 2*a) + input("c", 0)) * int64(1-column%2*2))
}

func TestTheFirstFailingCellIsReported(t *testing.T) {
	lines := 0
	for _, err := range newTable(t.Context(), t, load(t), Layout{Rows: []string{"a", "on"}}, "1 / (a mod 700 * (a - 701))").Lines {
		if lines++; err != nil && (lines != 2*699+1 || !strings.Contains(err.Error(), "a = 700, on = false")) {
			t.Errorf("line %d: %v", lines, err)
		}
	}
	if lines != 2*699+1 {
		t.Errorf("%d lines", lines)
	}
}

func TestASweepStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var last error
	for _, last = range newTable(ctx, t, load(t), Layout{Rows: []string{"free=1..1e12"}, MaxCells: 1e12}, "free").Lines {
		cancel()
	}
	if !errors.Is(last, context.Canceled) {
		t.Errorf("the sweep ended with %v", last)
	}
}

func BenchmarkSweepToCSV(b *testing.B) {
	layout := Layout{Rows: []string{"a", "b=1..100"}}
	csv := write.Formats()[slices.IndexFunc(write.Formats(), func(f write.Format) bool { return f.Name == "csv" })]
	for _, expression := range []string{"total", "a / b"} {
		b.Run(expression, func(b *testing.B) {
			for b.Loop() {
				if err := csv.Write(io.Discard, &newTable(b.Context(), b, load(b), layout, expression).Table, write.Options{}); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/100_000, "ns/cell")
		})
	}
}
