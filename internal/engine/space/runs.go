package space

// Random runs through the explored space show whether it is worth solving yet, and in what order to sweep it.

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// runs is what some runs have shown.
type runs struct {
	isCutOff bool  // one got to the frontier
	isSlow   bool  // they are long, so that sweeps would be many
	ranks    []int // by point: its place in a sweep, among rows with the same states
}

const mostMovesCounted = 500

func (s *space) tryRuns() runs {
	const tries, long = 8, 20_000
	random, steps, moves := newRandom(), 0, map[[2]*point]int{}
	for range tries {
		taken, isCutOff := s.play(random, int(min(4*s.nodes, 1<<20)), moves)
		if isCutOff {
			return runs{isCutOff: true}
		}
		steps += taken
	}
	return runs{isSlow: steps > tries*long, ranks: rankPoints(s.points, moves)}
}

// rankPoints orders points as a turn does, backward. Its cycle is cut where the fewest moves then lead to a later point.
func rankPoints(points []*point, moves map[[2]*point]int) (best []int) {
	fewest := math.MaxInt
	for first := range points {
		ranks := make([]int, len(points))
		for i := range ranks {
			ranks[i] = (i - first + len(points)) % len(points)
		}
		against := 0
		for move, count := range moves {
			if ranks[move[1].index] >= ranks[move[0].index] {
				against += count
			}
		}
		if against < fewest {
			fewest, best = against, ranks
		}
	}
	return best
}

// play follows one random run through the explored nodes, for at most that many steps. It reports whether the run got to the frontier.
func (s *space) play(random *rand.Rand, most int, moves map[[2]*point]int) (steps int, isCutOff bool) {
	id, column := s.start, int32(0)
	for ; steps < most && s.rows[id].at.kind < ending; steps++ {
		r := &s.rows[id]
		if !r.explored.has(column) {
			return steps, true
		}
		link := r.links.lo
		draw := func(n int, chance func(int) float64) int32 {
			if r.at.kind == choosing {
				return int32(random.IntN(n))
			}
			return int32(pick(random, n, chance))
		}
		if r.stencil < 0 {
			link += draw(r.links.len(), func(i int) float64 { return s.links.chances[int(r.links.lo)+i] })
		} else {
			entries := s.entriesOf(r, column)
			e := entries[draw(len(entries), func(i int) float64 { return entries[i].mass })]
			link += e.arm
			column = e.first + draw(int(e.count), func(i int) float64 { return s.chancesOf(e)[i] / e.mass })
		}
		next := s.links.to[link]
		if steps < mostMovesCounted && s.compareStates(id, next) == 0 {
			moves[[2]*point{r.at, s.rows[next].at}]++
		}
		id = next
	}
	s.meter.Spend(5 * steps)
	return steps, false
}

// compareStates orders rows by their outer states, with those first that runs tend to come to last.
func (s *space) compareStates(a, b int32) int {
	liveA, liveB := s.rows[a].at.live&^s.inner, s.rows[b].at.live&^s.inner
	for _, state := range s.sortedBy {
		if !liveA.has(state) || !liveB.has(state) {
			continue
		}
		earlier := varSet(1)<<state - 1
		order := cmp.Compare(s.rowKeys.at(a)[1+(liveA&earlier).len()], s.rowKeys.at(b)[1+(liveB&earlier).len()])
		if s.rising.has(state) {
			order = -order
		}
		if order != 0 {
			return order
		}
	}
	return 0
}

// inSweepOrder sorts rows so that likely moves lead to earlier ones.
func (v *solver) inSweepOrder(rows []int32) []int32 {
	return slices.SortedFunc(slices.Values(rows), func(a, b int32) int {
		return cmp.Or(v.compareStates(a, b), v.ranks[v.rows[a].at.index]-v.ranks[v.rows[b].at.index], int(b-a))
	})
}

// sweepOrder lists an SCC's nodes. Rows with the same states are taken together, column by column.
func (v *solver) sweepOrder(rows []int32) (order []int32) {
	for rows = v.inSweepOrder(rows); len(rows) > 0; {
		together, columns := 0, span{}
		for ; together < len(rows) && v.compareStates(rows[0], rows[together]) == 0; together++ {
			columns = columns.hull(v.rows[rows[together]].wanted)
		}
		v.meter.Spend(together * columns.len() / 4)
		for column := range columns.all {
			if v.axis&v.rising != 0 {
				column = columns.hi - 1 - (column - columns.lo)
			}
			for _, id := range rows[:together] {
				if wanted := v.rows[id].wanted; wanted.has(column) {
					order = append(order, v.firstNodes[id]-1+column-wanted.lo)
				}
			}
		}
		rows = rows[together:]
	}
	return order
}
