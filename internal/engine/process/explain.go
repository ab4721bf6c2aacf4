package process

import (
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/prob/markov"
)

// Plan is the best plan of a process, state by state.
type Plan struct {
	Objectives []Objective // in order of priority
	Turns      num.Num     // their mean
	Decisions  []*Decision // in the order of the text
	Rounded    bool        // an objective had to be rounded
}

// Objective is one objective, with its mean under the plan.
type Objective struct {
	Text      string
	Minimize  bool
	IsBoolean bool
	Mean      num.Num
}

// Decision is one `choose`, with every state in which the plan comes to it.
type Decision struct {
	Name      string
	Span      diag.Span
	Variables []string
	Cases     []Case

	plan *markov.Plan
}

// Case is the plan's choice in one state.
type Case struct {
	State    []value.Value // one for each of the Decision's Variables
	Choice   value.Value
	NextBest value.Value // unless RunnerUp.Option is -1
	markov.RunnerUp

	node markov.Node
}

// ExactLoss returns what the next best choice loses on the objective where it falls short.
func (d *Decision) ExactLoss(c Case) num.Num { return d.plan.Loss(c.node, c.RunnerUp) }

// Plan finds the best plan for the values that the host's variables now have.
// If some rule could not be decided, it returns nil and the reason.
func (p *Process) Plan(float bool) (plan *Plan, doubt string) {
	if !p.hasChoices() {
		panic(diag.Errorf(p.source.Span, "`%s` has no `choose`, so there is nothing to plan", p.name()).
			WithRemedy(diag.Ask("eval", "ask how it ends, as in `mean("+p.name()+".turns)`,")))
	}
	c, settled := p.planned(float, true)
	if settled == nil {
		return nil, c.doubt
	}
	plan = &Plan{Turns: settled.Value(len(p.goals)).Neg(), Rounded: c.Rounded}
	for i, g := range p.goals {
		objective := Objective{g.expr.Span.Source(), g.minimize, g.expr.Type.Is(value.KindBool), settled.Value(i)}
		if g.minimize {
			objective.Mean = objective.Mean.Neg()
		}
		plan.Objectives = append(plan.Objectives, objective)
	}
	decisions, isMerged := map[*point]*Decision{}, make([]bool, c.Nodes())
	for _, node := range c.graph.ReachedFrom(p.meter, c.merged) {
		isMerged[node] = true
	}
	for _, node := range c.graph.Reached(p.meter) {
		if c.pointOf(node).kind != choosing {
			continue
		}
		at := c.load(node)
		if decisions[at] == nil {
			decisions[at] = &Decision{Name: at.target.Name, Span: at.statement.Span, plan: settled}
			plan.Decisions = append(plan.Decisions, decisions[at])
		}
		decisions[at].add(c, at, node, isMerged[node])
	}
	slices.SortFunc(plan.Decisions, func(a, b *Decision) int { return a.Span.Start - b.Span.Start })
	return plan, ""
}

func (d *Decision) add(c *Chain, at *point, node markov.Node, isMerged bool) {
	c.meter.Spend(20)
	next := Case{RunnerUp: d.plan.RunnerUp(node), node: node}
	d.Variables, next.State = d.Variables[:0], make([]value.Value, len(at.key))
	for i, v := range at.key {
		var name string
		name, next.State[i] = c.shown(v, isMerged)
		if name == "" {
			name = c.nameOf(v)
		}
		d.Variables = append(d.Variables, name)
	}
	options, _ := c.options(at)
	next.Choice = options[c.graph.Pick(node)]
	if next.Option >= 0 {
		next.NextBest = options[next.Option]
	}
	d.Cases = append(d.Cases, next)
}

// nameOf describes a variable that the text does not name: a loop's count, or the value of an expression.
func (c *Chain) nameOf(v *variable) string {
	for _, at := range c.points {
		if at.kind == looping && at.variable == v {
			return at.items[0].Name + " number"
		}
	}
	return v.Span.Source()
}
