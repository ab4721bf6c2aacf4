package savant

import (
	"context"

	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/query"
	"github.com/savant/savant/internal/query/plan"
)

// Plan is the best way to play a process that has a `choose`.
type Plan struct {
	// Achieves has the mean of each objective, and then that of the turns unless they are one.
	// A bounded plan leaves out any but the first that its bounds do not settle.
	Achieves  []*Result
	Decisions []Decision
	// IsOpening says that the plan is too large to list, so that the Decisions have only its first choice.
	// [Model.Advise] answers for any other situation.
	IsOpening bool
}

// Decision is one `choose`. In any state that the plan reaches, the first rule that fits gives the choice.
type Decision struct {
	Name   string
	Line   int
	Rules  []Rule
	Player string // "" unless the process has players
}

// Rule is the choice for some states. Its values are written as a model would have them.
type Rule struct {
	When     map[string]Condition // by variable; one that is left out may be anything
	Choose   string               // of a mix, the likeliest option
	NextBest []string
	Mix      map[string]*Result // if the choice is made at random: the chance of each option
	TooClose bool               // bounds cannot tell the choice from the next best
}

// Condition limits a variable to some Values, or else to a range. An end that is "" is open.
type Condition struct {
	From, To string
	Values   []string
}

// Plan finds the best plan of a process, or of a call of one such as "fight(40, 70)".
func (m *Model) Plan(ctx context.Context, process string, set Set) (*Plan, error) {
	r, err := m.request(ctx, set, process)
	if err != nil {
		return nil, newError(err)
	}
	best, err := r.Plan(ctx)
	if err != nil {
		return nil, newError(err)
	}
	out := &Plan{Achieves: resultsOf(best.Values(plan.Code)), IsOpening: best.IsOpening}
	for _, choice := range best.Choices() {
		out.Decisions = append(out.Decisions, Decision{choice.Name, choice.Line, seqs.Map(choice.Rules, ruleOf), choice.Player})
	}
	return out, nil
}

func ruleOf(rule plan.RuleJSON) Rule {
	out := Rule{When: map[string]Condition{}, Choose: rule.Choose, NextBest: rule.NextBest, TooClose: rule.TooClose}
	for name, condition := range rule.When {
		out.When[name] = Condition(condition)
	}
	if rule.Mix != nil {
		out.Mix = map[string]*Result{}
	}
	for _, share := range rule.Mix {
		out.Mix[share.Choose] = &Result{share.Answer}
	}
	return out
}

// Situation is a state of a process at one of its choices. The best plan need not reach it.
type Situation struct {
	// Values gives the variables, or parts of them such as "stock[2]". A state that is left out has its starting value.
	Values Set
	// Choice names what is chosen. If it is "", the first choice that fits the Values is taken.
	Choice string
}

// Advice is the best move in a situation.
type Advice struct {
	Achieves []*Result // the mean of each objective, from there on
	Choices  []Choice  // several if they are made at once
}

// Choice is the options of one `choose`, the best first.
type Choice struct {
	Name    string
	Player  string            // "" unless the process has players
	After   map[string]string // what this player has drawn at random on earlier lines of the same `at once`
	Options []Option
}

// Option is one thing that may be chosen.
type Option struct {
	Value  string
	Chance *Result // that the best plan takes it
	// Loses is what taking it once costs, on the first objective where it falls short. It is nil if the process may then never end.
	Loses    *Result
	TooClose bool // bounds cannot tell it from the best
}

// Advise rates the options in one situation of a process, or of a call of one.
func (m *Model) Advise(ctx context.Context, process string, at Situation, set Set) (*Advice, error) {
	r, err := m.request(ctx, set, process)
	if err != nil {
		return nil, newError(err)
	}
	values, err := query.GoSettings(at.Values)
	if err != nil {
		return nil, newError(err)
	}
	situation := plan.Situation{Choice: at.Choice, Values: map[string]string{}}
	for _, setting := range values {
		situation.Values[setting.Name] = setting.Value
	}
	advice, err := r.Advise(ctx, situation)
	if err != nil {
		return nil, newError(err)
	}
	out := &Advice{Achieves: resultsOf(advice.Values(plan.Code))}
	for _, choice := range advice.Choices() {
		out.Choices = append(out.Choices, Choice{choice.Name, choice.Player, choice.After, seqs.Map(choice.Options, optionOf)})
	}
	return out, nil
}

func optionOf(option plan.OptionJSON) Option {
	results := append(resultsOf(option.Answers), nil)
	return Option{option.Option, results[0], results[1], option.TooClose}
}
