package optimum

// The best build at each cost. The builds found so far form a staircase, and a box is of interest only if it may rise above
// that: it must beat some step's score for less than the cost of the next step. A linear bound tests all those corners at once,
// with the cost at a price that makes them as nearly level as can be.

import (
	"math"
	"slices"
	"sort"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/query/optimum/formula"
)

// staircase holds solutions from cheap to dear, each better than the last.
type staircase struct {
	steps     []step
	undecided []*Build // may be solutions, or their condition fails
}

type step struct {
	*Build
	cost float64 // no less than its cost
	need float64 // no more than any better score
}

// frontier starts from the cheapest build, as nothing on it is worse than that.
func (s *search) frontier() {
	s.best(costQuery, 1, 0)
	cheapest := s.ranking.leader()
	if cheapest == nil {
		return
	}
	s.query, s.stairs, s.tree.ceiling = objectiveQuery, &staircase{}, math.Inf(1)
	cheapest.score = s.scoreOf(cheapest)
	s.stairs.add(cheapest, 0)
	s.ranking, s.groups = newRanking(1, 0, s.stairs.steps[0].need), s.separateGroups()
	if s.reduce(s.tape.Goals...) {
		s.branch(math.MaxInt)
	}
	for _, build := range s.stairs.undecided {
		if build.Err != nil && s.stairs.takes(build) {
			panic(build)
		}
	}
}

func (st *staircase) builds() []*Build {
	builds := slices.DeleteFunc(st.undecided, func(build *Build) bool { return build.Err != nil })
	for _, known := range st.steps {
		builds = append(builds, known.Build)
	}
	return builds
}

// costingNoMore counts the steps that are not surely dearer than a build.
func (st *staircase) costingNoMore(build *Build) int {
	return sort.Search(len(st.steps), func(i int) bool { return numberIn(st.steps[i].Cost).Compare(numberIn(build.Cost)) == num.Greater })
}

func (st *staircase) takes(build *Build) bool {
	i := st.costingNoMore(build)
	return i == 0 || build.score.Compare(st.steps[i-1].score) == num.Greater
}

// add is given a build that the staircase takes. Scores are multiples of the grain, unless that is 0.
func (st *staircase) add(build *Build, grain float64) {
	if !build.Condition.Value.IsTrue() {
		st.undecided = append(st.undecided, build)
		return
	}
	cost := numberIn(build.Cost)
	first := sort.Search(len(st.steps), func(i int) bool { return numberIn(st.steps[i].Cost).Compare(cost) != num.Less })
	end := first
	for end < len(st.steps) && st.steps[end].score.Compare(build.score) != num.Greater {
		end++
	}
	st.steps = slices.Replace(st.steps, first, end, step{build, formula.Enclosing(cost).Hi, justAbove(build.score, grain)})
}

// below returns the dearest step that costs no more than that, or else the first.
func (st *staircase) below(cost float64) int {
	return max(sort.Search(len(st.steps), func(i int) bool { return st.steps[i].cost > cost })-1, 0)
}

// need returns a score that a build must reach, if it lies within the ranges that the tape was last run on.
func (s *search) need() float64 {
	if s.stairs == nil {
		return s.ranking.need
	}
	return s.stairs.steps[s.stairs.below(-s.tape.Range(s.placeOf(costQuery)).Hi)].need
}

// priceCost takes the cost from a linear bound on the score, and returns what the difference must reach at some corner.
func (s *search) priceCost(b *box, goal *linear, scale formula.Scale) float64 {
	place := s.placeOf(costQuery)
	cheapest, dearest := -s.tape.Range(place).Hi, -s.tape.Range(place).Lo
	steps := s.stairs.steps[s.stairs.below(cheapest):]
	count := sort.Search(len(steps), func(i int) bool { return i > 0 && (steps[i].cost > dearest || steps[i].need > b.bound) })
	corner := func(i int) (score, cost float64) {
		if i+1 < len(steps) {
			return scale.Measure(steps[i].need), min(steps[i+1].cost, dearest)
		}
		return scale.Measure(steps[i].need), dearest
	}
	lowScore, lowCost := corner(0)
	highScore, highCost := corner(count - 1)
	price := (highScore - lowScore) / (highCost - lowCost)
	if !(price > 0) || math.IsInf(price, 0) {
		return lowScore
	}
	saving := &s.tree.saving
	s.appraise(saving, b, s.tape.Relax(place, s.tree.slopes, price))
	if !saving.isKnown {
		return lowScore
	}
	goal.add(b, price, saving)
	levels := formula.Point(lowScore - price*lowCost)
	for i := range count {
		score, cost := corner(i)
		levels.Include(score - price*cost)
	}
	s.meter.Spend(2 * count)
	s.tape.Accuse(place, levels.Width())
	return levels.Lo - (math.Abs(levels.Lo)+price*max(math.Abs(lowCost), math.Abs(highCost)))*0x1p-42
}
