package process

// The figures of a game whose plans are only proved to be close to the best.
//
// They come from the chain of what is sure of best play, in which a little chance goes to an unsure end.
// A run that gets there goes on in some way that is not known. If it is proved to end, its record has the range
// of each field, and its totals have bounds on their moments. Otherwise the whole record is undecided.

import (
	"math"
	"slices"
	"time"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/prob/dist"
	"github.com/savant/savant/internal/prob/markov"
)

const (
	unsureLabel = math.MaxInt32
	// A game that leaves more chance than this unsure has no figures but its value. A list of
	// chances shows each as if none of that were its own, so it needs less than its last digit.
	mostUnsure, mostUnsureInList = 0.01, 1e-7
)

// The work on a figure that comes beside an answer, and can be left out.
var sideWork = budget.StepsIn(time.Second)

// provedGraph returns the graph that figures come from.
func (c *Chain) provedGraph() *markov.Graph {
	if !c.isApproximate() {
		return c.graph
	}
	if c.sure == nil {
		c.sure = c.solution.SurePlay()
	}
	return c.sure.Graph
}

func (c *Chain) isUnsure(node markov.Node) bool { return c.sure != nil && node == c.sure.Unsure }

// needSurePlay refuses a game in which too much hangs on choices that the bounds leave open.
func (c *Chain) needSurePlay(questions []question, outcomes []markov.Outcome) {
	most := mostUnsure
	if slices.ContainsFunc(questions, func(q question) bool { return q.isListed }) {
		most = mostUnsureInList
	}
	if c.sure != nil && chanceOfEnd(outcomes, unsureLabel).Float64() > most {
		panic(diag.Errorf(c.source.Span, "this depends on how `%s` is played, and several plans are equally good, or too close to call", c.name()).
			WithNote(c.goals[0].expr.Span, "the mean of this is the same under all of them").
			WithHint("ask only for the `prob` or the `mean` of the objective, or add a limit to `until`, as in `or turns >= 10`").
			WithRemedy(diag.Try(diag.Sample)))
	}
}

// unsureRecord returns what is known of how the runs end that come to the unsure end.
func (c *Chain) unsureRecord(questions []question, outcome markov.Outcome) value.Value {
	reason := "the best plans for `" + c.name() + "` are known only within bounds"
	if math.IsInf(c.sure.MostSteps, 1) {
		return value.Unknown(reason + ", and may never end")
	}
	shape, counted := c.source.Type.Shape, outcome.Counters
	fields := make([]value.Value, len(shape.Names))
	for _, q := range questions {
		switch {
		case !q.isCounted:
			fields[q.field] = c.anyAtEnd(c.field(q.field), reason)
		case q.isJoint, q.Whole, c.nests, c.tallies[q.Counter].vague:
			return value.Unknown(reason)
		default:
			fields[q.field], counted = value.Number(c.withGainsToCome(q.Counter, counted[0]).Because(reason)), counted[1:]
		}
	}
	return value.Record(shape, fields)
}

// anyAtEnd returns a value that stands for all those which a field has at the ends.
func (c *Chain) anyAtEnd(v *variable, reason string) value.Value {
	var all num.Num
	kinds := map[value.Kind]bool{}
	for range c.loadEnds {
		x, _ := v.slot.Num()
		if len(kinds) == 0 {
			all = x
		}
		all, kinds[v.slot.Kind()] = all.Hull(x), true
	}
	switch {
	case len(kinds) == 1 && kinds[value.KindBool]:
		return value.Maybe(reason)
	case len(kinds) == 1 && kinds[value.KindNumber]:
		return value.Number(num.FromTail(all.Tail()).Because(reason))
	}
	return value.Unknown(reason)
}

// withGainsToCome returns what a counter may be at the end, given what it is so far.
// If the steps to come have a mean of at most n from anywhere, the mean of their square is at most 2n².
func (c *Chain) withGainsToCome(counter int, soFar num.Num) num.Num {
	var fall, rise num.Num
	for _, gain := range c.gainsOf(counter) {
		fall, rise = fall.Min(gain), rise.Max(gain)
	}
	steps, tail := num.Int(int64(c.sure.MostSteps)+1), soFar.Tail()
	most := rise.Max(fall.Neg()).Mul(steps)
	tail.HasLo, tail.HasHi = tail.HasLo && fall.IsZero(), tail.HasHi && rise.IsZero()
	tail.Mean = tail.Mean.Add(num.Between(fall.Mul(steps), rise.Mul(steps)))
	tail.Spread = tail.Spread.Add(most.Mul(num.Int(2)))
	tail.Variance, tail.HasVariance = num.Between(num.Num{}, tail.Spread.Mul(tail.Spread)), tail.HasSpread
	return num.FromTail(tail)
}

// sureMeanTurns returns a number with no ends if it finds no bounds within a little work.
func (c *Chain) sureMeanTurns() num.Num {
	mean := num.FromFloat(math.NaN())
	_ = c.meter.Try(budget.Limits{Work: sideWork}, func() {
		outcomes := c.provedGraph().Solve(c.meter, markov.Query{
			Asks:  []markov.Ask{{Counter: markov.Clock, Moments: 1}},
			Label: c.sureLabel,
		})
		if math.IsInf(c.sure.MostSteps, 1) {
			return
		}
		mixer := dist.NewMixer(c.meter)
		for _, outcome := range outcomes {
			turns := outcome.Counters[0]
			if outcome.End == unsureLabel {
				turns = c.withGainsToCome(markov.Clock, turns)
			}
			mixer.AddValue(outcome.Weight, value.Number(turns))
		}
		if found, isBounded := mixer.Dist().Mean(); isBounded {
			mean = found
		}
	})
	return mean
}

// sureLabel tells only the unsure end from the others.
func (c *Chain) sureLabel(end markov.Node) int32 {
	if c.isUnsure(end) {
		return unsureLabel
	}
	return 0
}

// surelyNeverEnds bounds the chance that best play never ends. It is 0 if none is proved within a little work.
func (c *Chain) surelyNeverEnds() (chance num.Num) {
	_ = c.meter.Try(budget.Limits{Work: sideWork}, func() {
		outcomes := c.provedGraph().Solve(c.meter, markov.Query{Label: c.sureLabel})
		if least := chanceOfEnd(outcomes, markov.Never); !least.IsZero() {
			chance = num.Between(least, least.Add(chanceOfEnd(outcomes, unsureLabel)))
		}
	})
	return chance
}
