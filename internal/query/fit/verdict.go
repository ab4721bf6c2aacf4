package fit

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/query/fit/curve"
	"github.com/savant/savant/internal/query/fit/formula"
	"github.com/savant/savant/internal/query/fit/readings"
	"github.com/savant/savant/internal/query/fit/search"
	"github.com/savant/savant/internal/query/fit/work"
)

const (
	mostRivals = 3
	// spareBits is how much longer than a formula the data must be to over-determine it.
	spareBits = 20
	// tolerableOdds is the most that the rivals together may weigh against a certain formula. One that is n bits longer weighs 2^-n.
	tolerableOdds = 1.0 / 200
)

// weigh fills in the result from the formulas that fit, no two of which agree on every probe.
func (d *Data) weigh(r *Result, fitting []*Formula, p *probes, outcome search.Outcome, allowance *work.Budget) {
	best := fitting[0]
	r.Formula = *best
	r.Spellings = d.spellings(best.expr, p)
	odds := 0.0
	for _, f := range fitting[1:] {
		odds += math.Exp2(best.length - f.length)
	}
	for _, f := range fitting[1:] {
		if odds > tolerableOdds && len(r.Rivals) < mostRivals {
			r.Rivals = append(r.Rivals, Rival{*f, p.differing(best.expr, f.expr)})
		}
	}
	doubts := d.doubts(r, p, outcome)
	isPredicted := len(doubts) == 0 && d.isFoundWithoutLastRows(best, p, allowance)
	if allowance.Exhausted() {
		doubts = append(doubts, "the search for other formulas did not finish")
	} else if len(doubts) == 0 && !isPredicted {
		doubts = append(doubts, "the earlier rows alone do not lead to it")
	}
	closeness := "exactly"
	if d.readings.Noisy {
		closeness = "up to their last digits, which are taken for floating-point noise"
	} else if len(r.Ties) > 0 {
		closeness = fmt.Sprintf("if the game computes in floating point, which can tip the rounding in %d of them", len(r.Ties))
	}
	r.Summary = []string{fmt.Sprintf("It gives %s %s.", shareOfRows(r), closeness)}
	if len(doubts) > 0 {
		r.Verdict = Uncertain
		r.Summary = append(r.Summary, "It reproduces the table, but may not be the game's own formula: "+strings.Join(doubts, "; ")+".")
	} else {
		r.Verdict = Certain
		r.Summary = append(r.Summary, "It is also found without the last rows, and predicts them. No other formula as plain was found to fit.")
	}
	var unused []string
	for i, name := range r.Inputs {
		if !best.expr.Uses(i) {
			unused = append(unused, name)
		}
	}
	if len(unused) > 0 {
		r.Summary = append(r.Summary, "It does not depend on "+diag.Join(unused, "or")+".")
	}
}

// spellings returns the formula multiplied out and factored, where that is another text and not much longer.
func (d *Data) spellings(e *formula.Expr, p *probes) (texts []string) {
	add := func(other *formula.Expr, extraBits float64) {
		text := other.Text(d.names())
		isNew := text != e.Text(d.names()) && !slices.Contains(texts, text)
		if isNew && other.Bits(1) < e.Bits(1)+extraBits && p.agree(e, other) {
			texts = append(texts, text)
		}
	}
	add(e.MultipliedOut(), 25)
	add(e.Factored(), 10)
	return texts
}

// isFoundWithoutLastRows searches again, holding out the top sixth of the input that has the most values.
func (d *Data) isFoundWithoutLastRows(best *Formula, p *probes, allowance *work.Budget) bool {
	var x, levels []float64
	for _, input := range d.Inputs {
		if distinct := curve.Distinct(input.Values); input.Choices == nil && len(distinct) > len(levels) {
			x, levels = input.Values, distinct
		}
	}
	if len(levels) < 3 {
		return false // no input has values enough to spare one
	}
	limit := levels[len(levels)-max(1, len(levels)/6)]
	earlier := d.table().Where(func(row int) bool { return x[row] < limit })
	found := search.Run(earlier, best.length+search.Margin, allowance).Candidates
	return len(found) > 0 && p.agree(best.expr, found[0].Expr)
}

func shareOfRows(r *Result) string {
	if r.Matched == r.Rows {
		return fmt.Sprintf("all %d rows", r.Rows)
	}
	return fmt.Sprintf("%d of the %d rows", r.Matched, r.Rows)
}

