package process

// Objectives that are known only within bounds.
//
// A plan is found in exact numbers, so each interval is replaced by its middle. That is done only if it is so
// narrow that no printed digit can tell. Otherwise the chain is in doubt, and the evaluator follows the rolls
// with no end further. Options that differ by no more than the rounding could cause count as tied.

import (
	"cmp"
	"math"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/prob/dist"
	"github.com/savant/savant/internal/prob/markov"
)

const (
	leastNoted = 1e-100 // of a width or a chance, so that a product of them is not 0 in floats
	// Errors add up over the steps of a run. A tie allows for runSteps of them, or for up to mostSteps if no printed digit can tell.
	runSteps, mostSteps = 100, 1e12
	closeEnough         = 1e-15 // the greatest share of a number that its width may be
	printedShare        = 1e-11 // and the least that shows in its printed digits
)

// blur is how loosely some numbers are known: the greatest width, and the greatest in proportion to a number's size.
type blur struct{ width, share float64 }

// blurOf measures a number beside both its own size and the spread of those that it is compared with.
func blurOf(x num.Num, spread float64) blur {
	width, isBounded := x.Width()
	if !isBounded {
		return blur{math.Inf(1), math.Inf(1)}
	}
	if width.IsZero() {
		return blur{}
	}
	size := num.Int(1)
	if x.Compare(num.Num{})&num.Equal == 0 {
		size = x.Guess().Abs()
	}
	if most := max(1, spread); size.Float64() > most {
		size = num.FromFloat(most)
	}
	share, _ := width.Div(size)
	return blur{max(width.Float64(), leastNoted), share.Float64()}
}

func (b blur) or(other blur) blur { return blur{max(b.width, other.width), max(b.share, other.share)} }

// blurs keeps apart the blur of the numbers that only a rare outcome leads to: the tail of a roll, or the sliver that an irrational chance leaves.
type blurs struct{ usual, rare blur }

// add notes the blur of a number that comes from some values.
func (b *blurs) add(more blur, from ...value.Value) {
	switch {
	case slices.ContainsFunc(from, value.Value.HoldsTail):
		b.rare = b.rare.or(more)
	case slices.ContainsFunc(from, isSliver) && !math.IsInf(more.share, 1):
		// A sliver spans the roll's other outcomes, so it is no wider than the numbers that it is compared with.
		b.rare = b.rare.or(blur{more.width, min(1, more.share)})
	default:
		b.usual = b.usual.or(more)
	}
}

func isSliver(v value.Value) bool { return v.Reason() == value.BoundedChance }

// isUndecided reports whether an outcome of a roll is left open, as a condition is by an irrational chance, or a number that such a condition picks.
func isUndecided(v value.Value) bool {
	if x, isNumber := v.Num(); isNumber && isSliver(v) {
		return blurOf(x, math.Inf(1)).share > closeEnough
	}
	return v.Kind() == value.KindMaybe || v.Kind() == value.KindUnknown
}

func hasUndecided(d *dist.Dist) bool {
	for i := range d.Len() {
		if isUndecided(d.Value(i)) {
			return true
		}
	}
	return false
}

// weighed returns one blur for both, in which that of the rare outcomes counts as little as a long run is likely to meet one.
func (c *Chain) weighed(b blurs) blur {
	const rolls = 1e6
	chance := 1.0
	if c.rareChance > 0 {
		chance = min(1, rolls*c.rareChance)
	}
	return b.usual.or(blur{b.rare.width * chance, b.rare.share * chance})
}

// noteRare keeps the greatest chance that a roll has of a tail or a sliver.
func (c *Chain) noteRare(d *dist.Dist) {
	for i := range d.Len() {
		if v := d.Value(i); v.HoldsTail() || isSliver(v) {
			c.rareChance = max(c.rareChance, d.Probability(i).Float64(), leastNoted)
		}
	}
}

// noteDropped keeps the greatest chance that a roll has lost with its sliver, and the greatest share of a kept chance which that is.
func (c *Chain) noteDropped(kept *dist.Dist, lost num.Num) {
	if lost.IsZero() {
		return
	}
	for i := range kept.Len() {
		share, _ := lost.Div(kept.Probability(i))
		c.droppedShare = max(c.droppedShare, min(1, share.Float64()))
	}
	c.dropped = max(c.dropped, lost.Float64(), leastNoted)
}

