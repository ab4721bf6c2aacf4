package process

// From a solved chain to the distribution of a process's outcome.
//
// Package markov gives the chance of each absorbing state, with the counters listed as far
// as the questions ask and a tail beyond. Solutions are kept, since a table asks much the same again.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
	"github.com/savant/savant/internal/prob/markov"
)

// solution is a distribution, kept for the next use with the same needs.
type solution struct {
	questions []question
	turns     int64 // a longer run counts as one that never ends
	dist      *dist.Dist
}

const (
	mostSolutionsKept = 8
	outcomesPerLayer  = 200
	// With longer weights, solving for each threshold of a table costs less than listing every value.
	mostBitsListed = 1 << 15
)

// Dist returns the final states as records, given the use's Turns. The fields that it does not read are 0.
// The values of a counter are exact as far as the use needs, or else for depth
// of its smallest steps. An aim that is not 0 says that there is no need to go further than it.
func (c *Chain) Dist(u *Use, turns, depth, aim int64) *dist.Dist {
	if c.doubt != "" && c.hasChoices() {
		return dist.Point(value.Unknown(c.doubt))
	}
	c.needPlans()
	if c.hasFeeds && slices.ContainsFunc(c.tallies, func(t tally) bool { return t.vague }) {
		return dist.Point(value.Unknown("a total that is not known exactly is added to another"))
	}
	questions := c.questions(u, depth)
	if u.share != nil && depth > shallow && questions[0].isCounted && !c.tallies[questions[0].Counter].vague {
		if d := c.aroundQuantile(questions[0], u.share); d != nil {
			return d
		}
	}
	d := c.solveOnce(questions, turns, depth, aim)
	if slices.ContainsFunc(u.demands, func(d ir.Demand) bool { return (d.Needs|d.IfOpen)&ir.ReadsMean != 0 }) {
		d, _ = c.withoutSliver(d, func(v value.Value) bool { return v.Kind() == value.KindUnknown })
	}
	return d
}

// An irrational chance is known so closely that it leaves less than this undecided.
const sliver = 1e-17

// withoutSliver drops the undecided outcomes that irrational chances leave, and returns their chance too. However
// unlikely, they would leave a mean with no bound. What remains is no longer exact.
func (c *Chain) withoutSliver(d *dist.Dist, isDropped func(value.Value) bool) (kept *dist.Dist, lost num.Num) {
	if !c.irrational {
		return d, lost
	}
	for i := range d.Len() {
		if isDropped(d.Value(i)) {
			lost = lost.Add(d.Probability(i))
		}
	}
	if lost.IsZero() || lost.Float64() > sliver {
		return d, num.Num{}
	}
	c.Rounded = true
	return dist.Filter(c.meter, d, func(v value.Value) bool { return !isDropped(v) }), lost
}

func (c *Chain) solveOnce(questions []question, turns, depth, aim int64) *dist.Dist {
	for i := range questions {
		if q := &questions[i]; aim > 0 && q.Within == nil && q.isOpen() {
			q.Within = new(num.Int(max(aim, depth)))
		}
	}
	for _, known := range c.solved {
		if (known.turns == Endless) != (turns == Endless) || !slices.EqualFunc(known.questions, questions, question.isLike) {
			continue
		}
		if known.turns >= turns && slices.EqualFunc(known.questions, questions, question.answers) {
			return known.dist
		}
		if known.dist.Total().Bits() > mostBitsListed {
			break
		}
		goFurther(questions)
		if known.turns < turns {
			turns = min(turns+turns/2, c.reach)
		}
		break
	}
	d := c.solve(questions, turns, false)
	c.solved = slices.Insert(c.solved[:min(len(c.solved), mostSolutionsKept)], 0, solution{questions, turns, d})
	return d
}

func (c *Chain) solve(questions []question, turns int64, isRough bool) *dist.Dist {
	defer c.blame()
	ends := &ends{Chain: c, questions: questions, records: value.NewTable(len(questions) + 1), labels: map[markov.Node]int32{}}
	query := markov.Query{Label: ends.label, Rough: isRough}
	if turns < c.turnLimit {
		// Its turns alone show that a run which is stopped is too late. Its other fields are not final.
		query.Deadline, ends.isCutOff = turns+1, len(questions) > 1
	} else if c.turnLimit != Endless {
		query.Deadline = c.turnLimit
	}
	open := 0
	for _, q := range questions {
		// Deepening several counters at once soon stops paying, and the evaluator then keeps its last answer.
		if q.isOpen() && q.Within == nil {
			open++
			if open > 1 {
				query.MostLayers = max(1, c.meter.Outcomes/outcomesPerLayer)
			}
		}
		if q.isCounted {
			query.Asks = append(query.Asks, q.Ask)
			query.Joint = q.isJoint
		}
		if q.isCounted && c.tallies[q.Counter].vague {
			query.Asks = append(query.Asks, markov.Ask{Counter: len(c.counters) + q.Counter, Moments: min(q.Moments, 1)})
		}
	}
	if query.Joint {
		query.Feeds = c.graphFeeds()
	}
	mixer := dist.NewMixer(c.meter)
	outcomes := c.provedGraph().Solve(c.meter, query)
	c.needSurePlay(questions, outcomes)
	for _, outcome := range outcomes {
		switch {
		case outcome.End == unsureLabel:
			mixer.AddValue(outcome.Weight, c.unsureRecord(questions, outcome))
		case outcome.Covariances != nil:
			mixer.Add(outcome.Weight, ends.standingIn(outcome))
		default:
			mixer.AddValue(outcome.Weight, ends.record(outcome))
		}
	}
	return mixer.Dist()
}
