package dist

// A Mixer's last step places each scaled weight at its outcome: in a table of
// cells when the outcomes fit a lattice, and by hashing when they do not.

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/value"
)

// findKeys puts parts and points in one notation, if there is one for them all.
func (x *Mixer) findKeys() (t notation, ok bool) {
	for i := range x.parts {
		d := x.parts[i].dist
		if d.values != nil {
			return t, false
		}
		t, ok = t.join(d.notation)
		if !ok {
			return t, false
		}
	}
	x.keys = slices.Grow(x.keys[:0], len(x.points))[:len(x.points)]
	t, ok = toKeys(x.keys, t, func(i int) value.Value { return x.points[i].value })
	for i := 0; ok && i < len(x.parts); i++ {
		x.parts[i].keys, ok = x.parts[i].dist.over(t)
	}
	return t, ok
}

func ascends(keys []int64) bool {
	for i := 1; i < len(keys); i++ {
		if keys[i] <= keys[i-1] {
			return false
		}
	}
	return true
}

// listKeys returns the mixture of points that need neither sorting nor merging.
func (x *Mixer) listKeys(t notation, total Weight) *Dist {
	x.meter.NeedOutcomes(float64(len(x.keys)))
	d := &Dist{lattice: latticeOf(x.keys, t), total: total}
	d.offsets = slices.Clone(d.offsets)
	if total != W(uint64(d.n)) {
		d.weights = make([]Weight, d.n)
		for i := range d.weights {
			d.weights[i] = x.points[i].weight
		}
	}
	return d
}

// cells returns a lattice that holds every key.
func (x *Mixer) cells(t notation) lattice {
	lo, hi, step, count := int64(math.MaxInt64), int64(math.MinInt64), int64(0), len(x.keys)
	include := func(first, last, stride int64) {
		if step != 1 {
			step = gcd64(stride, step)
			if lo <= hi {
				step = gcd64(max(first-lo, lo-first), step)
			}
		}
		lo, hi = min(lo, first), max(hi, last)
	}
	for i := range x.parts {
		p := &x.parts[i]
		include(p.keys.first, p.keys.last(), p.keys.step)
		count += p.keys.n
	}
	for _, key := range x.keys {
		include(key, key, 0)
	}
	if cells := span(lo, hi, step, t); isDense(float64(cells.n), float64(count)) {
		return cells
	}
	return x.sparseCells(count, t)
}

// isDense reports whether count entries are better placed in a table of cells than sorted.
func isDense(cells, count float64) bool {
	return cells <= 3*count || cells <= min(32*count, lentWords)
}

func (x *Mixer) sparseCells(count int, t notation) lattice {
	x.meter.NeedBytes(8 * float64(count))
	keys := append(make([]int64, 0, count), x.keys...)
	for i := range x.parts {
		l := &x.parts[i].keys
		for j := range l.n {
			keys = append(keys, l.key(j))
		}
	}
	x.meter.Spend(8 * count)
	slices.Sort(keys)
	return latticeOf(slices.Compact(keys), t)
}

// A range of at least this many outcomes is added as a whole.
const longRun = 24

func (x *Mixer) mixKeys(cells lattice, total Weight) *Dist {
	m := x.meter
	isRun := func(p *part) bool {
		return p.keys.n >= longRun && p.dist.isRange() && cells.offsets == nil && p.keys.step == cells.step
	}
	inRuns := 0
	for i := range x.parts {
		if p := &x.parts[i]; isRun(p) {
			inRuns += p.keys.n
			m.NeedOutcomes(float64(p.keys.n))
		}
	}
	sums := newRow(m, cells.n, total)
	byRuns := inRuns > 4*cells.n
	if byRuns {
		runs := newRanges(m, sums, cells.n)
		for i := range x.parts {
			if p := &x.parts[i]; isRun(p) {
				start := cells.index(p.keys.first)
				runs.add(m, start, start+p.keys.n, p.weight.Mul(p.dist.Weight(0)))
			}
		}
		sums = runs.flush(m)
	}
	for i := range x.parts {
		p := &x.parts[i]
		if byRuns && isRun(p) {
			continue
		}
		each := productSteps(p.weight, p.dist.total)
		for j := range p.keys.n {
			sums.addMul(cells.index(p.keys.key(j)), p.weight, p.dist.Weight(j))
			m.Spend(each)
		}
	}
	for i, key := range x.keys {
		sums.addMul(cells.index(key), x.points[i].weight, W(1))
	}
	return sums.dist(m, cells)
}

// mixValues merges outcomes of any kind, by hashing.
func (x *Mixer) mixValues(total Weight) *Dist {
	m := x.meter
	seen := value.NewTable(1)
	var sums []Accumulator
	var tails tailGroups
	var one [1]value.Value
	bytes := 0.0 // of the outcomes themselves
	add := func(v value.Value, factor, w Weight) {
		m.Spend(steps(numberCost) + productSteps(factor, w))
		if n, ok := v.Num(); ok && n.IsTail() {
			tails.add(factor.Mul(w), n)
			return
		}
		one[0] = v
		i, isNew := seen.Add(one[:])
		if isNew {
			sums = append(sums, Accumulator{})
			bytes += float64(outcomeSize + v.Bytes())
			needTable(m, float64(len(sums)), float64(total.Bits()))
			m.NeedBytes(bytes)
		}
		sums[i].AddMul(factor, w)
	}
	for _, p := range x.parts {
		for j := range p.dist.n {
			add(p.dist.Value(j), p.weight, p.dist.Weight(j))
		}
	}
	for _, p := range x.points {
		add(p.value, p.weight, W(1))
	}

	merged := make([]point, len(sums), len(sums)+len(tails.groups))
	for i := range sums {
		merged[i] = point{sums[i].Weight(), seen.Row(i)[0]}
	}
	for _, group := range tails.groups {
		m.Spend(len(group) * (steps(numberCost) + 10*productSteps(total, total)))
		whole := mergeTails(group)
		merged = append(merged, point{whole.weight, value.Number(whole.number)})
	}
	return sorted(m, merged, total)
}

// sorted returns the distribution of the points, which it reorders.
func sorted(m *budget.Meter, points []point, total Weight) *Dist {
	slices.SortFunc(points, func(a, b point) int {
		m.Spend(2)
		return value.Cmp(a.value, b.value)
	})
	values, weights := make([]value.Value, 0, len(points)), make([]Weight, 0, len(points))
	for i, p := range points {
		if last := len(values) - 1; i > 0 && value.Same(p.value, values[last]) {
			weights[last] = weights[last].Add(p.weight)
		} else {
			values = append(values, p.value)
			weights = append(weights, p.weight)
		}
	}
	return listed(values, weights, total)
}