// rounded returns the objective with some worths and rates, which it makes exact. spread is that of the worths.
func (c *Chain) rounded(worths map[markov.Node]num.Num, rates []num.Num, spread float64) markov.Objective {
	held := func(v *variable) value.Value { return *v.slot }
	var ofWorths blurs
	widths := map[markov.Node]num.Num{}
	for node, worth := range worths {
		if !worth.IsExact() {
			ofWorths.add(blurOf(worth, spread), seqs.Map(c.load(node).key, held)...)
			worths[node] = worth.Guess()
			widths[node], _ = worth.Width()
		}
	}
	objective := markov.Objective{Rates: seqs.Map(rates, num.Num.Guess)}
	if len(worths) > 0 {
		objective.Worth = func(end markov.Node) num.Num { return worths[end] }
	}
	all, size := c.weighed(ofWorths), spread
	for i, rate := range rates {
		ofRate, ofGains := blurOf(rate, math.Inf(1)), c.weighed(c.tallies[i].blurs)
		if rate.IsZero() || ofRate.width == 0 && ofGains.width == 0 && c.dropped == 0 {
			continue
		}
		gain, weight := c.greatestGain(i), math.Abs(rate.Float64())
		all = all.or(blur{ofRate.width*gain + weight*ofGains.width, max(ofRate.share, ofGains.share)})
		size += weight * gain
	}
	c.Vague = c.Vague || all.width != 0
	if !(all.share <= closeEnough) {
		c.doubt = cmp.Or(c.doubt, "the objective of `"+c.name()+"` is not known closely enough to compare the options")
		return objective
	}
	if all.width == 0 && c.dropped == 0 {
		return objective
	}
	c.Rounded = true
	steps := min(mostSteps, runSteps*closeEnough/all.share)
	drift := num.FromFloat(runSteps * c.droppedShare)
	objective.Rounding = &markov.Rounding{
		Worth:     func(end markov.Node) num.Num { return widths[end].Add(drift.Mul(worths[end].Abs())) },
		Payoffs:   c.errorsOfPayoffs(rates, drift),
		MostError: steps*all.width + runSteps*c.dropped*size,
	}
	return objective
}

// errorsOfPayoffs returns how far each reward's payoff may be off, if the chance of earning it may be off by some share.
func (c *Chain) errorsOfPayoffs(rates []num.Num, drift num.Num) []num.Num {
	errors := c.graph.Payoffs(markov.Objective{})
	for i, rate := range rates {
		if rate.IsZero() {
			continue
		}
		weight := rate.Guess().Abs()
		width, _ := rate.Width()
		ofRate := width.Add(drift.Mul(weight))
		halfWidths := c.gainsOf(len(c.counters) + i)
		for reward, gain := range c.gainsOf(i) {
			ofGain := halfWidths[reward].Mul(num.Int(2))
			errors[reward] = errors[reward].Add(ofRate.Mul(gain.Abs())).Add(weight.Mul(ofGain))
		}
	}
	return errors
}

// withSlack returns the mean of a rounded objective, as an interval if so much has cancelled that rounding would show in its digits.
func withSlack(mean, slack num.Num) num.Num {
	if !slack.IsAbove(num.FromFloat(printedShare).Mul(mean.Abs())) {
		return mean
	}
	return num.Between(mean.Sub(slack), mean.Add(slack))
}

// withSlackOfGame is withSlack for the value of a game. A value of just 0, as a symmetric game has, shows no digits that could be wrong.
func (c *Chain) withSlackOfGame(mean num.Num) num.Num {
	rounding := c.solution.Objective.Rounding
	if rounding == nil || !mean.IsExact() || mean.IsZero() || rounding.MostError < printedShare*math.Abs(mean.Float64()) {
		return mean
	}
	return withSlack(mean, c.graph.RoundingError(c.meter, rounding))
}

// gainsOf returns what a counter gains from each reward.
func (c *Chain) gainsOf(counter int) []num.Num {
	rates := make([]num.Num, counter+1)
	rates[counter] = num.Int(1)
	return c.graph.Payoffs(markov.Objective{Rates: rates})
}

func (c *Chain) greatestGain(counter int) (most float64) {
	for _, gain := range c.gainsOf(counter) {
		most = max(most, math.Abs(gain.Float64()))
	}
	return most
}
