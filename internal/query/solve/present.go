package solve

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/sweep"
	"github.com/savant/savant/internal/table/write"
)

// AnswerJSON is an Answer as programs read it.
type AnswerJSON struct {
	Solutions []SolutionJSON `json:"solutions"`
	Undecided []SolutionJSON `json:"undecided,omitempty"`
	More      int            `json:"more,omitempty"`
	// MoreIsLeast says that there are at least More.
	MoreIsLeast bool `json:"more_is_least,omitempty"`
	// Proved is there, and false, only if the search met a limit. Bound is then a value that the objective cannot pass, if one is known.
	Proved   *bool    `json:"proved,omitempty"`
	Bound    *float64 `json:"bound,omitempty"`
	Accuracy string   `json:"accuracy,omitempty"` // left out when exact
	Reason   string   `json:"reason,omitempty"`
	TooClose bool     `json:"too_close,omitempty"`
}

// SolutionJSON has the ends of a stretch where there is one unknown, and the inputs where there is an objective.
type SolutionJSON struct {
	From      string             `json:"from,omitempty"`
	To        string             `json:"to,omitempty"`
	Inputs    map[string]string  `json:"inputs,omitempty"`
	Objective *report.AnswerJSON `json:"objective,omitempty"`
	Cost      *report.AnswerJSON `json:"cost,omitempty"`
}

// JSON returns the whole answer.
func (a *Answer) JSON(style report.Style) AnswerJSON {
	out := AnswerJSON{Solutions: a.listJSON(a.Solutions, style), Undecided: a.listJSON(a.Undecided, style), More: a.More}
	out.MoreIsLeast, out.TooClose = a.MoreIsLeast, a.TooClose
	if a.Unproved != nil {
		out.Proved = new(false)
	}
	if a.Unproved != nil && !math.IsInf(a.Unproved.Bound, 0) {
		out.Bound = &a.Unproved.Bound
	}
	if a.Accuracy != num.Exact {
		out.Accuracy = a.Accuracy.String()
	}
	if len(a.Undecided) > 0 {
		out.Reason = a.Reason
	}
	return out
}

func (a *Answer) listJSON(solutions []Solution, style report.Style) []SolutionJSON {
	list := make([]SolutionJSON, len(solutions))
	for i, s := range solutions {
		if a.Objective == nil {
			list[i] = SolutionJSON{From: text(s.From), To: text(s.To)}
			continue
		}
		list[i] = SolutionJSON{Inputs: map[string]string{}, Objective: new(a.ObjectiveOf(s).JSON(style))}
		for j, v := range s.Values {
			list[i].Inputs[a.Unknowns[j].Name] = text(v)
		}
		if a.Cost != nil {
			list[i].Cost = new(a.CostOf(s).JSON(style))
		}
		if len(s.Values) == 1 {
			list[i].From, list[i].To = text(s.Values[0]), text(s.Values[0])
		}
	}
	return list
}

// ObjectiveOf returns a solution's objective, ready to show.
func (a *Answer) ObjectiveOf(s Solution) report.Answer {
	return report.Answer{Question: *a.Objective, Result: s.Objective}
}

// CostOf returns the cost of a solution on a frontier, ready to show.
func (a *Answer) CostOf(s Solution) report.Answer {
	return report.Answer{Question: *a.Cost, Result: s.Cost}
}

func text(v value.Value) string { return report.Key(v).Text }

// Span writes a stretch of an axis for people, as in "15 to 27".
func Span(axis *sweep.Axis, from, to value.Value) string {
	first := axis.Key(from, write.People).Text
	if value.Same(from, to) {
		return first
	}
	return first + " to " + axis.Key(to, write.People).Text
}

