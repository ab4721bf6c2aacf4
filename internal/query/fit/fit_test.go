package fit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/savant/savant/bench/fit/sample"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/fit/work"
	"github.com/savant/savant/internal/table/read"
)

func readData(t *testing.T, csv string) *Data {
	t.Helper()
	records, err := read.ReadRecords("t.csv", []byte(csv), read.Options{})
	if err != nil {
		t.Fatal(err)
	}
	d, err := Read(records, "", nil)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// find searches with no time limit, and holds the model to its own checks.
func find(t *testing.T, csv string) *Result {
	t.Helper()
	r, err := Find(t.Context(), readData(t, csv), work.Options{Time: -1})
	if err != nil {
		t.Fatal(err)
	}
	model, err := resolve.Source{}.Parse("", r.Model)
	if err != nil {
		t.Fatalf("%v in\n%s", err, r.Model)
	}
	program, err := model.Compile(resolve.Request{Checks: model.Checks})
	if err != nil || len(model.Checks) != r.Matched-len(r.Ties) {
		t.Fatalf("%d checks for %d rows, %v", len(model.Checks), r.Matched, err)
	}
	machine := eval.New(program, eval.Options{})
	for i := range model.Checks {
		if verdict, err := machine.Check(t.Context(), i); err != nil || verdict.Outcome != eval.Passed {
			t.Fatalf("check %d: %+v, %v in\n%s", i, verdict, err, r.Model)
		}
	}
	return r
}

func table(header string, rows int, row func(n int) string) string {
	for n := 1; n <= rows; n++ {
		header += "\n" + row(n)
	}
	return header + "\n"
}

func TestMadeUpFormulasOfEveryKindAreRecovered(t *testing.T) {
	// One of each kind that takes little time. The benchmark measures the rest.
	for _, number := range []int{0, 19, 38, 39, 4, 41, 24, 7, 8, 27, 28, 47, 48, 49, 50, 33, 34, 17} {
		c := sample.New(2, number)
		if r := find(t, c.CSV); !c.IsRight(r.Model) || len(r.Typos) != c.Typos {
			t.Errorf("%s: got %s with %d typos, want %s with %d", c.Kind, r.Text, len(r.Typos), c.Formula, c.Typos)
		}
	}
}

func TestFormulasAreWrittenPlainly(t *testing.T) {
	for want, csv := range map[string]string{
		"floor(x^2 / 7)":                 table("x,y", 40, func(x int) string { return fmt.Sprint(x, ",", x*x/7) }),
		"min(7 * x + 3, 150)":            table("x,y", 40, func(x int) string { return fmt.Sprint(x, ",", min(7*x+3, 150)) }),
		"floor(7 * x, 25)":               table("x,y", 60, func(x int) string { return fmt.Sprint(x, ",", 7*x/25*25) }),
		"10 / (x + 2)":                   table("x,y", 20, func(x int) string { return fmt.Sprintf("%d,10/%d", x, x+2) }),
		"floor(100 * x / (x + 20))":      table("x,y", 60, func(x int) string { return fmt.Sprint(x, ",", 100*x/(x+20)) }),
		"x / 7":                          table("x,y", 20, func(x int) string { return fmt.Sprint(x, ",", float64(x)/7) }),
		"3 * max_level + 17 * max_value": table("Max level,max,HP (base)", 30, func(n int) string { return fmt.Sprint(n, ",", n*n%13, ",", 3*n+17*(n*n%13)) }),
		`case { size == "big \{1\}": 19, size == "small": 7 } * x`: table("x,size,y", 30, func(x int) string {
			return fmt.Sprint(x, ",", []string{"big {1}", "small"}[x%2], ",", x*[]int{19, 7}[x%2])
		}),
	} {
		if r := find(t, csv); r.Text != want || r.Matched != r.Rows {
			t.Errorf("got %s for %d of %d rows, want %s", r.Text, r.Matched, r.Rows, want)
		}
	}
}

// The rules are Go's own arithmetic, and each is tried on 200 inputs that the search has not seen.
func TestRulesOfSeveralStepsHoldOnUnseenInputs(t *testing.T) {
	for name, rule := range map[string]func(a, b int64) int64{
		"a rounding in a rounding in a sum": func(a, b int64) int64 { return b + a*a*(b+60)/128*5/4 },
		"a rounded ratio, scaled":           func(a, b int64) int64 { return a * 200 / (b + 60) * 3 / 2 },
		"the greater of two rules":          func(a, b int64) int64 { return max(a/10, a-b) },
		"a soft cap on a difference":        func(a, b int64) int64 { return 7*min(a-b, 20) + 2*max(a-b-20, 0) },
	} {
		random := rand.New(rand.NewPCG(1, 2))
		points := make([][]int64, 300)
		for i := range points {
			points[i] = []int64{10 + random.Int64N(190), 1 + random.Int64N(150)}
		}
		r := find(t, table("a,b,y", 100, func(n int) string {
			return fmt.Sprint(points[n][0], ",", points[n][1], ",", rule(points[n][0], points[n][1]))
		}))
		values, err := sample.Evaluate(r.Model, "y", r.Inputs, points)
		if err != nil || !slices.EqualFunc(values, points, func(y num.Num, p []int64) bool { return y.Cmp(num.Int(rule(p[0], p[1]))) == 0 }) {
			t.Errorf("%s: got %s (%v)", name, r.Text, err)
		}
	}
}

func TestAValueMayFollowFromTheLast(t *testing.T) {
	cost := 0
	r := find(t, table("level,cost", 40, func(level int) string {
		cost = max(15, cost*6/5)
		return fmt.Sprint(level, ",", cost)
	}))
	if want := "{ v = 15; for k in 2..level { v = floor(1.2 * v) }; v }"; r.Text != want {
		t.Errorf("got %s, want %s", r.Text, want)
	}
}

func TestAShortFirstPieceIsNotTakenForTypos(t *testing.T) {
	r := find(t, table("x,y", 60, func(n int) string {
		x := 317 * n
		return fmt.Sprint(x, ",", (10*min(x, 1000)+5*min(max(x-1000, 0), 4000)+2*max(x-5000, 0))/100)
	}))
	if want := "floor(if x <= 1000 then x / 10 else if x <= 5000 then (x - 1000) / 20 + 100 else (x - 5000) / 50 + 300)"; r.Text != want {
		t.Errorf("got %s, want %s", r.Text, want)
	}
}

func TestPercentagePointsAreNamed(t *testing.T) {
	r := find(t, table("luck,Chance", 20, func(x int) string { return fmt.Sprintf("%d,%d%%", x, 3*x+5) }))
	if r.Text != "3 * luck + 5" || !slices.Equal(r.Percent, []string{"Chance"}) || !strings.Contains(r.Model, "count as points in Chance") {
		t.Errorf("got %v, and\n%s", r.Percent, r.Model)
	}
}

func TestATypoIsNamedByItsLine(t *testing.T) {
	csv := table("level,cost", 30, func(x int) string { return fmt.Sprint(x, ",", 5*x*x+40) })
	r := find(t, strings.Replace(csv, "12,760", "12,670", 1))
	want := []Typo{{Row: 11, Line: 13, Inputs: Settings{{Name: "level", Value: "12"}}, Published: "670", Expected: "760"}}
	if r.Verdict != Certain || !reflect.DeepEqual(r.Typos, want) {
		t.Errorf("got %s, %s, %+v", r.Text, r.Verdict, r.Typos)
	}
}

func TestFewReadingsLeaveRivalsAndAQuestion(t *testing.T) {
	r := find(t, "x,y\n10,23\n20,47\n30,70\n40,94\n50,117\n")
	if r.Verdict != Uncertain || len(r.Rivals) == 0 || r.Next == nil || !r.Next.InRange {
		t.Fatalf("got %+v", r)
	}
	if expected := r.Next.Expected; strings.Count(strings.Join(expected, " "), expected[0]) == len(expected) {
		t.Errorf("all the formulas expect %v", expected)
	}
}

func TestNoiseIsDeclined(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	if r := find(t, table("x,y", 6, func(x int) string { return fmt.Sprint(x, ",", random.IntN(1_000_000)) })); r.Verdict != Approximate {
		t.Errorf("got %s, %s", r.Text, r.Verdict)
	}
}

func TestTheAnswerIsTheSameOnAnyNumberOfCores(t *testing.T) {
	d := readData(t, table("x,y", 12, func(x int) string { return fmt.Sprint(5*x, ",", 500*x/(5*x+37)) }))
	one, _ := Find(t.Context(), d, work.Options{Time: -1, Workers: 1})
	many, _ := Find(t.Context(), d, work.Options{Time: -1, Workers: 5})
	if one.Model != many.Model {
		t.Errorf("got\n%s\nand\n%s", one.Model, many.Model)
	}
}

func TestASearchStops(t *testing.T) {
	d := readData(t, "x,y\n1,5\n2,9\n3,4\n4,7\n")
	if r, err := Find(t.Context(), d, work.Options{Time: 1}); err != nil || r.Finished || r.Verdict != Approximate {
		t.Errorf("with no time: got %+v, %v", r, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Find(ctx, d, work.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("when cancelled: got %v", err)
	}
}

func TestLongWholeReadingsCountToTheLastDigit(t *testing.T) {
	r := find(t, table("x,y", 15, func(x int) string { return fmt.Sprintf("%d,%d000000000001", x, x) }))
	if want := "1000000000000 * x + 1"; r.Text != want || !strings.Contains(r.Summary[0], "exactly") {
		t.Errorf("got %s, want %s exactly: %s", r.Text, want, r.Summary[0])
	}
	r = find(t, table("x,y", 15, func(x int) string { return fmt.Sprintf("%d,%d0000000000000001", x, x) }))
	if strings.Contains(r.Summary[0], "exactly") {
		t.Errorf("%s is held only to a float's digits, yet: %s", r.Text, r.Summary[0])
	}
}

func TestWhereASearchEndsDependsOnlyOnItsWork(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	d := readData(t, table("x,y", 40, func(x int) string { return fmt.Sprint(x, ",", 90*x*x/(x+7)+random.IntN(30)) }))
	var models []string
	for _, workers := range []int{1, 5} {
		var spent int64
		hear := func(_ string, done, _ int64) { spent = done }
		r, err := Find(t.Context(), d, work.Options{Time: 20 * time.Millisecond, Patient: true, Workers: workers, Progress: hear})
		if err != nil || r.Finished {
			t.Fatalf("got %+v, %v", r, err)
		}
		models = append(models, fmt.Sprint(spent, r.Model))
	}
	if models[0] != models[1] {
		t.Errorf("got\n%s\nand\n%s", models[0], models[1])
	}
}

func TestLabelledInputsAreReadAndSkippedRowsNamed(t *testing.T) {
	for _, label := range []string{"Lv. ", "After ", "Lv"} {
		csv := table("level,hp", 20, func(x int) string { return fmt.Sprint(label, x, ",", 7*x+3) })
		r := find(t, strings.NewReplacer(",24\n", ",2A\n", ",38\n", ",\n").Replace(csv))
		want := `It leaves out 2 rows that could not be read: line 4 (hp is "2A") and line 6 (hp is blank).`
		if r.Text != "7 * level + 3" || r.Rows != 18 || !slices.Contains(r.Summary, want) {
			t.Errorf("%q: got %s, %q", label, r.Text, r.Summary)
		}
	}
}

func TestARuleComesBackAsItsDesignerWroteIt(t *testing.T) {
	total := func(x int) int { return int(math.Ceil(500 * math.Pow(1.13, float64(x)))) }
	for want, rule := range map[string]func(x int) int{
		"floor(0.25 * x^2 + 7.5 * x + 12)":              func(x int) int { return (x*x + 30*x + 48) / 4 },
		"6 * x + (if x mod 7 == 0 then 15 else 0) + 40": func(x int) int { return 40 + 6*x + map[int]int{0: 15}[x%7] },
		"50 * (x^3 - 6 * x^2 + 17 * x - 12) / 3":        func(x int) int { return 50 * (x*x*x - 6*x*x + 17*x - 12) / 3 },
		"3 * x + 2 * (x mod 4) + 10":                    func(x int) int { return 3*x + 2*(x%4) + 10 },
		"floor(35 * 1.15^(x - 1))":                      func(x int) int { return int(35 * math.Pow(1.15, float64(x-1))) },
		"floor(900 * ((x - 1) / 49)^1.7 + 100)":         func(x int) int { return 100 + int(900*math.Pow(float64(x-1)/49, 1.7)) },
		"ceil(500 * 1.13^x) - ceil(500 * 1.13^(x - 1))": func(x int) int { return total(x) - total(x-1) },
	} {
		if r := find(t, table("x,y", 50, func(x int) string { return fmt.Sprint(x, ",", rule(x)) })); r.Text != want {
			t.Errorf("got %s, want %s", r.Text, want)
		}
	}
}

func TestEqualSpellingsAreOffered(t *testing.T) {
	r := find(t, table("x,y", 20, func(x int) string { return fmt.Sprint(x, ",", 5*x*(x+3)) }))
	all := append(r.Spellings, r.Text)
	slices.Sort(all)
	if want := []string{"5 * x * (x + 3)", "5 * x^2 + 15 * x"}; !slices.Equal(all, want) {
		t.Errorf("got %q, want %q", all, want)
	}
}

func TestAFormulaThatOnlyTheLastRowsShowIsNotCertain(t *testing.T) {
	for limit, want := range map[int]Verdict{150: Certain, 255: Uncertain} {
		r := find(t, table("x,y", 40, func(x int) string { return fmt.Sprint(x, ",", min(7*x+3, limit)) }))
		if r.Verdict != want || r.Matched != r.Rows {
			t.Errorf("a cap at %d: got %s, %s: %s", limit, r.Text, r.Verdict, r.Summary)
		}
	}
}

// The readings come from Go's floats, in which some halves fall short.
func TestAHalfThatFellTheOtherWayIsNoTypo(t *testing.T) {
	rate, fallen := 1.15, 0
	r := find(t, table("x,y", 120, func(x int) string {
		y := int(math.Round(float64(x) * rate))
		fallen += (115*x+50)/100 - y
		return fmt.Sprint(x, ",", y)
	}))
	if r.Text != "round(1.15 * x)" || fallen == 0 || len(r.Ties) != fallen || len(r.Typos) > 0 || r.Matched != r.Rows {
		t.Errorf("got %s with ties %v and typos %v, want %d ties", r.Text, r.Ties, r.Typos, fallen)
	}
}

func TestAReadingThatIsOneTooLowIsNotBlamedOnFloatingPoint(t *testing.T) {
	r := find(t, table("x,y", 60, func(x int) string {
		return fmt.Sprint(x, ",", int(math.Ceil(700*math.Pow(1.13, float64(x))))-map[int]int{22: 1, 37: 1}[x])
	}))
	if r.Text != "ceil(700 * 1.13^x)" || len(r.Typos) != 2 || len(r.Ties) > 0 {
		t.Errorf("got %s with typos %v and ties %v", r.Text, r.Typos, r.Ties)
	}
}

func TestInputsAreReadAsCheckReadsThem(t *testing.T) {
	for cells, want := range map[string][]float64{
		"I|II|IV|X":                 {1, 2, 4, 10},
		"Tier I|Tier II|Tier IX":    {1, 2, 9},
		"★☆☆|★★☆|★★★":               {1, 2, 3},
		"1-3|4|5 & 7|20+":           {1, 2, 3, 4, 5, 7, 20},
		"Lv. 1–2|Lv. 3–4|Lv. 5":     {1, 2, 3, 4, 5},
		"1 → 2|2 → 3|3 → 4":         {1, 2, 3},
		"1-2%|0.5-0.75%":            {1, 2, 0.5, 0.75},
		"1|2|3|4|5|6|7|X|l2|over 9": {1, 2, 3, 4, 5, 6, 7},
		"1|2-1000000000":            {1, 2, 1e9},
	} {
		d := readData(t, "x,y\n"+strings.ReplaceAll(cells, "|", ",5\n")+",5\n")
		if got := d.Inputs[0].Values; !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", cells, got, want)
		}
	}
}

func TestNamesAndRangesOfResultsAreNoInputs(t *testing.T) {
	d := readData(t, "item,level,damage,cost\nSword I,1,2-6,10\nAxe I,2,3-8,20\nBow II,3,4-10,30\n")
	if len(d.Inputs) != 1 || len(d.Target.Values) != 3 {
		t.Errorf("got %d rows of %+v", len(d.Target.Values), d.Inputs)
	}
}

func TestMissesThatAreAlikeAreNotCertainToBeTypos(t *testing.T) {
	for pair, want := range map[[2]int]bool{{594, 797}: true, {282, 891}: true, {900, 900}: true, {49, 927}: false} {
		csv := table("x,y", 50, func(x int) string { return fmt.Sprint(x, ",", 7*x+3) })
		csv = strings.NewReplacer("13,94\n", fmt.Sprintln("13,", pair[0]), "42,297\n", fmt.Sprintln("42,", pair[1])).Replace(csv)
		r, err := Find(t.Context(), readData(t, csv), work.Options{Time: 100 * time.Millisecond, Patient: true})
		if err != nil || len(r.Typos) != 2 || strings.Contains(r.Summary[1], "may follow a rule") != want {
			t.Errorf("with %v for 94 and 297: got %+v, %v", pair, r, err)
		}
	}
}

func TestARareBonusIsWrittenAsOne(t *testing.T) {
	r := find(t, table("x,y", 99, func(x int) string { return fmt.Sprint(x, ",", 100+10*x+map[int]int{0: 500}[x%30]) }))
	if want := "10 * x + (if x mod 30 == 0 then 500 else 0) + 100"; r.Text != want {
		t.Errorf("got %s, want %s", r.Text, want)
	}
}
