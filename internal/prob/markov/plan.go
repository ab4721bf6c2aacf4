package markov

// Solving an MDP, as a stochastic shortest path problem with objectives in lexicographic order.
//
// Only plans that end with certainty count, so options that risk never ending
// are dropped first. Then each objective in turn is maximised over the options
// that are left, and those that fall short of the best are dropped. Any plan
// that ends and keeps to the options left is then best for that objective. The
// last objective is the fewest turns. Since every cycle takes a turn, all plans
// within what it leaves do end, and the first option left is taken.

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/prob/markov/linear"
)

// Objective is a number whose mean is to be as large as possible: what the end
// is worth, and what each counter has gained times its rate. Both are exact.
type Objective struct {
	Worth func(end Node) num.Num // nil if no end is worth anything
	Rates []num.Num              // by counter
	// Rounding is nil unless the numbers stand for some that are known only within bounds.
	Rounding *Rounding
}

func (o Objective) worth(end Node) num.Num {
	if o.Worth == nil {
		return num.Num{}
	}
	return o.Worth(end)
}

func (o Objective) isFewestTurns() bool {
	return o.Worth == nil && o.Rates[Clock].Cmp(num.Num{}) < 0 &&
		!slices.ContainsFunc(o.Rates[Clock+1:], func(rate num.Num) bool { return !rate.IsZero() })
}

// NoEndError reports that no plan ends with certainty. Trap is a node from which no end can be reached.
type NoEndError struct{ Trap Node }

func (*NoEndError) Error() string { return "no plan ends with certainty" }

// EndlessGainError reports a cycle, through the choice at Node, that improves an objective every time round.
type EndlessGainError struct {
	Node      Node
	Option    int
	Objective int
}

func (*EndlessGainError) Error() string { return "a cycle gains for ever" }

// Plan explains the choices that were settled.
type Plan struct {
	g       *Graph
	dropped []verdict // by option
	ratings []rating  // by objective, the fewest turns last; only kept to explain
	errors  []num.Num // of the objectives' means, by rounding; likewise
	left    []Edge
}

// verdict is 0 for an option that is left, or says why it was dropped.
type verdict int16

const (
	mayNeverEnd verdict = 1
	// An option that falls short on objective k has the verdict fallsShort + k.
	fallsShort verdict = 2
)

// rating is the outcome of maximising one objective.
type rating interface {
	valueAt(v Node) num.Num
	loss(v Node, option int) num.Num
	roughLoss(v Node, option int) float64
	dropWorse(why verdict, slack *slack) (tied bool)
}

// Plan settles every choice, with the objectives in order of priority. Ties go to fewer
// turns, and then to the first option. Unless explain is set, the Plan itself says nothing.
func (g *Graph) Plan(m *budget.Meter, objectives []Objective, explain bool) (*Plan, error) {
	g.analysis = analysis{}
	linear.Tidy(g.Len())
	unsafe, trap := g.pickProper(m)
	if unsafe[0] {
		return nil, &NoEndError{trap}
	}
	p := &Plan{g: g, dropped: make([]verdict, g.options)}
	for v := range Node(g.Len()) {
		for i := range p.verdicts(v) {
			if unsafe[g.allEdges(v)[i].To] {
				p.verdicts(v)[i] = mayNeverEnd
			}
		}
	}
	if explain || !slices.ContainsFunc(objectives, Objective.isFewestTurns) {
		objectives = append(slices.Clip(objectives), Objective{Rates: []num.Num{Clock: num.Int(-1)}})
	}
	for k, objective := range objectives {
		linear.Tidy(g.Len())
		order := newSchedule(newSCCSearch(m, g, p.edgesLeft, nil), []Node{0})
		r, err := p.maximise(m, objective.worth, g.Payoffs(objective), order)
		if err != nil && objective.Rounding != nil { // rounding alone may make a cycle gain
			r, err = p.maximise(m, objective.worth, objective.Rounding.least(g.Payoffs(objective)), order)
		}
		if err != nil {
			err.Objective = k
			return nil, err
		}
		slack := p.newSlack(m, objective.Rounding, order)
		tied := r.dropWorse(fallsShort+verdict(k), slack)
		if explain {
			p.ratings, p.errors = append(p.ratings, r), append(p.errors, slack.atStart())
		} else if !tied {
			return p, nil
		}
	}
	p.pickFirst()
	return p, nil
}

// verdicts returns those of v's options, or none if v is not a choice.
func (p *Plan) verdicts(v Node) []verdict {
	if c := p.g.choiceAt(v); c != nil {
		return p.dropped[c.firstOption : c.firstOption+p.g.nodes[v].count]
	}
	return nil
}

