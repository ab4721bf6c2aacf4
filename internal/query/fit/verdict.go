package fit

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/query/fit/formula"
	"github.com/savant/savant/internal/query/fit/readings"
	"github.com/savant/savant/internal/query/fit/search"
)

const (
	mostRivals = 3
	// spareBits is how much longer than a formula the data must be to over-determine it.
	spareBits = 20
	// tolerableOdds is the most that the rivals together may weigh against a certain formula. One that is n bits longer weighs 2^-n.
	tolerableOdds = 1.0 / 200
)

// weigh fills in the result from the formulas that fit.
func (d *Data) weigh(ctx context.Context, r *Result, fitting []*Formula, p *probes, outcome search.Outcome) error {
	best := fitting[0]
	r.Formula = *best
	var within, beyond []Rival
	odds := 0.0
	for _, f := range fitting[1:] {
		if rival := (Rival{*f, p.differing(best.expr, f.expr)}); rival.Differs > 0 {
			within = append(within, rival)
			odds = odds + math.Exp2(best.length-f.length)
		} else {
			beyond = append(beyond, rival)
		}
	}
	doubts := d.doubts(r, p, outcome)
	if odds > tolerableOdds {
		doubts = append(doubts, "other formulas of about its length fit too, and differ from it within the observed range")
	} else {
		within = slices.DeleteFunc(within, func(rival Rival) bool { return len(rival.missed) > len(best.missed) })
	}
	rivals := slices.Concat(within, beyond)
	r.Rivals = append(r.Rivals, rivals[:min(len(rivals), mostRivals)]...)

	closeness := "exactly"
	if d.readings.Noisy {
		closeness = "up to their last digits, which are taken for floating-point noise"
	}
	r.Summary = []string{fmt.Sprintf("It gives %s %s. It takes %s to write, and the readings take %d.", shareOfRows(r), closeness, diag.Count(r.Bits, "bit"), r.DataBits)}
	r.Verdict = Certain
	if len(doubts) > 0 {
		r.Verdict = Uncertain
		r.Summary = append(r.Summary, "The data do not pin it down: "+strings.Join(doubts, "; ")+".")
	} else {
		r.Summary = append(r.Summary, "The data pin it down: no formula of about its length was found that fits and differs from it within the observed range.")
	}
	if unused := d.unusedInputs(best.expr); len(unused) > 0 {
		r.Summary = append(r.Summary, "It does not depend on "+diag.Join(unused, "or")+".")
	}
	return d.askNext(ctx, r, p)
}

func shareOfRows(r *Result) string {
	if r.Matched == r.Rows {
		return fmt.Sprintf("all %d rows", r.Rows)
	}
	return fmt.Sprintf("%d of the %d rows", r.Matched, r.Rows)
}

func (d *Data) unusedInputs(e *formula.Expr) []string {
	var unused []string
	for i, input := range d.Inputs {
		if !e.Uses(i) {
			unused = append(unused, input.Name)
		}
	}
	return unused
}

// doubts returns the reasons, other than rivals, not to call the best formula certain.
func (d *Data) doubts(r *Result, p *probes, outcome search.Outcome) []string {
	var doubts []string
	if r.length+spareBits > outcome.Baseline {
		doubts = append(doubts, "there are too few readings for a formula of this length")
	}
	if r.expr.HasLongConstant() {
		doubts = append(doubts, "it has a long constant, which may stand in for something simpler")
	}
	if p.hasHoles(r.expr) {
		doubts = append(doubts, "it has no value for some inputs within the observed range")
	}
	if r.isSuspect {
		doubts = append(doubts, "the rows that it misses may follow a rule, and not be typos")
	}
	if d.inputsAreTied(r.expr) {
		doubts = append(doubts, "some inputs were seen in too few combinations to tell their parts apart")
	}
	if !r.Finished && r.length > 0.4*outcome.ListBits {
		doubts = append(doubts, "the search for rivals did not finish")
	}
	return doubts
}

// inputsAreTied reports whether two inputs with few values each were seen in only some of their combinations.
func (d *Data) inputsAreTied(e *formula.Expr) bool {
	const few = 4
	for i, a := range d.Inputs {
		for j, b := range d.Inputs[:i] {
			as, bs, pairs := map[float64]bool{}, map[float64]bool{}, map[[2]float64]bool{}
			for row, x := range a.Values {
				as[x], bs[b.Values[row]], pairs[[2]float64{x, b.Values[row]}] = true, true, true
			}
			if e.Uses(i) && e.Uses(j) && len(as) <= few && len(bs) <= few && len(pairs) < len(as)+len(bs) {
				return true
			}
		}
	}
	return false
}

func (d *Data) askNext(ctx context.Context, r *Result, p *probes) error {
	formulas := []*Formula{&r.Formula}
	for i := range r.Rivals {
		formulas = append(formulas, &r.Rivals[i].Formula)
	}
	probe, ok := p.mostTelling(formulas)
	if !ok {
		return nil
	}
	point := p.point(probe)
	r.Next = &Question{Inputs: d.settings(point, readings.Show), InRange: probe < p.inRange}
	for _, f := range formulas {
		engine, err := d.load(f.expr)
		if err != nil {
			return err
		}
		r.Next.Expected = append(r.Next.Expected, engine.text(ctx, point))
	}
	return nil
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
		r.Summary = append(r.Summary, fmt.Sprintf("Lines %d and %d have the same inputs and different readings: an input may be missing, or the result may be random.", a, b))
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
