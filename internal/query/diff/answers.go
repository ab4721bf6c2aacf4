package diff

import (
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/sweep"
)

// statusOf returns "" for answers that are exactly equal.
func statusOf(answers [2]*sweep.Outcome) Status {
	before, after := answers[Old], answers[New]
	switch {
	case before != nil && before.Err != nil, after != nil && after.Err != nil:
		return Failed
	case before == nil && after == nil:
		return ""
	case before == nil:
		return Added
	case after == nil:
		return Removed
	}
	var possible num.Order
	if before.Dist == nil && after.Dist == nil {
		possible = compareValues(before.Answer, after.Answer)
	} else {
		possible = compareChances(before.Answer, after.Answer)
	}
	switch {
	case possible == num.Equal:
		return ""
	case possible&num.Equal == 0:
		return Changed
	}
	return Undecided
}

const mayDiffer = num.Equal | value.Unequal

// compareValues returns every order that two answers may be in. A row is told by its key, as its fields are compared with its table.
func compareValues(before, after report.Answer) num.Order {
	a, b := before.Value.Key(), after.Value.Key()
	accuracy := max(before.Accuracy, after.Accuracy)
	x, xIsNumber := a.Num()
	y, yIsNumber := b.Num()
	switch {
	case accuracy == num.Exact && value.Alike(a, b):
		return num.Equal
	case xIsNumber && yIsNumber && a.Kind() == value.KindNumber:
		return bounds(x, before.Accuracy).Compare(bounds(y, after.Accuracy))
	case accuracy > num.Bounded:
		return mayDiffer
	}
	return value.Compare(a, b)
}

// bounds widens a figure that looks exact, but was found in floats or by sampling.
func bounds(x num.Num, accuracy num.Accuracy) num.Num {
	switch {
	case !x.IsExact() || accuracy <= num.Bounded:
		return x
	case accuracy == num.Sampled:
		return num.FromTail(num.Tail{})
	}
	const trustedDigits = 9
	slack := x.Abs().Max(num.PowerOfTen(-trustedDigits)).Mul(num.PowerOfTen(-trustedDigits))
	return num.Between(x.Sub(slack), x.Add(slack))
}

// compareChances compares two distributions outcome by outcome. The chance that one has not placed may belong to any outcome.
func compareChances(before, after report.Answer) num.Order {
	if max(before.Accuracy, after.Accuracy) == num.Sampled {
		return mayDiffer
	}
	outcomes := value.NewTable(1)
	var chances [][2]num.Num
	var unplaced [2]num.Num
	add := func(side int, v value.Value, chance num.Num) {
		if !v.IsExact() {
			unplaced[side] = unplaced[side].Add(chance)
			return
		}
		i, isNew := outcomes.Add([]value.Value{v.Key()})
		if isNew {
			chances = append(chances, [2]num.Num{})
		}
		chances[i][side] = chances[i][side].Add(chance)
	}
	for side, answer := range []report.Answer{before, after} {
		if answer.Dist == nil {
			add(side, answer.Value, num.Int(1))
			continue
		}
		for i := range answer.Dist.Len() {
			add(side, answer.Dist.Value(i), answer.Dist.Probability(i))
		}
	}
	possible := num.Equal
	if !unplaced[Old].IsZero() || !unplaced[New].IsZero() {
		possible = mayDiffer
	}
	for _, pair := range chances {
		was := bounds(pair[Old], before.Accuracy).Hull(pair[Old].Add(unplaced[Old]))
		is := bounds(pair[New], after.Accuracy).Hull(pair[New].Add(unplaced[New]))
		order := was.Compare(is)
		if order&num.Equal == 0 {
			return value.Unequal
		}
		possible |= order
	}
	if x, y, ok := figures(before, after); ok && possible != num.Equal && x.Compare(y)&num.Equal == 0 {
		return value.Unequal
	}
	return possible
}

// figures returns the numbers that two answers are measured by: their values, or their means if they are random.
func figures(before, after report.Answer) (x, y num.Num, ok bool) {
	figure := func(a report.Answer) (num.Num, bool) {
		if a.Dist != nil {
			mean, ok := a.Mean()
			return bounds(mean, min(a.Accuracy, num.Float)), ok
		}
		x, _ := a.Value.Num()
		return x, a.Value.Kind() == value.KindNumber
	}
	x, hasX := figure(before)
	y, hasY := figure(after)
	return x, y, hasX && hasY
}

// Difference returns by how much a result, or the mean of a random one, has risen, if both versions give a number.
func (c Change) Difference() (rise num.Num, ok bool) {
	before, after, ok := c.figures()
	return after.Sub(before), ok
}

func (c Change) figures() (before, after num.Num, ok bool) {
	if c.Status != Changed {
		return before, after, false
	}
	return figures(c.Answers[Old].Answer, c.Answers[New].Answer)
}

// Rise is the Difference as an answer, or nil if there is none.
func (c Change) Rise() *report.Answer {
	difference, ok := c.Difference()
	if !ok {
		return nil
	}
	var rise report.Answer
	rise.Value = value.Number(difference)
	rise.Accuracy = max(c.Answers[Old].Accuracy, c.Answers[New].Accuracy)
	if difference.IsExact() && rise.Accuracy == num.Bounded {
		rise.Accuracy = num.Exact // as the mean of a roll with no end may be
	}
	return &rise
}