// doubts returns the reasons not to call the best formula certain.
func (d *Data) doubts(r *Result, p *probes, outcome search.Outcome) (doubts []string) {
	for _, doubt := range []struct {
		applies bool
		reason  string
	}{
		{len(r.Rivals) > 0, "other plain formulas fit too"},
		{r.length+spareBits > outcome.Baseline, "there are too few readings for so long a formula"},
		{r.expr.Rounds() && r.expr.HasLongConstant(), "it has a long constant, which may stand in for something simpler"},
		{r.found.Nudges, "one of its parts only nudges a few rows"},
		{r.found.Suspect, "the rows that it misses may follow a rule, and not be typos"},
		{slices.ContainsFunc(p.of(r.expr)[:p.inRange], math.IsNaN), "it has no value for some inputs within the observed range"},
		{d.inputsAreTied(r.expr), "some inputs were seen in too few combinations to tell their parts apart"},
	} {
		if doubt.applies {
			doubts = append(doubts, doubt.reason)
		}
	}
	return doubts
}

// inputsAreTied reports whether two inputs with few values each were seen in only some of their combinations.
func (d *Data) inputsAreTied(e *formula.Expr) bool {
	const few = 4
	count := func(values []float64) int { return len(curve.Distinct(values)) }
	for i, a := range d.columns() {
		for j, b := range d.columns()[:i] {
			pairs := floats.AddScaledTo(make([]float64, len(a)), a, math.Pi, b)
			if e.Uses(i) && e.Uses(j) && max(count(a), count(b)) <= few && count(pairs) < count(a)+count(b) {
				return true
			}
		}
	}
	return false
}

func (d *Data) askNext(r *Result, p *probes) {
	formulas := []*Formula{&r.Formula}
	for i := range r.Rivals {
		formulas = append(formulas, &r.Rivals[i].Formula)
	}
	probe, ok := p.mostTelling(formulas)
	if !ok {
		return
	}
	r.Next = &Question{Inputs: d.settings(p.point(probe), readings.Show), InRange: probe < p.inRange}
	for _, f := range formulas {
		r.Next.Expected = append(r.Next.Expected, show(p.of(f.expr)[probe]))
	}
}

func show(x float64) string {
	if math.IsNaN(x - x) {
		return "no value"
	}
	return readings.Show(value.Number(num.FromFloat(x)))
}

// approximate fills in the result with the nearest curve.
func (d *Data) approximate(ctx context.Context, r *Result, nearest *formula.Expr) error {
	if nearest == nil {
		nearest = formula.Constant(formula.Roughly(slices.Sorted(slices.Values(d.Target.Values))[r.Rows/2], 1e-6))
	}
	f, err := d.verify(ctx, nearest, nearest.Bits(len(d.Inputs)))
	if err != nil {
		return err
	}
	f.Typos = []Typo{}
	errors := nearest.Values(d.columns())
	for row, y := range d.Target.Values {
		errors[row] = math.Abs(errors[row] - y)
	}
	slices.Sort(errors)
	figure := func(x float64) string { return num.FromFloat(min(x, math.MaxFloat64)).Significant(2) }
	r.Verdict, r.Formula = Approximate, *f
	r.Summary = []string{"No formula was found that gives these readings and is shorter than a list of them."}
	if !math.IsNaN(errors[0]) {
		r.Summary = append(r.Summary, fmt.Sprintf("The nearest curve is only approximate: it is typically off by %s, and at worst by %s.",
			figure(errors[r.Rows/2]), figure(errors[r.Rows-1])))
	}
	if a, b, ok := d.contradiction(); ok {
		const cause = "an input may be missing, or the result may be random"
		r.Summary = append(r.Summary, fmt.Sprintf("Lines %d and %d have the same inputs and different readings: %s.", a, b, cause))
	}
	return nil
}

// contradiction returns the lines of two rows that no formula could both give.
func (d *Data) contradiction() (a, b int, ok bool) {
	first := map[string]int{}
	for row, y := range d.Target.Values {
		key := d.settings(d.point(row), readings.Show).String()
		if other, seen := first[key]; !seen {
			first[key] = row
		} else if d.Target.Values[other] != y {
			return readings.Line(d.cells[other]), readings.Line(d.cells[row]), true
		}
	}
	return 0, 0, false
}
