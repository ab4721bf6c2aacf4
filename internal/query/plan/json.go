package plan

import (
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/prob/markov"
	"github.com/savant/savant/internal/query/report"
)

type planJSON struct {
	Process    string            `json:"process"`
	Accuracy   string            `json:"accuracy"`
	Value      *string           `json:"value"`
	Decimal    *float64          `json:"decimal,omitempty"`
	Objectives []objectiveJSON   `json:"objectives"`
	Turns      report.AnswerJSON `json:"turns"`
	Choices    []ChoiceJSON      `json:"choices"`
}

type objectiveJSON struct {
	Goal string `json:"goal"`
	report.AnswerJSON
}

// ChoiceJSON is the rules of one `choose`.
type ChoiceJSON struct {
	Name  string     `json:"name"`
	Line  int        `json:"line"`
	Rules []RuleJSON `json:"rules"`
}

// RuleJSON is the choice for some states.
type RuleJSON struct {
	When     map[string]ConditionJSON `json:"when"`
	Choose   string                   `json:"choose"`
	States   int                      `json:"states"`
	NextBest []string                 `json:"next_best,omitempty"`
	Loses    *LossJSON                `json:"loses,omitempty"`
}

// ConditionJSON limits a variable to a range, or to some values.
type ConditionJSON struct {
	From   string   `json:"from,omitempty"`
	To     string   `json:"to,omitempty"`
	Values []string `json:"values,omitempty"`
}

// LossJSON is what the next best choice costs.
type LossJSON struct {
	Objective string `json:"objective,omitempty"`
	From      string `json:"from"`
	To        string `json:"to"`
}

// JSON returns the plan as programs read it, with nothing rounded.
func (p *Plan) JSON(style report.Style) any {
	out := planJSON{Process: p.process, Accuracy: p.accuracy.String(), Choices: p.Choices()}
	for k, objective := range p.objectives {
		out.Objectives = append(out.Objectives, objectiveJSON{direction(objective), p.answer(k, objective.Mean).JSON(style)})
	}
	out.Value, out.Decimal = out.Objectives[0].Value, out.Objectives[0].Decimal
	out.Turns = p.answer(len(p.objectives), p.turns).JSON(style)
	return out
}

// Choices returns the rules for each `choose` that the plan comes to.
func (p *Plan) Choices() []ChoiceJSON {
	choices := []ChoiceJSON{}
	for _, d := range p.decisions {
		choice := ChoiceJSON{Name: d.name, Line: d.line}
		for _, r := range d.rules {
			choice.Rules = append(choice.Rules, p.ruleJSON(d, r))
		}
		choices = append(choices, choice)
	}
	return choices
}

func (p *Plan) ruleJSON(d decision, r rule) RuleJSON {
	out := RuleJSON{When: map[string]ConditionJSON{}, Choose: written(r.choice), States: r.states, NextBest: seqs.Map(r.nextBest, written)}
	for i, when := range r.when {
		if when.isRange {
			from, to := when.ends()
			out.When[d.variables[i]] = ConditionJSON{From: from, To: to}
		} else if len(when.values) > 0 {
			out.When[d.variables[i]] = ConditionJSON{Values: seqs.Map(when.values, written)}
		}
	}
	if r.shortOn == markov.Tied {
		out.Loses = &LossJSON{From: "0", To: "0"}
	} else if r.shortOn >= 0 {
		write := func(loss num.Num) string { return *p.answer(r.shortOn, loss).JSON(report.Style{}).Value }
		out.Loses = &LossJSON{p.text(r.shortOn), write(r.leastLoss), write(r.mostLoss)}
	}
	return out
}
