package markov

// Policy iteration, one strongly connected part at a time, last part first.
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

type improver[T any] struct {
	arithmetic[T]
	*task
	rough  bool // the numbers are floats
	values []T  // by node: the objective's mean from there on
	earned []*T // by gain: its reward, or nil for none

	splitter *splitter // of a part, by the current plan
	position []int32   // of the nodes in the piece of it that is being solved, and -1 for others
	piece    part
	unknowns []*T
	sources  []*T
	before   []int32 // the picks of the part's choices before the last change

	one, sum, best, term T
}

const (
	// In floats, values are also swept along between solves, which carries a change further.
	sweepsPerRound = 8
	// A part this small is solved at once.
	fewNodes = 8
	// Rounding could keep floats changing a plan for ever.
	mostRoughRounds = 10_000
)

func newImprover[T any](t *task, a arithmetic[T], rough bool) *improver[T] {
	return &improver[T]{arithmetic: a, task: t, rough: rough}
}

// try runs for the sake of the picks. If floats cannot cope, the picks still make a plan that ends.
func (im *improver[T]) try() {
	before := slices.Clone(im.g.choices)
	defer func() {
		cause := recover()
		if stop, ok := cause.(*budget.Stop); ok && stop.Limit == budget.Digits {
			copy(im.g.choices, before)
		} else if cause != nil {
			panic(cause)
		}
	}()
	_ = im.run() // exact numbers decide whether a cycle gains for ever
}

func (im *improver[T]) run() *EndlessGainError {
	const reportEvery = 1 << 14
	n := im.g.Len()
	im.values, im.position = make([]T, n), slices.Repeat([]int32{-1}, n)
	im.splitter = &splitter{m: im.m, edges: im.g.edges, rank: slices.Repeat([]int32{done}, n)}
	im.SetOne(&im.one)
	im.earned = make([]*T, len(im.rewards))
	for gain, reward := range im.rewards {
		if !reward.IsZero() {
			im.earned[gain] = new(T)
			im.AddMultiple(im.earned[gain], &im.one, reward)
		}
	}
	parts, size := 0, 0.0
	for p := range im.order.backward {
		if err := im.settle(&p); err != nil {
			return err
		}
		size += float64(len(p.nodes) * im.Bytes())
		im.m.NeedBytes(size)
		if parts++; parts%reportEvery == 0 {
			im.m.Report("planning", int64(len(im.order.order))-int64(p.first), int64(len(im.order.order)))
		}
	}
	im.splitter, im.position = nil, nil
	return nil
}

func (im *improver[T]) settle(p *part) *EndlessGainError {
	v := p.nodes[0]
	if len(p.nodes) == 1 && !slices.ContainsFunc(im.g.allEdges(v), func(e Edge) bool { return e.To == v }) {
		im.improve(v)
		im.update(v)
		return nil
	}
	if len(p.nodes) > largestForm {
		p = &part{nodes: inMemoryOrder(p.nodes)}
	}
	if im.rough && len(p.nodes) <= fewNodes {
		im.evaluatePiece(p.nodes) // the plan so far ends, so the part can be solved whole
	} else {
		im.evaluate(p.nodes)
	}
	for round := 0; im.improveAll(p.nodes); round++ {
		if im.rough && round > mostRoughRounds {
			budget.Exceed(budget.Digits, "rounding errors keep this plan from settling")
		}
		if len(p.nodes) > largestForm {
			im.m.Report("planning", int64(round), 0)
		}
		if trap := im.evaluate(p.nodes); trap != nil {
			return im.escape(p.nodes, trap)
		}
	}
	return nil
}

// inMemoryOrder returns a copy of some nodes in the order that they were found. A large part is passed over far more quickly so.
func inMemoryOrder(nodes []Node) []Node {
	nodes = slices.Clone(nodes)
	slices.Sort(nodes)
	return nodes
}

// escape goes back to the last plan that ended, and names a changed choice in the trap.
func (im *improver[T]) escape(nodes, trap []Node) *EndlessGainError {
	gains := false
	inTrap := map[Node]bool{}
	for _, v := range trap {
		inTrap[v] = true
		for _, e := range im.g.edges(v) {
			gains = gains || im.rewards[e.Gain].Cmp(num.Num{}) > 0
		}
	}
	var err *EndlessGainError
	for at, v := range nodes {
		if c := im.g.choiceAt(v); c != nil && c.pick != im.before[at] {
			if gains && inTrap[v] && (err == nil || v < err.Node) {
				err = &EndlessGainError{Node: v, Option: int(c.pick)}
			}
			c.pick = im.before[at]
		}
	}
	if err == nil { // it was rounding that made the change look better
		im.evaluate(nodes)
	}
	return err
}

func (im *improver[T]) improveAll(nodes []Node) (changed bool) {
	im.before = im.before[:0]
	for _, v := range nodes {
		pick := int32(0)
		if c := im.g.choiceAt(v); c != nil {
			pick = c.pick
		}
		im.before = append(im.before, pick)
		changed = im.improve(v) || changed
	}
	for sweep := 0; changed && im.rough && len(nodes) > fewNodes && sweep < sweepsPerRound; sweep++ {
		for _, v := range slices.Backward(nodes) {
			im.improve(v)
			im.update(v)
		}
	}
	return changed
}

