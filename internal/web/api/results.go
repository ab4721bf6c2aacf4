package api

import (
	"strings"
	"time"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/prob/dist"
	"github.com/savant/savant/internal/query"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/table/write"
)

// quick is the patience of a request that the reader's typing waits for. WebAssembly takes several times as long over it.
var quick = query.Patience{Each: budget.StepsIn(50 * time.Millisecond), All: budget.StepsIn(250 * time.Millisecond)}

type resultsArgs struct {
	Results []string
	Inputs  []string // whose values are wanted, as defaults may follow other inputs
	Quick   bool
}

type resultsReply struct {
	Results map[string]figure `json:"results"`
	Inputs  map[string]string `json:"inputs"`
}

// figure is one result as the page shows it.
type figure struct {
	Text     string `json:"text"`
	Average  bool   `json:"average,omitempty"` // Text is the mean of a distribution
	Detail   string `json:"detail,omitempty"`  // its range, or what it is rounded from
	Accuracy string `json:"accuracy"`
	// Number is the value or the mean, for taking differences; it is "" if there is none.
	Number   string    `json:"number,omitempty"`
	Margin   float64   `json:"margin,omitempty"` // how far an inexact Number may be from the truth
	Shape    []float64 `json:"shape,omitempty"`  // of a distribution, for a thumbnail
	Notes    []string  `json:"notes,omitempty"`
	Deferred bool      `json:"deferred,omitempty"`
	Failure  *failure  `json:"failure,omitempty"`
}

// results works out each expression on its own, so that one that fails leaves the others standing.
func (a *asker) results(args resultsArgs) (*resultsReply, error) {
	out := &resultsReply{map[string]figure{}, map[string]string{}}
	inputs, err := a.attempt(args.Inputs, false)
	if err != nil {
		return nil, err
	}
	for i, input := range inputs {
		if name := args.Inputs[i]; input.Err == nil && input.Dist == nil {
			out.Inputs[name] = query.InputText(a.Model.Input(name), input.Value)
		}
	}
	results, err := a.attempt(args.Results, args.Quick)
	for i, result := range results {
		if result.Err == nil {
			out.Results[args.Results[i]] = a.figureOf(result.Answer)
			continue
		}
		failed := failureOf(result.Err, a.mainFile)
		out.Results[args.Results[i]] = figure{Failure: failed, Deferred: args.Quick && result.Costly != "" && failed.TooLarge}
	}
	return out, err
}

func (a *asker) attempt(expressions []string, isQuick bool) ([]query.Attempt, error) {
	switch {
	case len(expressions) == 0:
		return nil, nil
	case isQuick:
		return a.For(expressions...).Attempt(a.ctx, quick)
	}
	return a.For(expressions...).Attempt(a.ctx, query.Patience{})
}

func (a *asker) figureOf(answer report.Answer) figure {
	f := figure{Accuracy: answer.Accuracy.String(), Detail: answer.Details(a.Style), Notes: wording.Notes(answer.Notes())}
	if answer.Dist != nil && answer.Dist.Len() == 1 && answer.Accuracy == num.Exact {
		answer.Value, answer.Dist = answer.Dist.Value(0), nil
	}
	if answer.Dist == nil {
		f.Text = answer.Figure(a.Style).Text
		if x, ok := answer.Value.Num(); ok && answer.Value.Kind() == value.KindNumber {
			f.Number, f.Margin = subtractable(x), marginOf(x, answer.Accuracy)
		}
		return f
	}
	if d := answer.Dist; d.Len() == 2 && d.Value(0).IsFalse() && d.Value(1).IsTrue() {
		f.Text, f.Number = a.Style.Chance(d.Probability(1), answer.Accuracy).Marked(), subtractable(d.Probability(1))
		f.Detail, f.Margin = "the chance of yes", marginOf(d.Probability(1), answer.Accuracy)
		if answer.Samples > 1 {
			f.Margin = marginOf(dist.Sample{Dist: d, Size: answer.Samples}.Chance(d.Probability(1)), answer.Accuracy)
		}
		return f
	}
	const thumbnailBars = 28
	d := answer.Distribution(a.Style, thumbnailBars)
	f.Text, f.Shape = answer.Summary(a.Style), d.Outline()
	if mean, ok := answer.Mean(); ok && len(d.Statistics) > 0 { // of which the mean is the first
		f.Text, f.Average, f.Number = d.Statistics[0].Marked(), true, subtractable(mean)
		if answer.Samples > 1 {
			mean = dist.Sample{Dist: answer.Dist, Size: answer.Samples}.EstimateMean()
		}
		f.Margin = marginOf(mean, answer.Accuracy)
		f.Detail = strings.TrimSuffix(answer.Span(a.Style)+"; "+f.Detail, "; ")
	}
	return f
}

// marginOf returns half the width of an interval, or what floats may be off by.
func marginOf(x num.Num, accuracy num.Accuracy) float64 {
	const floatError, unbounded = 1e-12, 1e300
	if accuracy == num.Exact {
		return 0
	}
	lo, hasLo := x.Lower()
	hi, hasHi := x.Upper()
	if !hasLo || !hasHi {
		return unbounded
	}
	margin := hi.Sub(lo).Float64() / 2
	if accuracy != num.Bounded {
		margin = max(margin, floatError*hi.Abs().Float64())
	}
	return min(margin, unbounded)
}

// subtractable writes a number for differences to read: in full, unless it is very long.
func subtractable(x num.Num) string {
	const longestBits, digits = 4096, 40
	if x.IsTail() {
		return ""
	}
	x = x.Guess()
	if x.Bits() > longestBits {
		return x.Significant(digits)
	}
	return x.String()
}

type change struct {
	Result, From, To string
	Inexact          bool
	Margin           float64 // the sum of both figures' margins
}

type differencesReply struct {
	Differences map[string]string `json:"differences"` // "" where there is none
	Unclear     []string          `json:"unclear"`     // the results whose difference is within their margins
}

// differences writes how far each result moves between two set-ups, in the result's own format.
func (a *asker) differences(args struct{ Changes []change }) (*differencesReply, error) {
	out := &differencesReply{map[string]string{}, []string{}}
	for _, c := range args.Changes {
		from, err := num.Parse(c.From)
		if err != nil {
			return nil, err
		}
		to, err := num.Parse(c.To)
		if err != nil {
			return nil, err
		}
		distance := to.Sub(from).Abs()
		if c.Margin > 0 && distance.Float64() <= c.Margin {
			out.Unclear = append(out.Unclear, c.Result)
		}
		var answer report.Answer
		answer.Value = value.Number(distance)
		if result := a.Model.Result(c.Result); result != nil && result.Format.Kind != num.Odds {
			answer.Format = result.Format
		}
		if c.Inexact {
			answer.Accuracy = num.Float
		}
		cell, _ := answer.Cell(a.Style, write.People)
		out.Differences[c.Result] = map[num.Order]string{num.Greater: "+" + cell.Text, num.Less: "−" + cell.Text}[to.Compare(from)]
	}
	return out, nil
}

func (a *asker) explain(args struct{ Result string }) (report.Step, error) {
	_, step, err := a.For(args.Result).Explain(a.ctx)
	return step, err
}
