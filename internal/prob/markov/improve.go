package markov

// Policy iteration, one strongly connected component at a time, last component first.
//
// It starts from a plan that ends, and changes a choice only for a strictly
// better one. So a free wait that ties with the best move is never taken up.
// If a changed plan no longer ends, each change in the cycle that traps it was
// a strict gain: that cycle gains for ever, and the objective has no maximum.

import (
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
)

type policyIteration[T any] struct {
	arithmetic[T]
	*task
	rough  bool // the numbers are floats
	values []T  // by node: the objective's mean from there on
	earned []*T // by reward: its reward, or nil for none

	sccSearch *sccSearch // of a component, by the current plan
	position  []int32    // of the nodes in the piece of it that is being solved, and -1 for others
	piece     component
	unknowns  []*T
	sources   []*T
	before    []int32 // the picks of the component's choices before the last change

	one, sum, best, term T
}

const (
	// In floats, values are also swept along between solves, which carries a change further.
	sweepsPerRound = 8
	// A component this small is solved at once.
	fewNodes = 8
	// Rounding could keep floats changing a plan for ever.
	mostRoughRounds = 10_000
)

func newPolicyIteration[T any](t *task, a arithmetic[T], rough bool) *policyIteration[T] {
	return &policyIteration[T]{arithmetic: a, task: t, rough: rough}
}

// try runs for the sake of the picks. If floats cannot cope, the picks still make a plan that ends.
func (it *policyIteration[T]) try() {
	before := slices.Clone(it.g.choices)
	defer func() {
		cause := recover()
		if stop, ok := cause.(*budget.Stop); ok && stop.Limit == budget.Digits {
			copy(it.g.choices, before)
		} else if cause != nil {
			panic(cause)
		}
	}()
	_ = it.run() // exact numbers decide whether a cycle gains for ever
}

func (it *policyIteration[T]) run() *EndlessGainError {
	const reportEvery = 1 << 14
	n := it.g.Len()
	it.values, it.position = make([]T, n), slices.Repeat([]int32{-1}, n)
	it.sccSearch = &sccSearch{m: it.m, edges: it.g.edges, rank: slices.Repeat([]int32{done}, n)}
	it.SetOne(&it.one)
	it.earned = make([]*T, len(it.payoffs))
	for gain, reward := range it.payoffs {
		if !reward.IsZero() {
			it.earned[gain] = new(T)
			it.AddMultiple(it.earned[gain], &it.one, reward)
		}
	}
	components, size := 0, 0.0
	for p := range it.order.backward {
		if err := it.settle(&p); err != nil {
			return err
		}
		size += float64(len(p.nodes) * it.Bytes())
		it.m.NeedBytes(size)
		components++
		if components%reportEvery == 0 {
			it.m.Report("planning", int64(len(it.order.order))-int64(p.first), int64(len(it.order.order)))
		}
	}
	it.sccSearch, it.position = nil, nil
	return nil
}

func (it *policyIteration[T]) settle(p *component) *EndlessGainError {
	v := p.nodes[0]
	if len(p.nodes) == 1 && !slices.ContainsFunc(it.g.allEdges(v), func(e Edge) bool { return e.To == v }) {
		it.improve(v)
		it.update(v)
		return nil
	}
	if len(p.nodes) > largestForm {
		p = &component{nodes: inMemoryOrder(p.nodes)}
	}
	if it.rough && len(p.nodes) <= fewNodes {
		it.evaluatePiece(p.nodes) // the plan so far ends, so the component can be solved whole
	} else {
		it.evaluate(p.nodes)
	}
	for round := 0; it.improveAll(p.nodes); round++ {
		if it.rough && round > mostRoughRounds {
			budget.Exceed(budget.Digits, "rounding errors keep this plan from settling")
		}
		if len(p.nodes) > largestForm {
			it.m.Report("planning", int64(round), 0)
		}
		if trap := it.evaluate(p.nodes); trap != nil {
			return it.escape(p.nodes, trap)
		}
	}
	return nil
}

// inMemoryOrder returns a copy of some nodes in the order that they were found. A large component is passed over far more quickly so.
func inMemoryOrder(nodes []Node) []Node {
	nodes = slices.Clone(nodes)
	slices.Sort(nodes)
	return nodes
}

// escape goes back to the last plan that ended, and names a changed choice in the trap.
func (it *policyIteration[T]) escape(nodes, trap []Node) *EndlessGainError {
	gains := false
	inTrap := map[Node]bool{}
	for _, v := range trap {
		inTrap[v] = true
		for _, e := range it.g.edges(v) {
			gains = gains || it.payoffs[e.Reward].Cmp(num.Num{}) > 0
		}
	}
	var err *EndlessGainError
	for at, v := range nodes {
		if c := it.g.choiceAt(v); c != nil && c.pick != it.before[at] {
			if gains && inTrap[v] && (err == nil || v < err.Node) {
				err = &EndlessGainError{Node: v, Option: int(c.pick)}
			}
			c.pick = it.before[at]
		}
	}
	if err == nil { // it was rounding that made the change look better
		it.evaluate(nodes)
	}
	return err
}