// edgesLeft returns the edges of v but for the dropped options. They hold until the next call.
func (p *Plan) edgesLeft(v Node) []Edge {
	edges, verdicts := p.g.allEdges(v), p.verdicts(v)
	if verdicts == nil {
		return edges
	}
	p.left = p.left[:0]
	for i, why := range verdicts {
		if why == 0 {
			p.left = append(p.left, edges[i])
		}
	}
	return p.left
}

func (p *Plan) maximise(m *budget.Meter, worth func(Node) num.Num, payoffs []num.Num, order *schedule) (rating, *EndlessGainError) {
	g := p.g
	task := &task{Plan: p, m: m, order: order, worth: worth, payoffs: payoffs}
	rough := newFloats(m, g, linear.Backward)
	rough.noise = task.noise()
	guess := newPolicyIteration(task, rough, true)
	// Floats nearly always find the best plan, so that exact numbers have only to confirm it.
	if order.hasCycle() {
		guess.try()
	}
	proof := newPolicyIteration(task, newExact(m, g, linear.Backward), false)
	return proof, proof.run()
}

func (s *schedule) hasCycle() bool {
	for at, first := range s.first {
		if int(first) != at {
			return true
		}
	}
	return false
}

// task is one objective to maximise, over the nodes that the options left can reach.
type task struct {
	*Plan
	m       *budget.Meter
	order   *schedule
	worth   func(Node) num.Num
	payoffs []num.Num // by reward
	isFixed bool      // the picks are only evaluated
}

// noise is the rounding error to expect of values near zero, when terms of both signs cancel.
func (t *task) noise() float64 {
	least, most := 0.0, 0.0
	for _, reward := range t.payoffs {
		least, most = min(least, reward.Float64()), max(most, reward.Float64())
	}
	for _, v := range t.order.order {
		if t.g.isAbsorbing(v) {
			worth := t.worth(v).Float64()
			least, most = min(least, worth), max(most, worth)
		}
	}
	return min(-least, most) * tie / 100
}

// pickFirst takes the first option left everywhere.
func (p *Plan) pickFirst() {
	for v := range Node(p.g.Len()) {
		if first := slices.Index(p.verdicts(v), 0); first >= 0 {
			p.g.choiceAt(v).pick = int32(first)
		}
	}
}

// Pick returns the option that the plan takes at a choice.
func (g *Graph) Pick(v Node) int { return int(g.choiceAt(v).pick) }

// Value returns the mean of an objective under the plan. The objective after the last is minus the turns.
func (p *Plan) Value(objective int) num.Num { return p.ratings[objective].valueAt(0) }

// Error returns how far rounding may have moved that mean.
func (p *Plan) Error(objective int) num.Num { return p.errors[objective] }

// RunnerUp is the best option that the plan does not take.
type RunnerUp struct {
	Option int // -1 if there is no other
	// Objective is the first on which it falls short, the one after the last being the
	// turns. It is Tied or MayNeverEnd if the option does not, or does not count.
	Objective int
	Loss      float64 // roughly, by taking it once; Plan.Loss is exact
}

// The Objective of a RunnerUp that bounds cannot tell from the best, of one that loses nothing, and of one that risks never ending.
const (
	TooClose    = Tied - 1
	Tied        = -int(fallsShort)
	MayNeverEnd = int(mayNeverEnd - fallsShort)
)

// Rate says how an option compares with the best, at a choice that the plan reaches.
func (p *Plan) Rate(v Node, option int) RunnerUp {
	rated := RunnerUp{Option: option, Objective: int(p.verdicts(v)[option] - fallsShort)}
	if rated.Objective >= 0 {
		rated.Loss = p.ratings[rated.Objective].roughLoss(v, option)
	}
	return rated
}

// RunnerUp returns the next best option at a choice that the plan reaches.
func (p *Plan) RunnerUp(v Node) RunnerUp {
	best, bestRank := RunnerUp{Option: -1}, 0
	for i, why := range p.verdicts(v) {
		if i == p.g.Pick(v) {
			continue
		}
		next, rank := p.Rate(v, i), int(why)
		if next.Objective == Tied {
			rank = math.MaxInt
		}
		if rank > bestRank || rank == bestRank && next.Loss < best.Loss {
			best, bestRank = next, rank
		}
	}
	return best
}

// Loss returns what a runner-up that falls short on an objective loses.
func (p *Plan) Loss(v Node, next RunnerUp) num.Num {
	return p.ratings[next.Objective].loss(v, next.Option)
}
