package process

// What a use asks of the chain, and when an earlier answer serves for it.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/markov"
)

// question is what one use needs of one field.
type question struct {
	field int
	markov.Ask
	isCounted bool // or else the end's node holds it
	isJoint   bool // stand-ins will serve for its values
	isListed  bool // all its values are wanted, in a game whose plans are only nearly best
}

func (c *Chain) field(i int) *variable {
	if states := c.source.Process.States; i < len(states) {
		return c.variable(states[i])
	}
	return c.counters[markov.Clock]
}

func (c *Chain) questions(u *Use, depth int64) (questions []question) {
	isJoint := c.isJoint(u)
	for i, read := range u.demands {
		if !read.IsRead() {
			continue
		}
		v, q := c.field(i), question{field: i}
		q.isCounted = c.isCounted(v)
		q.isListed = c.isApproximate() && read.Needs&ir.ReadsAll != 0
		switch {
		case !q.isCounted:
		case isJoint:
			q.Ask, q.isJoint = markov.Ask{Counter: v.counter, Moments: momentsOf(read.Needs)}, true
		default:
			q.Ask = c.ask(v, read, u.tests[i], depth)
		}
		questions = append(questions, q)
	}
	if c.isApproximate() && len(questions) > 1 {
		askForSpreads(questions)
	}
	return questions
}

// askForSpreads adds the variance to each mean. Without it, a sum of totals times an undecided condition may have no bounds.
func askForSpreads(questions []question) {
	for i, q := range questions {
		if q.Moments == 1 && !q.isJoint {
			questions[i].Moments = 2
		}
	}
}

// isCounted reports whether a field's final value must be taken from its counter.
// One that never saturated is in the nodes as it is, if they still have it at the end.
func (c *Chain) isCounted(v *variable) bool {
	isSaturated := v.saturation >= 0 && c.saturations[v.saturation].passed
	return v.isCounted && (!v.isKept || isSaturated || !slices.Contains(c.end.key, v))
}

// isJoint reports whether a use needs the moments of its totals together, and nothing else of them.
func (c *Chain) isJoint(u *Use) bool {
	isJoint := c.hasFeeds
	for i, read := range u.demands {
		if v := c.field(i); read.IsRead() && c.isCounted(v) {
			if read.ListsValues() || c.tallies[v.counter].vague {
				return false
			}
			isJoint = isJoint || read.Needs&ir.ReadsProducts != 0
		}
	}
	return isJoint
}

func momentsOf(needs ir.Reads) int {
	switch {
	case needs&ir.ReadsVariance != 0:
		return 2
	case needs&ir.ReadsMean != 0:
		return 1
	}
	return 0
}

func (c *Chain) ask(v *variable, demand ir.Demand, tests *analysis.Tests, depth int64) markov.Ask {
	needs, partition := demand.Needs, tests.Partition()
	isSettled := partition.High.IsConstant() && (partition.Low.IsConstant() || !c.tallies[v.counter].negative)
	if !isSettled || slices.ContainsFunc(partition.Cuts, func(cut num.Num) bool { return !cut.IsExact() }) {
		needs |= demand.IfOpen | ir.ReadsValues
	} else if c.tallies[v.counter].vague {
		needs |= demand.IfOpen
	}
	ask := markov.Ask{Counter: v.counter, Whole: needs&ir.ReadsAll != 0, Moments: momentsOf(needs)}
	isOpen := needs&(ir.ReadsValues|ir.ReadsProducts) != 0
	if isOpen || demand.Tests != nil {
		ask.Steps = depth
	}
	if !isOpen {
		slices.SortFunc(partition.Cuts, num.Num.Cmp)
		ask.Past = slices.CompactFunc(partition.Cuts, isEqual)
	}
	ask.Lumped = ask.Past != nil && !partition.Dense && ask.Moments == 0 && !c.tallies[v.counter].vague
	// Values can be listed only below the gains that are not exact.
	if t := &c.tallies[v.counter]; t.vague && t.negative {
		ask = markov.Ask{Counter: v.counter, Moments: ask.Moments}
	} else if t.vague {
		ask.Within, ask.Whole = &t.leastSure, false
	}
	return ask
}

func isEqual(a, b num.Num) bool { return a.Cmp(b) == 0 }

// isOpen reports whether a counter is listed as deep as it is asked to be, with no threshold to stop at.
func (q question) isOpen() bool { return q.Steps > 0 && len(q.Past) == 0 }

// isLike reports whether two questions differ at most in their thresholds.
func (q question) isLike(other question) bool {
	return q.field == other.field && q.isJoint == other.isJoint && q.isListed == other.isListed && q.Steps == other.Steps &&
		q.Whole == other.Whole && q.Within == other.Within && q.Moments == other.Moments && (len(q.Past) == 0) == (len(other.Past) == 0)
}

// answers reports whether the answer to q serves for the other question too.
func (q question) answers(other question) bool {
	return q.isLike(other) && (other.Lumped || !q.Lumped) && !slices.ContainsFunc(other.Past, func(x num.Num) bool {
		if q.Lumped {
			return !slices.ContainsFunc(q.Past, func(y num.Num) bool { return isEqual(x, y) })
		}
		return x.Cmp(slices.MinFunc(q.Past, num.Num.Cmp)) < 0 || x.Cmp(slices.MaxFunc(q.Past, num.Num.Cmp)) > 0
	})
}

// goFurther widens thresholds that have moved, since a table is likely to move them again.
func goFurther(questions []question) {
	for i, q := range questions {
		questions[i].Lumped = false
		for _, x := range q.Past {
			margin := x.Abs().Mul(num.Frac(1, 2))
			questions[i].Past = append(questions[i].Past, x.Sub(margin), x.Add(margin))
		}
	}
}
