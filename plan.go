package savant

import "context"

// Plan is the best way to play a process that has a `choose`.
type Plan struct {
	// Achieves has the mean of each objective, and then that of the turns unless they are one.
	Achieves  []*Result
	Decisions []Decision
}

// Decision is one `choose`. In any state, the first rule that fits gives the choice.
type Decision struct {
	Name  string
	Line  int
	Rules []Rule
}

// Rule is the choice for some states. Its values are written as a model would have them.
type Rule struct {
	When     map[string]Condition // by variable; one that is left out may be anything
	Choose   string
	NextBest []string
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
	plan := &Plan{Achieves: resultsOf(best.Values())}
	for _, choice := range best.Choices() {
		decision := Decision{Name: choice.Name, Line: choice.Line}
		for _, rule := range choice.Rules {
			when := map[string]Condition{}
			for name, condition := range rule.When {
				when[name] = Condition(condition)
			}
			decision.Rules = append(decision.Rules, Rule{when, rule.Choose, rule.NextBest})
		}
		plan.Decisions = append(plan.Decisions, decision)
	}
	return plan, nil
}