// improve moves a choice to its best option, if that is strictly better.
func (im *improver[T]) improve(v Node) (changed bool) {
	c := im.g.choiceAt(v)
	if c == nil {
		return false
	}
	options := im.g.allEdges(v)
	im.m.Spend(2 * len(options))
	im.valueOf(&im.best, options[c.pick])
	for i, why := range im.verdicts(v) {
		if why == 0 && i != int(c.pick) && im.Compare(im.valueOf(&im.term, options[i]), &im.best) > 0 {
			c.pick, changed = int32(i), true
			im.best, im.term = im.term, im.best
		}
	}
	return changed
}

// valueOf sets x to the value of following an edge.
func (im *improver[T]) valueOf(x *T, e Edge) *T {
	im.SetZero(x)
	im.Add(x, &im.values[e.To])
	if reward := im.earned[e.Gain]; reward != nil {
		im.Add(x, reward)
	}
	return x
}

// gather sets the value of v to the weighted sum over its edges, less the values of the piece being solved.
func (im *improver[T]) gather(v Node) (leaves bool) {
	edges, r := im.g.edges(v), im.g.rollAt(v)
	im.m.Spend(1 + len(edges))
	im.sources = slices.Grow(im.sources[:0], 2*len(edges))[:2*len(edges)]
	values, rewards, earns := im.sources[:len(edges)], im.sources[len(edges):], false
	for i, e := range edges {
		values[i], rewards[i] = nil, im.earned[e.Gain]
		if earns = earns || rewards[i] != nil; im.position[e.To] < 0 {
			values[i], leaves = &im.values[e.To], true
		}
	}
	im.SetZero(&im.sum)
	if im.Gather(&im.sum, values, r); earns {
		im.Gather(&im.sum, rewards, r)
	}
	im.SetZero(&im.values[v])
	im.Add(&im.values[v], &im.sum)
	return leaves
}

// update sets the value of v from those that it leads to.
func (im *improver[T]) update(v Node) {
	if im.g.isEnd(v) {
		im.AddMultiple(&im.values[v], &im.one, im.worth(v))
		return
	}
	im.gather(v)
	im.Divide(&im.values[v], im.g.rollAt(v))
}

// evaluate solves a part for its values under the current plan, or returns a piece of it that is never left.
func (im *improver[T]) evaluate(nodes []Node) (trap []Node) {
	for _, v := range nodes {
		im.splitter.rank[v] = 0
	}
	for _, root := range nodes {
		im.splitter.from(root, func(piece []Node) {
			if trap == nil && !im.evaluatePiece(piece) {
				trap = slices.Clone(piece)
			}
		})
	}
	return trap
}

func (im *improver[T]) evaluatePiece(nodes []Node) (leaves bool) {
	if len(nodes) > largestForm {
		nodes = inMemoryOrder(nodes) // a large part is known by its address, which the splitter uses again
	}
	for at, v := range nodes {
		im.position[v] = int32(at)
	}
	im.unknowns = im.unknowns[:0]
	for _, v := range nodes {
		leaves = im.gather(v) || leaves
		im.unknowns = append(im.unknowns, &im.values[v])
	}
	im.piece = part{nodes: nodes, position: im.position}
	if !im.g.isCyclic(&im.piece) {
		im.Divide(im.unknowns[0], im.g.rollAt(nodes[0]))
	} else if leaves {
		im.Solve(&im.piece, im.unknowns)
	}
	for _, v := range nodes {
		im.position[v] = -1
	}
	return leaves
}

// dropWorse drops the options that fall short of the picks, and reports whether any choice has several left.
func (im *improver[T]) dropWorse(why verdict) (tied bool) {
	for _, v := range im.order.order {
		verdicts, options := im.verdicts(v), im.g.allEdges(v)
		for i := range verdicts {
			if verdicts[i] != 0 || i == im.g.Pick(v) {
				continue
			}
			im.m.Spend(4)
			if im.Compare(im.valueOf(&im.term, options[i]), im.valueOf(&im.best, options[im.g.Pick(v)])) < 0 {
				verdicts[i] = why
			} else {
				tied = true
			}
		}
	}
	return tied
}

func (im *improver[T]) valueAt(v Node) num.Num { return im.Number(&im.values[v]) }

func (im *improver[T]) shortfall(v Node, option int) *T {
	im.SetZero(&im.sum)
	im.Add(&im.sum, &im.values[v])
	im.AddMultiple(&im.sum, im.valueOf(&im.term, im.g.allEdges(v)[option]), num.Int(-1))
	return &im.sum
}

func (im *improver[T]) loss(v Node, option int) num.Num { return im.Number(im.shortfall(v, option)) }

func (im *improver[T]) roughLoss(v Node, option int) float64 {
	return im.Float(im.shortfall(v, option))
}
