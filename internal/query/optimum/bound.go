package optimum

// Bounding a box. The tape gives a linear function of the totals that is nowhere below the goal, and one for each
// constraint. A linear function is a sum of a worth for each item, so its greatest value takes the best item of each group,
// and an item that falls short of that best by more than there is to spare can be dropped. Each constraint is added
// to the goal at a price, which is a Lagrange multiplier: any price gives a true bound, and the lowest is sought.

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/query/optimum/formula"
)

// linear is a linear function of the totals, as a constant and the worth of each item of each group.
type linear struct {
	constant float64
	worths   [][]float64
	isKnown  bool
}

// bounder is room for the work on one box.
type bounder struct {
	objective   linear
	saving      linear // the cost with its sign turned, for a frontier
	constraints []linear
	ranges      []formula.Interval
	slopes      []float64
	blame       []float64
	picks       []int32 // the best item of each group, by the latest function
	tops        []float64
}

func (s *search) newBounder() bounder {
	newLinear := func() linear {
		f := linear{}
		for _, g := range s.groups {
			f.worths = append(f.worths, make([]float64, len(g.items)))
		}
		return f
	}
	r := bounder{
		objective: newLinear(), saving: newLinear(),
		slopes: make([]float64, len(s.totals)), blame: make([]float64, len(s.totals)),
		picks: make([]int32, len(s.groups)), tops: make([]float64, len(s.groups)),
	}
	for range s.constraints {
		r.constraints = append(r.constraints, newLinear())
	}
	return r
}

// mayHoldBuild runs the tape on some ranges, and reports whether a build in them might be taken.
func (s *search) mayHoldBuild(ranges []formula.Interval) bool {
	s.meter.Spend(2 * s.tape.Len())
	s.tape.Evaluate(ranges)
	return !slices.ContainsFunc(s.constraints, s.isBroken) && s.tape.Range(s.goal()).Hi >= s.need()
}

// tighten lowers the bound of a box, drops the items that cannot serve, tries its likeliest build and plans its split.
// It reports whether anything is left.
func (s *search) tighten(b *box) bool {
	r := &s.tree.bounder
	for {
		before := b.size()
		r.ranges = b.totals(r.ranges)
		if !s.mayHoldBuild(r.ranges) {
			return false
		}
		b.bound = min(b.bound, s.tape.Range(s.goal()).Hi)
		if before == len(b.parts) {
			b.group = -1
			return true
		}
		isLeft := s.meetConstraints(b) && s.meetNeed(b)
		s.tape.Blame(r.blame)
		if !isLeft {
			return false
		}
		// A box that has shrunk much has a closer bound.
		if 4*(b.size()-len(b.parts)) > 3*(before-len(b.parts)) {
			break
		}
	}
	s.admits(s.leafOf(func(group int) int32 { return r.picks[group] }).choices)
	s.blameConstraints(b)
	b.planSplit(r.blame, r.ranges)
	return true
}

func (b *box) size() (items int) {
	for _, p := range b.parts {
		items += len(p.items)
	}
	return items
}

// appraise fills in a linear function from its constant and the slopes that the tape has just given.
func (s *search) appraise(f *linear, b *box, constant float64) {
	slopes := s.tree.slopes
	f.constant = constant
	f.isKnown = !math.IsInf(f.constant, 0)
	work := 3 * s.tape.Len()
	for group, p := range b.parts {
		worths := f.worths[group]
		for _, item := range p.items {
			worths[item] = 0
		}
		for total, column := range s.groups[group].columns {
			if slope := slopes[total]; column != nil && slope != 0 && f.isKnown {
				for _, item := range p.items {
					worths[item] += slope * column[item]
				}
				work += 1 + len(p.items)/4
			}
		}
	}
	s.meter.Spend(work)
}

// keep drops the items with which a function cannot reach a value. It returns the function's greatest value, and leaves the items that give it in picks.
func (s *search) keep(b *box, f *linear, least float64) float64 {
	r := &s.tree.bounder
	most, size := f.constant, math.Abs(f.constant)
	for group, p := range b.parts {
		worths, pick := f.worths[group], p.items[0]
		for _, item := range p.items[1:] {
			if worths[item] > worths[pick] {
				pick = item
			}
		}
		r.picks[group], r.tops[group] = pick, worths[pick]
		most, size = most+worths[pick], size+math.Abs(worths[pick])
	}
	const roundingOfSum = 0x1p-42
	most += size * roundingOfSum
	s.meter.Spend(len(b.parts) + b.size()/2)
	if most < least {
		return most
	}
	for group, p := range b.parts {
		worths, enough, count := f.worths[group], r.tops[group]-(most-least), 0
		for _, item := range p.items {
			if worths[item] >= enough {
				count++
			}
		}
		if count == len(p.items) {
			continue
		}
		kept := make([]int32, 0, count)
		for _, item := range p.items {
			if worths[item] >= enough {
				kept = append(kept, item)
			}
		}
		b.parts[group] = s.groups[group].part(kept)
	}
	return most
}