// Table gives a line to each solution. If some cases are undecided they follow, and a last column tells which are which.
func (a *Answer) Table(style report.Style, audience write.Audience) *write.Table {
	header := []string{"from", "to"}
	if a.Objective != nil {
		header = nil
		for _, axis := range a.Unknowns {
			header = append(header, axis.Name)
		}
		if a.Cost != nil {
			header = append(header, a.Cost.Heading())
		}
		header = append(header, a.Objective.Heading())
	}
	if len(a.Undecided) > 0 {
		header = append(header, "holds")
	}
	return write.Plain(header, func(yield func([]write.Cell) bool) {
		for i, s := range slices.Concat(a.Solutions, a.Undecided) {
			holds := "yes"
			if i >= len(a.Solutions) {
				holds = "undecided"
			}
			if !yield(append(a.cells(s, style, audience), write.Cell{Text: holds})[:len(header)]) {
				return
			}
		}
	})
}

func (a *Answer) cells(s Solution, style report.Style, audience write.Audience) []write.Cell {
	if a.Objective == nil {
		return []write.Cell{a.Unknowns[0].Key(s.From, audience), a.Unknowns[0].Key(s.To, audience)}
	}
	var cells []write.Cell
	for i, v := range s.Values {
		cells = append(cells, a.Unknowns[i].Key(v, audience))
	}
	if a.Cost != nil {
		cells = append(cells, cell(*a.Cost, s.Cost, style, audience))
	}
	return append(cells, cell(*a.Objective, s.Objective, style, audience))
}

func cell(question report.Question, result eval.Result, style report.Style, audience write.Audience) write.Cell {
	answer := report.Answer{Question: question, Result: result}
	cell, _ := answer.Cell(style, audience)
	return cell
}

// StepsJSON is Steps as programs read it.
type StepsJSON struct {
	Input       string        `json:"input"`
	Breakpoints []StretchJSON `json:"breakpoints"`
}

// StretchJSON has the fields of its one result, or else lists its results.
type StretchJSON struct {
	From string `json:"from"`
	To   string `json:"to"`
	*report.AnswerJSON
	Results  []report.AnswerJSON `json:"results,omitempty"`
	TooClose bool                `json:"too_close,omitempty"`
}

// JSON returns every stretch, the first included.
func (s *Steps) JSON(style report.Style) StepsJSON {
	out := StepsJSON{Input: s.Axis.Name}
	for _, stretch := range s.Stretches {
		line := StretchJSON{From: text(stretch.From), To: text(stretch.To), TooClose: stretch.TooClose}
		for i, result := range stretch.Results {
			line.Results = append(line.Results, report.Answer{Question: s.Questions[i], Result: result}.JSON(style))
		}
		if len(line.Results) == 1 {
			line.AnswerJSON, line.Results = &line.Results[0], nil
		}
		out.Breakpoints = append(out.Breakpoints, line)
	}
	return out
}

// Table gives a line to each stretch, under the model's names or else its labels.
func (s *Steps) Table(style report.Style, audience write.Audience, labels bool) *write.Table {
	header := []string{s.Axis.Name, "up to"}
	if labels {
		header = []string{sweep.Label(s.model, s.Axis.Name), "Up to"}
	}
	for _, question := range s.Questions {
		heading := question.Heading()
		if labels {
			heading = sweep.QuestionLabel(s.model, question, style)
		}
		header = append(header, heading)
	}
	return write.Plain(header, func(yield func([]write.Cell) bool) {
		for _, stretch := range s.Stretches {
			line := []write.Cell{s.Axis.Key(stretch.From, audience), s.Axis.Key(stretch.To, audience)}
			for i, result := range stretch.Results {
				line = append(line, cell(s.Questions[i], result, style, audience))
			}
			if !yield(line) {
				return
			}
		}
	})
}

// Accuracy returns that of the weakest result.
func (s *Steps) Accuracy() num.Accuracy {
	weakest := num.Exact
	for _, stretch := range s.Stretches {
		for _, result := range stretch.Results {
			weakest = max(weakest, result.Accuracy)
		}
	}
	return weakest
}
