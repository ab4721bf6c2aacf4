package dist

import (
	"errors"
	"math"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
)

// Explode returns the sum of rolls of d, which is rolled again while it shows a
// face that explodes, at most limit times more.
//
// A negative limit is none. Then the outcomes less than depth (or, for a die
// that explodes downwards, greater than -depth) are exact, and the longer runs
// are a tail with an exact mean.
func Explode(m *budget.Meter, d *Dist, explodes func(value.Value) bool, limit, depth int64) (*Dist, error) {
	if d.isFloat() {
		d = d.normalized()
	}
	again, stop := d.partition(m, explodes)
	switch {
	case again == nil || limit == 0:
		return Repeat(m, d, 1), nil
	case stop == nil && limit < 0:
		return nil, errors.New("every face of this die explodes, so it would be rolled for ever")
	case stop == nil:
		m.NeedBits(float64(limit))
		return Repeat(m, d, limit+1), nil
	case limit > 0:
		return runs(m, again, stop, float64(limit), func(_ int64, run *Dist) *Dist { return Add(m, run, d) }), nil
	}
	// A zero that explodes adds nothing, so the die might as well not have it.
	again, _ = again.partition(m, isNotZero)
	if again == nil {
		return Repeat(m, stop, 1), nil
	}
	step, last := again.Summary(m), stop.Summary(m)
	return runs(m, again, stop, roundsToPass(step, last, depth), func(rounds int64, _ *Dist) *Dist {
		return pointAt(num.FromTail(longRuns(step, last, again.total, stop.total, rounds)))
	}), nil
}

// ExplodedMoments returns the mean and the variance of Explode with no limit, if the die can stop. See longRuns.
func ExplodedMoments(m *budget.Meter, d *Dist, explodes func(value.Value) bool) (mean, variance num.Num, ok bool) {
	again, stop := d.partition(m, explodes)
	if stop == nil {
		return mean, variance, false
	}
	mean, _ = stop.Mean()
	variance, ok = stop.Variance()
	if again == nil {
		return mean, variance, ok
	}
	further := Bounds(again.total, stop.total)
	step, _ := again.Mean()
	stepVariance, bounded := again.Variance()
	variance = variance.Add(stepVariance.Mul(further)).Add(step.Square().Mul(further.Add(further.Square())))
	return mean.Add(step.Mul(further)), variance, ok && bounded
}

func isNotZero(v value.Value) bool {
	x, _ := v.Num()
	return x.Compare(num.Int(0)) != num.Equal
}

// runs mixes the runs of fewer than rounds explosions, each ended by a face
// that stops, with rest: what follows that many explosions, given their sum.
func runs(m *budget.Meter, again, stop *Dist, rounds float64, rest func(rounds int64, run *Dist) *Dist) *Dist {
	total := again.total.Add(stop.total)
	reach := FloatWeight(1, 0) // the weight of getting this far
	if total.IsFloat() {
		rounds = min(rounds, math.Ceil(math.Log(negligible)/math.Log1p(-share(stop.total, total))))
		m.NeedOutcomes(rounds)
	} else {
		needTable(m, rounds, rounds*total.log2())
		reach = total.Pow(int64(rounds))
	}
	mixer := BorrowMixer(m)
	run := Point(value.Int(0))
	for range int64(rounds) {
		each := reach.Quo(total)
		mixer.Add(each.Mul(stop.total), Add(m, run, stop))
		reach, run = each.Mul(again.total), Add(m, run, again)
	}
	mixer.Add(reach, rest(int64(rounds), run))
	return mixer.Finish()
}

// roundsToPass returns how many explosions surely take the sum past depth.
// Where none does, as when faces explode both ways, it still grows with depth.
func roundsToPass(step, last num.Tail, depth int64) float64 {
	zero, goal := num.Int(0), num.Int(depth)
	var distance, pace num.Num
	switch {
	case step.HasLo && last.HasLo && step.Lo.Cmp(zero) > 0:
		distance, pace = goal.Sub(last.Lo), step.Lo
	case step.HasHi && last.HasHi && step.Hi.Cmp(zero) < 0:
		distance, pace = goal.Add(last.Hi), step.Hi.Neg()
	default:
		distance, pace = goal, num.Int(4)
	}
	rounds, _ := distance.Div(pace) // pace is positive
	return max(rounds.Round(num.Ceil).Float64(), 1)
}

// longRuns describes the sum given at least rounds explosions. The number of
// further ones is geometric, with mean r = again/stop and variance r(1+r).
func longRuns(step, last num.Tail, again, stop Weight, rounds int64) num.Tail {
	zero, sure, further := num.Int(0), num.Int(rounds), Ratio(again, stop)
	t := num.Tail{
		Lo:      step.Lo.Mul(sure).Add(last.Lo),
		Hi:      step.Hi.Mul(sure).Add(last.Hi),
		Mean:    step.Mean.Mul(sure.Add(further)).Add(last.Mean),
		HasLo:   step.HasLo && last.HasLo && step.Lo.Cmp(zero) >= 0,
		HasHi:   step.HasHi && last.HasHi && step.Hi.Cmp(zero) <= 0,
		HasMean: step.HasMean && last.HasMean,
	}
	if t.HasMean && step.HasSpread && last.HasSpread {
		_, variance := floatEnds(last.Spread.Square().
			Add(step.Spread.Square().Mul(sure.Add(further))).
			Add(step.Mean.Square().Mul(further.Add(further.Square()))))
		t.Spread, t.HasSpread = spreadOf(variance)
	}
	return t
}
