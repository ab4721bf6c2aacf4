package plan

import (
	"cmp"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/engine/process"
	"github.com/savant/savant/internal/prob/markov"
	"github.com/savant/savant/internal/query/report"
)

type outlookJSON struct {
	Process    string             `json:"process"`
	Accuracy   string             `json:"accuracy"`
	Value      *string            `json:"value"`
	Decimal    *float64           `json:"decimal,omitempty"`
	Lower      string             `json:"lower,omitempty"`
	Upper      string             `json:"upper,omitempty"`
	Players    []string           `json:"players,omitempty"`
	Objectives []objectiveJSON    `json:"objectives"`
	Turns      *report.AnswerJSON `json:"turns,omitempty"`
}

type objectiveJSON struct {
	Goal string `json:"goal"`
	report.AnswerJSON
}

// ChoiceJSON is the rules of one `choose`.
type ChoiceJSON struct {
	Name   string     `json:"name"`
	Line   int        `json:"line"`
	Player string     `json:"player,omitempty"`
	Rules  []RuleJSON `json:"rules"`
}

// RuleJSON is the choice for some states. Of a mix, Choose is the likeliest option.
type RuleJSON struct {
	When     map[string]ConditionJSON `json:"when"`
	Choose   string                   `json:"choose"`
	Mix      []ShareJSON              `json:"mix,omitempty"`
	States   int                      `json:"states"`
	NextBest []string                 `json:"next_best,omitempty"`
	Loses    *LossJSON                `json:"loses,omitempty"`
	TooClose bool                     `json:"too_close,omitempty"`
}

// ShareJSON is one option of a mix, with its chance.
type ShareJSON struct {
	Choose string            `json:"choose"`
	Chance report.AnswerJSON `json:"chance"`
	Answer report.Answer     `json:"-"`
}

// ConditionJSON limits a variable to a range, or to some values.
type ConditionJSON struct {
	From   string   `json:"from,omitempty"`
	To     string   `json:"to,omitempty"`
	Values []string `json:"values,omitempty"`
}

// LossJSON is what the next best choice costs. If that is bounded, the ends hold it.
type LossJSON struct {
	Objective string `json:"objective,omitempty"`
	From      string `json:"from"`
	To        string `json:"to"`
}

func (o outlook) json(style report.Style) outlookJSON {
	out := outlookJSON{Process: o.name, Accuracy: o.accuracy.String(), Players: seqs.Map(o.players, written)}
	for k := range o.objectives {
		answer := o.answer(k, o.means[k])
		answer.Label = o.stated(k).Label
		out.Objectives = append(out.Objectives, objectiveJSON{o.direction(k), answer.JSON(style)})
	}
	first := out.Objectives[0]
	out.Value, out.Decimal, out.Lower, out.Upper = first.Value, first.Decimal, first.Lower, first.Upper
	if k := len(o.objectives); isSettled(o.means[k]) {
		out.Turns = new(o.answer(k, o.means[k]).JSON(style))
	}
	return out
}

// JSON returns the plan as programs read it, with nothing rounded.
func (p *Plan) JSON(style report.Style) any {
	return struct {
		outlookJSON
		Choices   []ChoiceJSON `json:"choices"`
		IsOpening bool         `json:"opening_only,omitempty"`
		Notes     []string     `json:"notes,omitempty"`
	}{p.json(style), p.Choices(), p.IsOpening, diag.Wording(nil).Notes(p.Notes())}
}

// Choices returns the rules for each `choose` that the plan comes to.
func (p *Plan) Choices() []ChoiceJSON {
	choices := []ChoiceJSON{}
	for _, d := range p.decisions {
		choice := ChoiceJSON{Name: d.choose.Var.Name, Player: p.player(d.choose)}
		choice.Line, _ = d.choose.Span.Position()
		for _, r := range d.rules {
			choice.Rules = append(choice.Rules, p.ruleJSON(d, r))
		}
		choices = append(choices, choice)
	}
	return choices
}

func (p *Plan) ruleJSON(d decision, r rule) RuleJSON {
	out := RuleJSON{When: map[string]ConditionJSON{}, Choose: written(r.mix[0].Option), States: r.states}
	out.NextBest, out.TooClose = seqs.Map(r.nextBest, written), r.shortOn == markov.TooClose
	if len(r.mix) > 1 {
		out.Mix = seqs.Map(r.mix, p.shareJSON)
	}
	for i, when := range r.when {
		if when.isRange {
			from, to := when.ends(written)
			out.When[d.variables[i]] = ConditionJSON{From: from, To: to}
		} else if len(when.values) > 0 {
			out.When[d.variables[i]] = ConditionJSON{Values: seqs.Map(when.values, written)}
		}
	}
	if r.shortOn == markov.Tied {
		out.Loses = &LossJSON{From: "0", To: "0"}
	} else if r.shortOn >= 0 {
		least, most := p.answer(r.shortOn, r.least).JSON(report.Style{}), p.answer(r.shortOn, r.most).JSON(report.Style{})
		out.Loses = &LossJSON{p.text(r.shortOn), cmp.Or(least.Lower, *least.Value), cmp.Or(most.Upper, *most.Value)}
	}
	return out
}

func (o outlook) shareJSON(s process.Share) ShareJSON {
	chance := o.chance(s.Chance)
	return ShareJSON{written(s.Option), chance.JSON(report.Style{}), chance}
}

func (o outlook) chance(x num.Num) report.Answer {
	answer := report.Answer{Result: eval.Result{Value: value.Number(x)}}
	if !x.IsExact() || o.accuracy == num.Float {
		answer.Accuracy = o.accuracy
	}
	return answer
}
