package unknown

// Where a model rounds inside, the values that fit lie in small patches, and a descent can miss some or all of them.
// So its answer is completed by branch and bound. The model is run with the unknowns as intervals, which bounds each row
// over a whole box of values. A box is done with if it surely misses too many rows, or lies within the ranges found.
// Otherwise one point in it is tried, and it is split. The answer is complete only if no box is left.

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/query/fit/readings"
	"github.com/savant/savant/internal/query/fit/work"
)

const (
	// Each pass over the boxes may take this part of the search's work.
	passesInSearch = 16
	// A box is bounded on so many rows, besides those that it may miss.
	rowsBounded = 12
)

// boxLimits give up on a model that is slow on intervals.
var boxLimits = budget.Limits{Time: -1, Work: 1_000_000, Outcomes: 10_000, States: 1000, Depth: 64}

// prover completes what a descent has found.
type prover struct {
	*trial
	bounder *eval.Machine
	whole   box
	order   []int // of the rows, those that have objected lately first

	misses   int // of the best values so far
	simplest []value.Value
	islands  []island
	known    [][]side // the ranges of each unknown, with the leeway of their ends
}

// complete returns r with the values that it has missed, and says whether more may be left.
func (t *trial) complete(r *Result) *Result {
	t.reading = r.reading
	p := &prover{trial: t, bounder: eval.New(t.program, eval.Options{Limits: boxLimits, Spans: true}), misses: t.typos(len(t.cells)) + 1}
	if r.Fits {
		p.misses, p.simplest, p.islands = len(r.Typos), r.simplest, r.islands
	}
	for row := range t.cells {
		p.order = append(p.order, row)
	}
	reach := p.enclose()
	isComplete := p.missFewest()
	if p.simplest != nil {
		p.noteRanges()
		for _, values := range append(p.newRegion(nil).extremes(p.islands), p.simplest) {
			p.try(values, p.misses, false) // it may lie on a patch of its own
		}
		p.pass(p.surroundings(), p.misses, false)
		isComplete = p.pass(p.whole, p.misses, false) && isComplete
		r = t.newResult()
		r.Fits, r.Unknowns = true, t.ranges(p.islands)
		t.report(r, p.simplest)
		isComplete = isComplete && r.Fits
	}
	r.Complete, r.Reach = isComplete, reach
	return r
}

// enclose sets the box of all values. It returns how far that goes for an unknown with no range, or "" if there is none.
func (p *prover) enclose() (reach string) {
	far := num.PowerOfTen(9)
	for _, v := range p.simplest {
		for x, _ := v.Num(); x.Abs().Mul(num.Int(1000)).IsAbove(far); {
			far = far.Mul(num.Int(10))
		}
	}
	for _, c := range p.constants {
		if c.domain.Kind == ir.DomainRange {
			p.whole = append(p.whole, side{lo: c.domain.Lo, hi: c.onGrid(c.domain.Hi, num.Floor)})
			continue
		}
		p.whole = append(p.whole, side{lo: far.Neg(), hi: far})
		reach = readings.Decimal(far)
	}
	return reach
}

// missFewest looks for values that miss fewer rows than the best so far, and reports whether it has proved that no more do.
// It begins with those that miss none, as that is the quickest to settle.
func (p *prover) missFewest() bool {
	for allowed := 0; p.misses > 0; allowed = p.misses - 1 {
		before := p.misses
		isFinished := p.pass(p.whole, allowed, true)
		if p.misses == before && (!isFinished || allowed == before-1) {
			return isFinished
		}
	}
	return true
}

// surroundings returns a box around the ranges so far, where a missed patch is likeliest.
func (p *prover) surroundings() box {
	var around box
	for k, c := range p.constants {
		lo, hi := p.known[k][0].lo, p.known[k][len(p.known[k])-1].hi
		margin := hi.Sub(lo).Mul(num.Int(4))
		lo, hi = c.onGrid(lo.Sub(margin), num.Floor), c.onGrid(hi.Add(margin), num.Ceil)
		around = append(around, side{lo: lo.Max(p.whole[k].lo), hi: hi.Min(p.whole[k].hi)})
	}
	return around
}

// pass goes through the parts of a box, the largest first, for values that miss no more than so many rows.
// If it wants better ones, it stops at the first. It reports whether it has accounted for every box.
func (p *prover) pass(start box, allowed int, wantsBetter bool) bool {
	allowance := p.work.Limit
	if allowance == 0 {
		allowance = budget.StepsIn(work.DefaultTime)
	}
	end := p.work.Spent() + min(allowance/passesInSearch, mostWorkOnPass)
	isFinished := true
	for queue := []box{start}; len(queue) > 0; queue = queue[1:] {
		b := queue[0]
		if p.work.Spent() > end || p.work.Exhausted() {
			return false
		}
		if !wantsBetter && p.isKnown(b) {
			continue
		}
		widest, isRefuted := p.bound(b, allowed)
		if isRefuted {
			continue
		}
		before := p.misses
		p.openMisses = 0
		p.try(p.tidiestIn(b), allowed, wantsBetter)
		if p.misses < before {
			return false
		}
		if k := p.across(b, widest); k >= 0 {
			below, above := p.constants[k].split(b, k)
			queue = append(queue, above, below)
		} else if wantsBetter || !p.isKnown(b) {
			isFinished = isFinished && b.isPoint() && p.openMisses == 0
		}
	}
	return isFinished
}

// mostWorkOnPass keeps the boxes that wait within memory.
var mostWorkOnPass = budget.StepsIn(work.DefaultTime)