func (s *search) meetConstraints(b *box) bool {
	for i, c := range s.constraints {
		f := &s.tree.constraints[i]
		f.isKnown = false
		if s.tape.Range(c.place).Lo >= 0 {
			continue
		}
		s.appraise(f, b, s.tape.RelaxConstraint(c.place, s.tree.slopes))
		if f.isKnown && s.keep(b, f, 0) < 0 {
			return false
		}
	}
	return true
}

func (s *search) meetNeed(b *box) bool {
	goal := &s.tree.objective
	constant, scale := s.tape.RelaxGoal(s.goal(), s.tree.slopes)
	s.appraise(goal, b, constant)
	if !goal.isKnown {
		goal.constant = 0
		s.keep(b, goal, math.Inf(-1))
		return true
	}
	need := scale.Measure(s.ranking.need)
	if s.stairs != nil {
		need = s.priceCost(b, goal, scale)
	}
	// Each price is set in turn, with the others as they were last.
	var active []int
	for i := range s.constraints {
		if s.tree.constraints[i].isKnown {
			active = append(active, i)
			goal.add(b, s.constraints[i].price, &s.tree.constraints[i])
		}
	}
	for range min(len(active), 2) {
		for _, i := range active {
			c, f := &s.constraints[i], &s.tree.constraints[i]
			goal.add(b, -c.price, f)
			c.price = s.bestPrice(b, goal, f)
			goal.add(b, c.price, f)
		}
	}
	most := s.keep(b, goal, need)
	if s.stairs == nil {
		b.bound = min(b.bound, scale.Number(most))
	}
	return most >= need
}

// add adds a multiple of another function, and enough to make up for the rounding.
func (f *linear) add(b *box, times float64, other *linear) {
	if times == 0 {
		return
	}
	size := math.Abs(other.constant)
	for group, p := range b.parts {
		worths, others, largest := f.worths[group], other.worths[group], 0.0
		for _, item := range p.items {
			worths[item] += times * others[item]
			if x := math.Abs(others[item]); x > largest {
				largest = x
			}
		}
		size += largest
	}
	f.constant += times*other.constant + math.Abs(times)*size*0x1p-48
}

// line is the value of one build's goal, and of a constraint there, so that it is worth goal + price × spare.
type line struct{ goal, spare float64 }

// bestPrice minimises the greatest value of goal + price × constraint, which is convex in the price.
// It keeps a line that falls and one that rises, and tries the price at which they meet.
func (s *search) bestPrice(b *box, goal, constraint *linear) float64 {
	const mostTries = 8
	bestAt := func(ofGoal, ofConstraint float64) line {
		best := line{0, constraint.constant}
		for group, p := range b.parts {
			goals, spares := goal.worths[group], constraint.worths[group]
			pick, top := p.items[0], math.Inf(-1)
			for _, item := range p.items {
				if worth := ofGoal*goals[item] + ofConstraint*spares[item]; worth > top {
					pick, top = item, worth
				}
			}
			best = line{best.goal + goals[pick], best.spare + spares[pick]}
		}
		s.meter.Spend(len(b.parts) + b.size()/4)
		return best
	}
	falling := bestAt(1, 0)
	if falling.spare >= 0 {
		return 0
	}
	rising, price := bestAt(0, 1), 0.0
	for i := 0; i < mostTries && rising.spare >= 0; i++ {
		price = max((falling.goal-rising.goal)/(rising.spare-falling.spare), 0)
		next := bestAt(1, price)
		if next == falling || next == rising {
			break
		}
		if next.spare < 0 {
			falling = next
		} else {
			rising = next
		}
	}
	return price
}

// blameConstraints adds to the blame for the constraints that bind the build that has just been tried.
func (s *search) blameConstraints(b *box) {
	r := &s.tree.bounder
	gap := 0.0
	for _, blame := range r.blame {
		gap += blame
	}
	if gap == 0 {
		gap = 1
	}
	isAccused := false
	for i, c := range s.constraints {
		if s.tape.Range(c.place).Lo < 0 {
			s.tape.Accuse(c.place, gap)
			isAccused = true
		} else if r.constraints[i].isKnown && c.price > 0 {
			s.tape.Accuse(c.place, gap/8)
			isAccused = true
		}
	}
	if !isAccused {
		return
	}
	r.ranges = b.totals(r.ranges)
	s.mayHoldBuild(r.ranges)
	s.tape.Blame(r.slopes)
	for total, blame := range r.slopes {
		r.blame[total] += blame
	}
}
