package markov

// Solving forward.
//
// Weight is poured in at the start and flows to the ends. Each component is solved
// for the visits to its nodes once all that enters it is known.
//
// Counters whose values are listed split the flow into layers, one for each
// combination of their distances, taken least first. Within a layer only the
// edges that add nothing to them count, so cycles of those are still solved
// exactly. A counter that passes its limit joins the tail and stops splitting
// the flow. From there its moments travel with the weight (moments.go).

import (
	"container/heap"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/value"
)

type flow[T any] struct {
	arithmetic[T]
	m        *budget.Meter
	g        *Graph
	query    Query
	counters []counter
	moments

	distances *value.Table
	open      []*layer[T] // by row of distances; nil once drained
	waiting   layers[T]
	stages    map[string]*stage
	moves     []move[T] // by reward
	spare     []*page[T]
	held      int // numbers in memory

	reports  *value.Table // the distances that endings are filed under
	endings  []ending[T]
	endingAt map[endingKey]int

	component component
	tuple     []value.Value
	unknowns  []*T
	targets   []*T
	share     T
}

type endingKey struct {
	end    Node
	report int
}

type ending[T any] struct {
	endingKey
	cells []T
}

func newFlow[T any](m *budget.Meter, g *Graph, a arithmetic[T], q Query, counters []counter) *flow[T] {
	return &flow[T]{
		arithmetic: a, m: m, g: g, query: q, counters: counters, moments: newMoments(counters, q),
		distances: value.NewTable(len(counters)), stages: map[string]*stage{},
		reports: value.NewTable(len(q.Asks)), moves: make([]move[T], len(g.rewards)), endingAt: map[endingKey]int{},
	}
}

// firstLayer returns the layer in which nothing has been gained.
func (f *flow[T]) firstLayer() *layer[T] {
	return f.newMove(make([]value.Value, len(f.counters)), f.g.rewards[0]).to
}

// pour puts the whole weight at the start.
func (f *flow[T]) pour() {
	first := f.firstLayer()
	f.SetOne(&f.cells(first, first.position[0])[0])
}

// finish takes all that waits to its ends.
func (f *flow[T]) finish() []Outcome {
	for drained := int64(1); len(f.waiting) > 0; drained++ {
		l := heap.Pop(&f.waiting).(*layer[T])
		f.drain(l, func(p *component) { f.visit(l, p) })
		f.open[l.id] = nil
		if drained%64 == 0 {
			f.m.Report("counting", drained, 0)
		}
	}
	return f.outcomes()
}

func (f *flow[T]) visit(l *layer[T], p *component) {
	v := p.nodes[0]
	switch {
	case f.g.isAbsorbing(v) || l.stopped:
		f.collect(v, l, f.cells(l, p.first))
	case f.g.absorbers[v] == Never && f.query.Deadline == 0:
		for at := range int32(len(p.nodes)) {
			f.collect(Never, l, f.cells(l, p.first+at))
		}
	default:
		for channel, counters := range f.channels {
			if !slices.ContainsFunc(counters, l.lists) {
				f.pass(l, p, channel)
			}
		}
	}
}

// pass solves a component for one channel, and sends it on.
func (f *flow[T]) pass(l *layer[T], p *component, channel int) {
	if absorber := f.g.absorbers[p.nodes[0]]; absorber >= 0 && l.moves == nil && !f.feedsOthers[channel] {
		// All of it comes to one end, by whatever way.
		for at := range int32(len(p.nodes)) {
			f.Add(&f.cells(l, l.position[absorber])[channel], &f.cells(l, p.first+at)[channel])
		}
		return
	}
	isCyclic := f.g.isCyclic(p)
	if isCyclic {
		f.unknowns = slices.Grow(f.unknowns[:0], len(p.nodes))
		for at := range int32(len(p.nodes)) {
			f.unknowns = append(f.unknowns, &f.cells(l, p.first+at)[channel])
		}
		f.Solve(p, f.unknowns)
	} else {
		f.Divide(&f.cells(l, p.first)[channel], f.g.rollAt(p.nodes[0]))
	}
	for at, v := range p.nodes {
		from, r, edges := &f.cells(l, p.first+int32(at))[channel], f.g.rollAt(v), f.g.edges(v)
		f.m.Spend(1 + len(edges))
		f.targets = slices.Grow(f.targets[:0], len(edges))[:len(edges)]
		var mv *move[T]
		for i, e := range edges {
			if i == 0 || e.Reward != edges[i-1].Reward {
				mv = f.moveBy(l, e.Reward)
			}
			f.targets[i] = nil
			if !isCyclic || p.inside(e) < 0 {
				f.targets[i] = &f.cells(mv.to, mv.to.position[e.To])[channel]
			}
			if mv.terms != nil && mv.terms[channel] != nil {
				f.feed(f.cells(mv.to, mv.to.position[e.To]), mv.terms[channel], from, r, i)
			}
		}
		f.Scatter(f.targets, from, r)
	}
}

// feed adds what the i-th outcome of a roll takes from one channel to the higher ones.
func (f *flow[T]) feed(to []T, terms []term, from *T, r *roll, i int) {
	f.SetZero(&f.share)
	f.AddShare(&f.share, from, r, i)
	for _, t := range terms {
		f.AddMultiple(&to[t.to], &f.share, t.factor)
	}
}

// ending returns the numbers that have come to an end with the distances of a report.
func (f *flow[T]) ending(end Node, report int) []T {
	key := endingKey{end, report}
	if end == Never {
		key.report = 0
	} else if f.query.Label != nil {
		key.end = f.query.Label(end)
	}
	i, ok := f.endingAt[key]
	if !ok {
		i = len(f.endings)
		f.m.NeedOutcomes(float64(i))
		f.endingAt[key], f.endings = i, append(f.endings, ending[T]{key, make([]T, len(f.channels))})
		f.held += len(f.channels)
	}
	return f.endings[i].cells
}

func (f *flow[T]) collect(end Node, l *layer[T], cells []T) {
	if l.report < 0 {
		l.report = f.reportedAs(l.at)
	}
	sums := f.ending(end, l.report)
	for channel := range cells {
		f.Add(&sums[channel], &cells[channel])
	}
}

// outcomes starts from the last ending, whose exact numbers have the least catching up to do.
func (f *flow[T]) outcomes() []Outcome {
	outcomes := make([]Outcome, 0, len(f.endings))
	firstAsked := f.firstAsked()
	for _, e := range slices.Backward(f.endings) {
		outcome := Outcome{End: e.end, Weight: f.Weight(&e.cells[0])}
		if outcome.Weight.IsZero() { // too small for a float
			continue
		}
		switch {
		case e.end == Never:
		case f.query.Joint:
			outcome.Counters, outcome.Covariances = f.jointMoments(firstAsked, e.cells)
		default:
			for i := firstAsked; i < len(f.counters); i++ {
				if distance, listed := f.reports.Row(e.report)[i-firstAsked].Num(); listed {
					outcome.Counters = append(outcome.Counters, f.counters[i].reported(distance))
				} else {
					outcome.Counters = append(outcome.Counters, f.tailOf(i, e.cells))
				}
			}
		}
		outcomes = append(outcomes, outcome)
	}
	slices.Reverse(outcomes)
	return outcomes
}
