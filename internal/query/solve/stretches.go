package solve

// An axis is cut into stretches by trying every value. A long one is first
// halved: a whole half is settled at once if the results, computed with the
// input as an interval, come out exact and no case in it can fail.

import (
	"context"
	"sort"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/prob/dist"
)

const (
	// An axis up to this long is simply tried in full.
	longestUnhalved = 1 << 10
	// Intervals are given up after this many of them settle nothing, beyond what the others have saved.
	firstCredit = 400
	// One that takes all the work that it may counts as so many.
	failuresAtLimit = 40
	// So many single values are probed before they are tried, as bounds may settle one whose exact result is out of reach.
	firstSingles  = 256
	mostStretches = 1_000_000
)

// intervalLimits stop a model that is slow on an interval from costing more than trying its values would.
var intervalLimits = budget.Limits{Time: -1, Work: 20_000_000, Outcomes: 100_000, States: 10_000, Depth: 64}

type cutter struct {
	*search
	stretches []Stretch
	prober    *eval.Prober
	credit    int
	singles   int // that may still be probed
	CloseCalls
}

func (s *search) newCutter() cutter {
	c, axis := cutter{search: s}, s.axes[0]
	if axis.Len() > longestUnhalved && axis.IsEven() && !s.Options.Float && s.Options.Samples == 0 {
		c.prober, c.credit = eval.NewProber(s.program, intervalLimits), firstCredit
	}
	if !s.mayLookCloser { // a probe solves a process in fractions, which is slower than trying it
		c.singles = firstSingles
	}
	return c
}

func (s *search) stretches(ctx context.Context) ([]Stretch, CloseCalls, error) {
	c, axis := s.newCutter(), s.axes[0]
	var err error
	if s.Monotone {
		err = c.bisect(ctx)
	} else {
		err = c.halve(ctx, 0, axis.Len(), len(c.questions), c.add, c.tryEach)
	}
	return c.stretches, c.CloseCalls, err
}