func (it *policyIteration[T]) improveAll(nodes []Node) (changed bool) {
	it.before = it.before[:0]
	for _, v := range nodes {
		pick := int32(0)
		if c := it.g.choiceAt(v); c != nil {
			pick = c.pick
		}
		it.before = append(it.before, pick)
		changed = it.improve(v) || changed
	}
	for sweep := 0; changed && it.rough && len(nodes) > fewNodes && sweep < sweepsPerRound; sweep++ {
		for _, v := range slices.Backward(nodes) {
			it.improve(v)
			it.update(v)
		}
	}
	return changed
}

// improve moves a choice to its best option, if that is strictly better.
func (it *policyIteration[T]) improve(v Node) (changed bool) {
	c := it.g.choiceAt(v)
	if c == nil || it.isFixed {
		return false
	}
	options := it.g.allEdges(v)
	it.m.Spend(2 * len(options))
	it.valueOf(&it.best, options[c.pick])
	for i, why := range it.verdicts(v) {
		if why == 0 && i != int(c.pick) && it.Compare(it.valueOf(&it.term, options[i]), &it.best) > 0 {
			c.pick, changed = int32(i), true
			it.best, it.term = it.term, it.best
		}
	}
	return changed
}

// valueOf sets x to the value of following an edge.
func (it *policyIteration[T]) valueOf(x *T, e Edge) *T {
	it.SetZero(x)
	it.Add(x, &it.values[e.To])
	if reward := it.earned[e.Reward]; reward != nil {
		it.Add(x, reward)
	}
	return x
}

// gather sets the value of v to the weighted sum over its edges, less the values of the piece being solved.
func (it *policyIteration[T]) gather(v Node) (leaves bool) {
	edges, r := it.g.edges(v), it.g.rollAt(v)
	it.m.Spend(1 + len(edges))
	it.sources = slices.Grow(it.sources[:0], 2*len(edges))[:2*len(edges)]
	values, rewards, earns := it.sources[:len(edges)], it.sources[len(edges):], false
	for i, e := range edges {
		values[i], rewards[i] = nil, it.earned[e.Reward]
		earns = earns || rewards[i] != nil
		if it.position[e.To] < 0 {
			values[i], leaves = &it.values[e.To], true
		}
	}
	it.SetZero(&it.sum)
	it.Gather(&it.sum, values, r)
	if earns {
		it.Gather(&it.sum, rewards, r)
	}
	it.SetZero(&it.values[v])
	it.Add(&it.values[v], &it.sum)
	return leaves
}

// update sets the value of v from those that it leads to.
func (it *policyIteration[T]) update(v Node) {
	if it.g.isAbsorbing(v) {
		it.AddMultiple(&it.values[v], &it.one, it.worth(v))
		return
	}
	it.gather(v)
	it.Divide(&it.values[v], it.g.rollAt(v))
}

// evaluate solves a component for its values under the current plan, or returns a piece of it that is never left.
func (it *policyIteration[T]) evaluate(nodes []Node) (trap []Node) {
	for _, v := range nodes {
		it.sccSearch.rank[v] = 0
	}
	for _, root := range nodes {
		it.sccSearch.from(root, func(piece []Node) {
			if trap == nil && !it.evaluatePiece(piece) {
				trap = slices.Clone(piece)
			}
		})
	}
	return trap
}

func (it *policyIteration[T]) evaluatePiece(nodes []Node) (leaves bool) {
	if len(nodes) > largestForm {
		nodes = inMemoryOrder(nodes) // a large component is known by its address, which the sccSearch uses again
	}
	for at, v := range nodes {
		it.position[v] = int32(at)
	}
	it.unknowns = it.unknowns[:0]
	for _, v := range nodes {
		leaves = it.gather(v) || leaves
		it.unknowns = append(it.unknowns, &it.values[v])
	}
	it.piece = component{nodes: nodes, position: it.position}
	if !it.g.isCyclic(&it.piece) {
		it.Divide(it.unknowns[0], it.g.rollAt(nodes[0]))
	} else if leaves {
		it.Solve(&it.piece, it.unknowns)
	}
	for _, v := range nodes {
		it.position[v] = -1
	}
	return leaves
}

// dropWorse drops the options that fall short of the picks by more than some slack, and reports whether any choice has several left.
func (it *policyIteration[T]) dropWorse(why verdict, slack *slack) (tied bool) {
	for _, v := range it.order.order {
		verdicts, options := it.verdicts(v), it.g.allEdges(v)
		for i := range verdicts {
			if verdicts[i] != 0 || i == it.g.Pick(v) {
				continue
			}
			it.m.Spend(4)
			isWorse := it.Compare(it.valueOf(&it.term, options[i]), it.valueOf(&it.best, options[it.g.Pick(v)])) < 0
			if isWorse && !slack.excuses(it, v, i) {
				verdicts[i] = why
			} else {
				tied = true
			}
		}
	}
	return tied
}

func (it *policyIteration[T]) valueAt(v Node) num.Num { return it.Number(&it.values[v]) }

func (it *policyIteration[T]) shortfall(v Node, option int) *T {
	it.SetZero(&it.sum)
	it.Add(&it.sum, &it.values[v])
	it.AddMultiple(&it.sum, it.valueOf(&it.term, it.g.allEdges(v)[option]), num.Int(-1))
	return &it.sum
}

func (it *policyIteration[T]) loss(v Node, option int) num.Num {
	return it.Number(it.shortfall(v, option))
}

func (it *policyIteration[T]) roughLoss(v Node, option int) float64 {
	return it.Float(it.shortfall(v, option))
}
