package query

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/sweep"
	"github.com/savant/savant/internal/table/write"
)

func requestOn(t *testing.T, text string, words ...string) Request {
	t.Helper()
	model, err := resolve.Source{}.Parse("m.savant", text)
	if err != nil {
		t.Fatal(err)
	}
	return Request{Model: model, Query: sweep.ParseQuery(words)}
}

// onCores returns what some work gives on one core, and fails if it gives anything else on several.
func onCores(t *testing.T, work func() any) string {
	t.Helper()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := fmt.Sprint(work())
	runtime.GOMAXPROCS(5)
	if shared := fmt.Sprint(work()); shared != alone {
		t.Errorf("one core gives %s, and five give %s", alone, shared)
	}
	return alone
}

const costs = `input n: 1..1000 = 1
churn(k) = { x = n; for i in 1..k { x = (x * x + i) mod 1009 }; x }
small = churn(10)
middling = churn(5000)
large = churn(1000000)`

func TestWhatIsLeftOutGoesByWork(t *testing.T) {
	costly := func(r Request, patience Patience) any {
		attempts, err := r.Attempt(t.Context(), patience)
		if err != nil {
			t.Fatal(err)
		}
		var names []string
		for _, attempt := range attempts {
			if attempt.Costly != "" {
				names = append(names, attempt.Expression)
			}
		}
		return names
	}
	for _, c := range []struct {
		words    string
		samples  int64
		patience Patience
		want     string
	}{
		{"middling small large", 0, Patience{Each: 50_000}, "[large]"},
		{"large middling small", 0, Patience{Each: 50_000}, "[large middling]"},
		{"small middling", 0, Patience{Each: 50_000, All: 1}, "[middling]"},
		{"small middling large", 0, Patience{}, "[]"},
		// A play takes some work, so these cannot all fit.
		{"mean(d6*d6)", 8_000_000, Patience{Each: 1_500_000}, "[mean(d6*d6)]"},
		{"mean(d6*d6)", 20_000, Patience{Each: 1_500_000}, "[]"},
	} {
		r := requestOn(t, costs, strings.Fields(c.words)...)
		r.Samples = c.samples
		if got := onCores(t, func() any { return costly(r, c.patience) }); got != c.want {
			t.Errorf("%+v: left out %s", c, got)
		}
	}
}

func TestTheClockOnlyAborts(t *testing.T) {
	r := requestOn(t, costs, "large", "small")
	r.Limits.Time = time.Nanosecond
	attempts, err := r.Attempt(t.Context(), Patience{})
	if err != nil || !budget.IsAbort(attempts[0].Err) || attempts[0].Costly != "" {
		t.Errorf("got %+v, %v", attempts, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := requestOn(t, "show a = 1\nshow b = 2").Overview(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("an overview that was stopped gives %v", err)
	}
}

func TestWhatATableCostsIsTheSameOnAnyCores(t *testing.T) {
	affordable := func(expression string) (tables float64) {
		onCores(t, func() any {
			table, err := requestOn(t, costs, expression).Table(t.Context(), Table{Layout: sweep.Layout{Rows: []string{"n=1..20"}}})
			if err != nil {
				t.Fatal(err)
			}
			tables = table.Affordable(t.Context(), 2_000_000)
			return tables
		})
		return tables
	}
	if small, middling, large := affordable("small"), affordable("middling"), affordable("large"); small < 100 || middling >= small/10 || large != 0 {
		t.Errorf("got %v, %v and %v", small, middling, large)
	}
}

func TestAMethodIsOfferedOnlyIfItWouldHelp(t *testing.T) {
	const game = `process game { state n = 0; until n >= 5000; turn { choose step in [1, 2]; n += step * d2 }; minimize turns }`
	eval := func(r Request) error { _, err := r.Eval(t.Context()); return err }
	play := func(r Request) error { _, err := r.Play(t.Context(), 1); return err }
	plan := func(r Request) error { _, err := r.Plan(t.Context()); return err }
	for _, c := range []struct {
		expression string
		ask        func(Request) error
		want       []string
	}{
		{"mean(d3000 * d3000 mod 7)", eval, []string{diag.Sample}},
		{"mean(floor(60d10 / 7))", eval, []string{diag.Float, diag.Sample}},
		{"mean(floor(60d10 / 7))", play, []string{diag.Float}},
		{"most(d3000 * d3000 mod 7)", eval, nil},
		{"1000000000d1000000000", eval, nil},
		{"d6 + 9^99", eval, nil},
		{"d6 + len([i for i in 1..5000])", eval, nil},
		{"game", plan, nil},
	} {
		r := requestOn(t, game, c.expression)
		r.Limits = budget.Limits{Outcomes: 1000, States: 1000, Digits: 30}
		err := c.ask(r)
		if _, stopped := errors.AsType[*budget.Stop](err); !stopped {
			t.Errorf("%s passes no limit: %v", c.expression, err)
			continue
		}
		var offered []string
		for _, remedy := range diag.All(err)[0].Remedies {
			if remedy.Kind == diag.UseMethod {
				offered = append(offered, remedy.Values...)
			}
		}
		if !slices.Equal(offered, c.want) {
			t.Errorf("%s: offered %v, want %v", c.expression, offered, c.want)
		}
	}
}

func TestTheEngineIsToldWhetherFractionsAreWanted(t *testing.T) {
	r := requestOn(t, "show third = 1/3\nshow odds as fraction = 1/3", "third")
	for name, c := range map[string]struct {
		request Request
		isExact bool
	}{
		"a program":           {r, true},
		"JSON":                {r.Shown(report.Style{}, write.Programs), true},
		"fractions":           {r.Shown(report.Style{Fraction: true}, write.People), true},
		"shown as a fraction": {r.For("odds").Shown(report.Style{}, write.People), true},
		"a reader":            {r.Shown(report.Style{}, write.People), false},
		"a spreadsheet":       {r.Shown(report.Style{}, write.Spreadsheets), false},
	} {
		if printed := c.request.Options().Printed; (printed == 0) != c.isExact {
			t.Errorf("for %s, %d digits are printed", name, printed)
		}
	}
	if printed := r.Shown(report.Style{HasPlaces: true, Places: 30}, write.People).Options().Printed; printed < 30 {
		t.Errorf("30 places need more than %d digits", printed)
	}
}

func TestChecksSeeTheInputsThatAreSet(t *testing.T) {
	verdicts, err := requestOn(t, "input n: 0..9 = 1\ncheck n == 1\ncheck 1 / n > 0\ncheck n == 0", "n=0").Test(t.Context())
	var got []Outcome
	for _, verdict := range verdicts {
		got = append(got, verdict.Outcome)
	}
	if want := []Outcome{Failed, Errored, Passed}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestATableNotesRunsThatNeverEnd(t *testing.T) {
	const text = "input p: 0..1 step 0.25 = 0\nprocess w { state x = 0; until x == 1; turn { if x == 0 then x = if chance(p) then 2 else 1 } }"
	table, err := requestOn(t, text, "prob(w.x == 1)").Table(t.Context(), Table{Layout: sweep.Layout{Rows: []string{"p"}}})
	if err != nil {
		t.Fatal(err)
	}
	for _, err := range table.Lines {
		if err != nil {
			t.Fatal(err)
		}
	}
	if got := fmt.Sprint(table.Notes()); got != "[where p = 0.25, `w` never ends with chance 25%]" {
		t.Errorf("got %s", got)
	}
}
