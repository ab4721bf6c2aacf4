package process

import (
	"iter"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/markov"
)

// Plan is the best plan of a process, state by state.
type Plan struct {
	Objectives []Objective // in order of priority
	Turns      num.Num     // their mean
	Decisions  []*Decision
	Rounded    bool // an objective had to be rounded
	// IsApproximate says that the plans of a game only secure the bounds on its value.
	IsApproximate bool
}

// Objective is one objective, with its mean under the plan.
type Objective struct {
	Expr     *ir.Expr // without any minus sign
	Minimize bool
	Mean     num.Num
}

// ObjectivesOf lists those of a process.
func ObjectivesOf(process *ir.Expr) (objectives []Objective) {
	for i, e := range process.Args[ir.ProcessObjectives:] {
		o := Objective{Expr: e, Minimize: process.Process.Minimize[i]}
		for o.Expr.Op == ir.OpNeg {
			o.Expr, o.Minimize = o.Expr.Args[0], !o.Minimize
		}
		objectives = append(objectives, o)
	}
	return objectives
}

// Decision is one `choose`, with every state in which the plan comes to it.
type Decision struct {
	Choose    *ir.Expr
	Variables ir.VarSet
	Names     []string // beside Variables; "" for one that the text does not name
	Cases     []Case
	// Options rates all that may be chosen in a case, and Loss only its runner-up, if that falls short on an objective.
	Options func(Case) []Option
	Loss    func(Case) num.Num
	// States yields all in which any plan comes to the choice. It is nil if they are not at hand.
	States iter.Seq[[]value.Value]
}

// Case is the plan's choice in one state.
type Case struct {
	State    []value.Value // one for each of the Decision's Variables
	Choice   value.Value
	Mix      []Share     // if the choice is made at random: the options that have a chance
	NextBest value.Value // unless RunnerUp.Option is -1
	markov.RunnerUp

	Node int // by which its engine knows it
}

// Share is an option of a mixed choice.
type Share struct {
	Option value.Value
	Chance num.Num
}

// Option is something that may be chosen, with what it loses if it is taken once and the plan is followed after that.
type Option struct {
	Value   value.Value
	ShortOn int // as the Objective of a markov.RunnerUp. It is markov.Tied for what the plan takes.
	Loss    num.Num
}

// Plan finds the best plan for the values that the host's variables now have.
// If some rule could not be decided, it returns nil and the reason.
func (p *Process) Plan() (plan *Plan, doubt string) {
	if p.isGame() {
		return p.gameChain().plans()
	}
	c, settled := p.planned(true)
	if settled == nil {
		return nil, c.doubt
	}
	plan = &Plan{Objectives: ObjectivesOf(p.source), Turns: settled.Value(len(p.goals)).Neg(), Rounded: c.Rounded}
	for i, g := range p.goals {
		mean := withSlack(settled.Value(i), settled.Error(i))
		if g.minimize {
			mean = mean.Neg()
		}
		plan.Objectives[i].Mean = mean
	}
	decisions, isMerged := map[*point]*Decision{}, c.mergedNodes()
	for _, node := range c.graph.Reached(p.meter) {
		if c.pointOf(node).kind != choosing {
			continue
		}
		at := c.load(node)
		if decisions[at] == nil {
			decisions[at] = c.newDecision(at, settled)
			plan.Decisions = append(plan.Decisions, decisions[at])
		}
		decisions[at].add(c, at, Case{RunnerUp: settled.RunnerUp(node), Node: int(node)}, isMerged[node])
	}
	return plan, ""
}

// mergedNodes tells of each node whether the plan can come to it with a representative in place of a value.
func (c *Chain) mergedNodes() []bool {
	isMerged := make([]bool, c.Nodes())
	for _, node := range c.graph.ReachedFrom(c.meter, c.merged) {
		isMerged[node] = true
	}
	return isMerged
}

func (c *Chain) newDecision(at *point, settled *markov.Plan) *Decision {
	d := &Decision{Choose: at.statement, Names: make([]string, len(at.key))}
	for _, v := range at.key {
		d.Variables = append(d.Variables, v.Var)
	}
	d.States = func(yield func([]value.Value) bool) {
		for node := range markov.Node(c.Nodes()) {
			if c.pointOf(node) == at && !yield(seqs.Map(c.load(node).key, func(v *variable) value.Value { return *v.slot })) {
				return
			}
		}
	}
	d.Loss = func(of Case) num.Num { return settled.Loss(markov.Node(of.Node), of.RunnerUp) }
	d.Options = func(of Case) (rated []Option) {
		node := markov.Node(of.Node)
		options, _ := c.options(c.load(node))
		for i, v := range options {
			rating := settled.Rate(node, i)
			rated = append(rated, Option{Value: v, ShortOn: rating.Objective})
			if rating.Objective >= 0 {
				rated[i].Loss = settled.Loss(node, rating)
			}
		}
		return rated
	}
	return d
}

func (d *Decision) add(c *Chain, at *point, next Case, isMerged bool) {
	c.meter.Spend(20)
	next.State = make([]value.Value, len(at.key))
	for i, v := range at.key {
		d.Names[i], next.State[i] = c.shown(v, isMerged)
	}
	options, _ := c.options(at)
	next.Choice = options[c.graph.Pick(markov.Node(next.Node))]
	if next.Option >= 0 {
		next.NextBest = options[next.Option]
	}
	d.Cases = append(d.Cases, next)
}
