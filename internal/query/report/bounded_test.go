package report_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/report"
)

func TestARangeIsRoundedOutwardsInItsOwnFormat(t *testing.T) {
	cost, chance := num.Between(num.Int(136_412_345_678), num.Int(136_561_234_567)), num.Between(num.Frac(81249, 1e5), num.Frac(81251, 1e5))
	for _, c := range []struct {
		x      num.Num
		format num.Format
		want   string
	}{
		{cost, num.Format{}, "136.4 to 136.6 billion"},
		{cost.Neg(), num.Format{}, "-136.6 to -136.4 billion"},
		{cost, num.Format{Kind: num.Grouped}, "136,400,000,000 to 136,600,000,000"},
		{cost.Mul(num.Frac(1, 1e9)), num.Format{Kind: num.Decimal, Places: 1}, "136.4 to 136.6"},
		{chance, num.Format{Kind: num.Percent, Places: 1}, "81.2% to 81.3%"},
		{chance, num.Format{Kind: num.Percent, Places: 2}, "81.25%"},
	} {
		answer := report.Answer{Question: report.Question{Format: c.format}, Result: eval.Result{Value: value.Number(c.x), Accuracy: num.Bounded}}
		if got := answer.Figure(report.Style{}).Text; got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func turnsToDrop(t *testing.T, odds int) report.Answer {
	t.Helper()
	model, err := resolve.Source{}.Parse("drop.savant", fmt.Sprintf("process p { state done = false; until done; turn { done = chance(1 / %d) } }", odds))
	if err != nil {
		t.Fatal(err)
	}
	program, err := model.Compile(resolve.Request{Exprs: []string{"p.turns"}})
	if err != nil {
		t.Fatal(err)
	}
	result, err := eval.New(program, eval.Options{Printed: 10}).Eval(t.Context(), 0)
	if err != nil || result.Histogram == nil {
		t.Fatalf("a drop of 1 in %d has no histogram: %v", odds, err)
	}
	return report.Answer{Result: result}
}

func TestHistogramsWithOtherBinsAreChartedTogether(t *testing.T) {
	odds := [2]int{2000, 20_000}
	answers := [2]report.Answer{turnsToDrop(t, odds[0]), turnsToDrop(t, odds[1])}
	plot := report.BarsBeside(budget.NewMeter(t.Context(), budget.Limits{}, nil), answers, [2]string{"A", "B"})[report.AtMost]
	if plot == nil || len(plot.Keys) < 20 {
		t.Fatalf("the chart is %v", plot)
	}
	for bar, key := range plot.Keys[:len(plot.Keys)-1] {
		var first, last float64
		if _, err := fmt.Sscanf(key.Text, "%f to %f", &first, &last); err != nil {
			t.Fatalf("a bar is called %q", key.Text)
		}
		for i, series := range plot.Series {
			if want := 1 - math.Pow(1-1/float64(odds[i]), last); math.Abs(series.Values[bar].Number-want) > 1e-5 {
				t.Errorf("%s has %v at %s, want %v", series.Name, series.Values[bar].Number, key.Text, want)
			}
		}
	}
}