func (c *cutter) results(ctx context.Context, m *eval.Machine) ([]eval.Result, error) {
	results := make([]eval.Result, len(c.questions))
	for i := range results {
		var err error
		if results[i], err = m.Eval(ctx, i); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// add records the results of the positions from first to last. No stretch spans a gap in the axis, or joins choices, which have no order.
func (c *cutter) add(ctx context.Context, first, last int, results []eval.Result) error {
	from, to := c.axes[0].At(first), c.axes[0].At(last)
	if c.axes[0].Continues(first) {
		before := &c.stretches[len(c.stretches)-1]
		isSame, err := c.goesOn(ctx, before, from, results)
		if isSame || err != nil {
			before.To = to
			return err
		}
	}
	if len(c.stretches) == mostStretches {
		return mistake("the result changes more than %d times", mostStretches).WithHint("round it, or narrow the range of the input")
	}
	c.stretches = append(c.stretches, Stretch{From: from, To: to, Results: results})
	return nil
}

// goesOn reports whether the results at a value are those of the stretch before it.
func (c *cutter) goesOn(ctx context.Context, before *Stretch, at value.Value, results []eval.Result) (bool, error) {
	hasCloseCall := false
	for i := range results {
		isClose, err := c.tellApart(ctx, i, &before.Results[i], &results[i], []value.Value{before.From}, []value.Value{at})
		if err != nil || !isClose && !sameResult(before.Results[i], results[i]) {
			return false, err
		}
		if isWorthNoting(before.Results[i], results[i]) && (isVague(before.Results[i]) || isVague(results[i])) {
			return false, nil // it has a line of its own, which shows its bounds
		}
		hasCloseCall = hasCloseCall || isWorthNoting(before.Results[i], results[i])
	}
	before.TooClose = before.TooClose || hasCloseCall
	c.TooClose = c.TooClose || hasCloseCall
	return true, nil
}

func (c *cutter) tryEach(ctx context.Context, first, end int) error {
	return inWaves(ctx, c.search, first, end,
		func(ctx context.Context, m *eval.Machine, _ int) ([]eval.Result, error) { return c.results(ctx, m) },
		func(index int, results []eval.Result) error { return c.add(ctx, index, index, results) })
}

// halve goes through the positions from first up to end, in order. It hands those over which it has proved so many results to settled, and the rest to open.
func (c *cutter) halve(ctx context.Context, first, end, count int,
	settled func(ctx context.Context, first, last int, results []eval.Result) error, open func(ctx context.Context, first, end int) error,
) error {
	if c.credit <= 0 || end-first <= 2 && c.singles <= 0 {
		return open(ctx, first, end)
	}
	if end-first == 1 {
		c.singles--
	}
	if results, isProved := c.probe(ctx, first, end-1, count, value.Value.IsExact); isProved {
		const valuesPerProbe = 64
		c.credit += (end - first) / valuesPerProbe
		return settled(ctx, first, end-1, results)
	}
	if end-first == 1 {
		return open(ctx, first, end)
	}
	middle := first + (end-first)/2
	if err := c.halve(ctx, first, middle, count, settled, open); err != nil {
		return err
	}
	return c.halve(ctx, middle, end, count, settled, open)
}

// provedConditions returns a look-up of the condition in the cases where intervals prove it. It finds none if there are several unknowns.
func (s *search) provedConditions(ctx context.Context) func(index int) (eval.Result, bool) {
	type span struct {
		first, last int
		condition   eval.Result
	}
	var spans []span
	if len(s.axes) == 1 && s.method != everyCase {
		keep := func(_ context.Context, first, last int, results []eval.Result) error {
			spans = append(spans, span{first, last, results[0]})
			return nil
		}
		c := s.newCutter()
		_ = c.halve(ctx, 0, s.axes[0].Len(), 1, keep, func(context.Context, int, int) error { return nil }) // neither can fail
	}
	return func(index int) (eval.Result, bool) {
		i := sort.Search(len(spans), func(i int) bool { return spans[i].last >= index })
		if i == len(spans) || spans[i].first > index {
			return eval.Result{}, false
		}
		return spans[i].condition, true
	}
}

// probe computes so many of the results for all the positions from first to last at once. A failure costs credit by its work.
func (c *cutter) probe(ctx context.Context, first, last, count int, settles func(value.Value) bool) (results []eval.Result, settled bool) {
	a, _ := c.axes[0].At(first).Num()
	next, _ := c.axes[0].At(min(first+1, last)).Num()
	b, _ := c.axes[0].At(last).Num()
	span := num.InSteps(a, b, next.Sub(a))
	for query := range count {
		result, isProved, work := c.prober.Probe(ctx, query, span)
		if !isProved || !settles(result.Value) {
			c.credit -= 1 + int(work*failuresAtLimit/intervalLimits.Work)
			return nil, false
		}
		results = append(results, result)
	}
	return results, true
}

// bisect takes the user's word that results which agree at two positions agree between them.
func (c *cutter) bisect(ctx context.Context) error {
	at := func(index int) ([]eval.Result, error) {
		c.tried++
		if c.tried > c.MaxCases {
			return nil, c.tooMany()
		}
		w := c.workers[0]
		w.Set(0, c.axes[0].At(index))
		results, err := c.results(ctx, w.Machine)
		if err != nil {
			return nil, c.locate(err, index)
		}
		return results, nil
	}
	// between records the positions after first, up to last.
	var between func(first, last int, atFirst, atLast []eval.Result) error
	between = func(first, last int, atFirst, atLast []eval.Result) error {
		isLevel, err := c.isLevel(ctx, first, last, atFirst, atLast)
		if err != nil {
			return err
		}
		if isLevel {
			return c.add(ctx, first+1, last, atLast)
		}
		middle := first + (last-first)/2
		atMiddle, err := at(middle)
		if err == nil {
			err = between(first, middle, atFirst, atMiddle)
		}
		if err != nil {
			return err
		}
		return between(middle, last, atMiddle, atLast)
	}
	last := c.axes[0].Len() - 1
	atFirst, err := at(0)
	if err == nil {
		err = c.add(ctx, 0, 0, atFirst)
	}
	if err != nil || last == 0 {
		return err
	}
	atLast, err := at(last)
	if err != nil {
		return err
	}
	return between(0, last, atFirst, atLast)
}

// isLevel reports whether monotone results are the same at all the positions after first, up to last.
// The same bounds at both ends may still hold different numbers.
func (c *cutter) isLevel(ctx context.Context, first, last int, atFirst, atLast []eval.Result) (bool, error) {
	axis := c.axes[0]
	if last-first == 1 {
		return true, nil
	}
	if !axis.IsEven() {
		return false, nil
	}
	for i := range atFirst {
		_, err := c.tellApart(ctx, i, &atFirst[i], &atLast[i], []value.Value{axis.At(first)}, []value.Value{axis.At(last)})
		if err != nil || !sameResult(atFirst[i], atLast[i]) {
			return false, err
		}
	}
	return true, nil
}

func sameResult(a, b eval.Result) bool {
	if a.Dist == nil || a.Dist == b.Dist {
		return value.Alike(a.Value, b.Value)
	}
	return sameDistribution(a.Dist, b.Dist)
}

func sameDistribution(a, b *dist.Dist) bool {
	if a.Len() != b.Len() {
		return false
	}
	for i := range a.Len() {
		if !value.Alike(a.Value(i), b.Value(i)) || a.Weight(i).Mul(b.Total()).Cmp(b.Weight(i).Mul(a.Total())) != 0 {
			return false
		}
	}
	return true
}