func (b box) isPoint() bool {
	return !slices.ContainsFunc(b, func(s side) bool { return s.lo.IsBelow(s.hi) })
}

// isKnown reports whether a box lies within the ranges so far.
func (p *prover) isKnown(b box) bool {
	for k, s := range b {
		if !slices.ContainsFunc(p.known[k], func(r side) bool { return !s.lo.IsBelow(r.lo) && !s.hi.IsAbove(r.hi) }) {
			return false
		}
	}
	return true
}

// noteRanges takes the ranges as they will be shown. An end that is not on a grid has a hundredth of the width as leeway.
func (p *prover) noteRanges() {
	p.known = make([][]side, len(p.constants))
	for k, u := range p.ranges(p.islands) {
		for _, r := range u.Ranges {
			known := p.whole[k]
			if from, err := num.Parse(r.From); err == nil {
				known.lo = from
			}
			if to, err := num.Parse(r.To); err == nil {
				known.hi = to
			}
			if p.constants[k].step().IsZero() {
				leeway := func(end num.Num) num.Num {
					return known.hi.Sub(known.lo).Min(end.Abs().Add(num.Int(1))).Mul(num.Frac(1, 100))
				}
				known.lo, known.hi = known.lo.Sub(leeway(known.lo)), known.hi.Add(leeway(known.hi))
			}
			p.known[k] = append(p.known[k], known)
		}
	}
}

// gap bounds how far a row is from its reading, with the unknowns as they were last set on the bounder.
func (p *prover) gap(row int) (gap num.Num, isBounded bool) {
	if p.rows != nil {
		p.rows.Apply(p.bounder, row)
	}
	answer, err := p.bounder.Eval(p.ctx, 0)
	p.work.Spend(boundSteps + int(p.bounder.Spent()))
	x, isNumber := answer.Value.Num()
	if err != nil || !isNumber || answer.Accuracy > num.Bounded {
		return x, false
	}
	return p.gapOf(x.Mul(p.unit), row), true
}

// boundSteps is the work around one run of the model on intervals.
const boundSteps = 2 * runSteps

func (p *prover) setSide(k int, lo, hi num.Num) { p.bounder.Set(len(p.given)+k, p.span(lo, hi)) }

func width(x num.Num) float64 {
	lo, hi := x.FloatEnds()
	return hi - lo
}

// bound reports whether a box surely misses more than so many rows. If not, it returns the row whose bounds are widest.
func (p *prover) bound(b box, allowed int) (widest int, isRefuted bool) {
	for k, s := range b {
		p.setSide(k, s.lo, s.hi)
	}
	widest, most := p.order[0], -1.0
	for at := range min(len(p.order), rowsBounded+2*allowed) {
		row := p.order[at]
		gap, isBounded := p.gap(row)
		if !isBounded {
			continue
		}
		if p.isMiss(gap, row) {
			p.promote(at)
			allowed--
		} else if width(gap) > most {
			widest, most = row, width(gap)
		}
		if allowed < 0 {
			return row, true
		}
	}
	return widest, false
}

// promote moves a row that has objected to the front, as it is likely to object again.
func (p *prover) promote(at int) {
	row := p.order[at]
	copy(p.order[1:], p.order[:at])
	p.order[0] = row
}

// across returns the unknown that does most to widen a row's bounds, or -1 if the box cannot be split.
func (p *prover) across(b box, row int) int {
	best, narrowest := -1, math.Inf(1)
	for k, s := range b {
		if !p.constants[k].canSplit(s) {
			continue
		}
		middle := s.middle()
		if middle.IsZero() {
			return k // signs come first, as nothing is narrow around 0
		}
		p.setSide(k, middle, middle)
		left := math.Inf(1)
		if gap, isBounded := p.gap(row); isBounded {
			left = width(gap)
		}
		p.setSide(k, s.lo, s.hi)
		if best < 0 || left < narrowest || left == narrowest && s.splits < b[best].splits {
			best, narrowest = k, left
		}
	}
	return best
}

func (p *prover) tidiestIn(b box) []value.Value {
	p.work.Spend(runSteps * len(b))
	values := make([]value.Value, len(b))
	for k, c := range p.constants {
		values[k] = value.Number(c.tidiest(b[k]))
	}
	return values
}

// try adds the island of some values, if they are new and miss no more than so many rows.
func (p *prover) try(values []value.Value, allowed int, wantsBetter bool) {
	at, point := make(box, len(values)), make([]float64, len(values))
	for k, v := range values {
		x, _ := v.Num()
		at[k], point[k] = side{lo: x, hi: x}, x.Float64()
		if _, err := p.constants[k].domain.Admit(v); err != nil {
			return
		}
	}
	if !wantsBetter && p.isKnown(at) {
		return
	}
	p.set(values)
	misses := 0
	for i := 0; i < len(p.order) && misses <= allowed; i++ {
		if !p.matches(p.order[i]) {
			p.promote(i)
			misses++
		}
	}
	if misses > allowed {
		return
	}
	if misses < p.misses {
		p.misses, p.simplest, p.islands = misses, nil, nil
	}
	g := p.newRegion(p.order[misses:])
	p.islands = append(p.islands, g.islandOf(point))
	p.noteRanges()
	if p.simplest == nil || lengthOf(values) < lengthOf(p.simplest) {
		p.simplest = values
	}
	if simpler := g.simplest(point); simpler != nil && lengthOf(simpler) < lengthOf(p.simplest) {
		p.simplest = simpler
		p.try(simpler, p.misses, false)
	}
}
