package solve

import (
	"strings"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/sweep"
	"github.com/savant/savant/internal/table/write"
)

// WeightsJSON is Weights as programs read it.
type WeightsJSON struct {
	Weights  []WeightJSON `json:"weights"`
	Accuracy string       `json:"accuracy,omitempty"` // left out when exact
}

// WeightJSON has its numbers as texts, which are fractions where they are exact.
type WeightJSON struct {
	Input    string  `json:"input"`
	Step     *string `json:"step"` // null if no rise changes the result
	Gain     string  `json:"gain"`
	Cost     string  `json:"cost,omitempty"`
	Worth    string  `json:"worth,omitempty"` // left out if the rise costs nothing
	UpTo     string  `json:"up_to,omitempty"` // the last value that was tried, if none changes the result
	TooClose bool    `json:"too_close,omitempty"`
}

// JSON returns every weight.
func (all *Weights) JSON() WeightsJSON {
	const digits = 15
	written := func(x num.Num) string {
		if x.IsExact() {
			return x.String()
		}
		return x.Guess().Significant(digits)
	}
	var out WeightsJSON
	for _, w := range all.Weights {
		line := WeightJSON{Input: w.Axis.Name, Gain: written(w.Gain), TooClose: w.TooClose}
		if worth, hasCost := w.Worth(); hasCost {
			line.Worth = written(worth)
		}
		switch {
		case !w.Changes:
			line.UpTo = text(w.To)
		case all.Cost != nil:
			line.Step, line.Cost = new(written(w.Step)), written(w.Cost)
		default:
			line.Step = new(written(w.Step))
		}
		out.Weights = append(out.Weights, line)
	}
	if all.Accuracy != num.Exact {
		out.Accuracy = all.Accuracy.String()
	}
	return out
}

// Amount returns a number that has been worked out from the results, ready to show as an answer to some question.
func (all *Weights) Amount(question report.Question, x num.Num) report.Answer {
	result := eval.Result{Value: value.Number(x)}
	if !x.IsExact() {
		result.Accuracy = max(all.Accuracy, num.Bounded)
	}
	return report.Answer{Question: question, Result: result}
}

// Gain returns a change in the result, in its format. Odds and few decimals would hide a small one.
func (all *Weights) Gain(x num.Num) report.Answer {
	var question report.Question
	if all.Result.Format.Kind == num.Percent {
		const places = 4
		question.Format = all.Result.Format.WithPlaces(max(all.Result.Format.Places, places))
	}
	return all.Amount(question, x)
}

// Table gives a line to each input, under the model's names or else its labels.
func (all *Weights) Table(style report.Style, audience write.Audience, labels bool) *write.Table {
	header := []string{"input", "gain per point", "step", "gain", "now", "next change"}
	if all.Cost != nil {
		header = []string{"input", "gain per cost", "step", "gain", "cost", "now", "next change"}
	}
	name := func(input string) string { return input }
	if labels {
		name = func(input string) string { return sweep.Label(all.model, input) }
		for i, heading := range header {
			header[i] = strings.ToUpper(heading[:1]) + heading[1:]
		}
	}
	shown := func(answer report.Answer) write.Cell { return cell(answer.Question, answer.Result, style, audience) }
	return write.Plain(header, func(yield func([]write.Cell) bool) {
		for _, w := range all.Weights {
			next, step := w.Axis.Key(w.To, audience), w.Axis.Key(value.Number(w.Step), audience)
			if !w.Changes {
				next, step = write.Cell{Text: "none up to " + next.Text}, write.Cell{}
			}
			worth := write.Cell{Text: "free"}
			if x, hasCost := w.Worth(); hasCost {
				worth = shown(all.Gain(x))
			}
			line := []write.Cell{{Text: name(w.Axis.Name)}, worth, step, shown(all.Gain(w.Gain))}
			if all.Cost != nil {
				line = append(line, shown(all.Amount(*all.Cost, w.Cost)))
			}
			if !yield(append(line, w.Axis.Key(w.From, audience), next)) {
				return
			}
		}
	})
}
