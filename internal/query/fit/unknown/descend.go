package unknown

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/query/fit/formula"
	"github.com/savant/savant/internal/query/fit/linear"
)

// region is the search for the real values of the unknowns. The model may round inside,
// so slopes are taken across strides wide enough to pass over many of its steps.
type region struct {
	*trial
	strides []float64
	pinned  []value.Value // for each unknown: its exact value, once it has been chosen
	free    []int
	kept    []int // the rows that are not typos
}

// newRegion returns the region that fits some rows, with every unknown free.
func (t *trial) newRegion(rows []int) *region {
	g := &region{trial: t, strides: make([]float64, len(t.constants)), pinned: make([]value.Value, len(t.constants)), kept: slices.Clone(rows)}
	for k := range t.constants {
		g.free = append(g.free, k)
	}
	return g
}

// pin returns the region that is left once an unknown has a value.
func (g *region) pin(k int, v value.Value) *region {
	rest := *g
	rest.free = slices.DeleteFunc(slices.Clone(g.free), func(other int) bool { return other == k })
	rest.pinned = slices.Clone(g.pinned)
	rest.pinned[k] = v
	return &rest
}

// sketch returns the region of a few of the rows, in which a descent is cheap.
func (g *region) sketch() *region {
	few := *g
	few.kept = slices.Clone(g.kept[:min(len(g.kept), 12+2*len(g.free))])
	return &few
}

// bounds returns the ends of the constant's domain.
func (c constant) bounds() (lo, hi float64) {
	if c.domain.Kind == ir.DomainRange {
		return c.domain.Lo.Float64(), c.domain.Hi.Float64()
	}
	return math.Inf(-1), math.Inf(1)
}

func (g *region) values(point []float64) []value.Value {
	values := slices.Clone(g.pinned)
	for _, k := range g.free {
		x, _ := num.Parse(strconv.FormatFloat(point[k], 'g', 14, 64)) // a short decimal keeps exact powers small
		values[k] = value.Number(x)
	}
	return values
}

// errors returns by how many grains the model exceeds the readings of some rows; NaN where it has no value.
func (g *region) errors(point []float64, rows []int) []float64 {
	g.set(g.values(point))
	errors := make([]float64, len(rows))
	for i, row := range rows {
		reading := g.readings.Values[row].Float64()
		grain := max(g.readings.Step.Float64()+2*g.readings.Slack[row].Float64(), 1e-12*math.Abs(reading), 1e-100)
		errors[i] = math.NaN()
		if x, ok := g.result(row); ok {
			errors[i] = (x.Float64() - reading) / grain
		}
	}
	return errors
}

// slopes returns how the errors of some rows change with one unknown.
func (g *region) slopes(point []float64, k int, stride float64, rows []int) []float64 {
	lo, hi := g.constants[k].bounds()
	above, below := slices.Clone(point), slices.Clone(point)
	above[k] = min(hi, point[k]+stride)
	below[k] = max(lo, point[k]-stride)
	slopes := g.errors(above, rows)
	for i, other := range g.errors(below, rows) {
		slopes[i] = (slopes[i] - other) / (above[k] - below[k])
		if math.IsNaN(slopes[i]) || math.IsInf(slopes[i], 0) {
			slopes[i] = 0
		}
	}
	return slopes
}

// chooseStride widens an unknown's stride until it moves some row by many grains, or is a good part of its value.
func (g *region) chooseStride(point []float64, k int) []float64 {
	size := math.Abs(point[k])
	if size == 0 {
		size = 1
	}
	var slopes []float64
	for _, share := range []float64{1e-5, 1e-3, 0.01, 0.1, 0.5, 10} {
		g.strides[k] = share * size
		slopes = g.slopes(point, k, g.strides[k], g.kept)
		if moved := math.Abs(slopes[linear.Largest(slopes)]) * g.strides[k]; moved > 100 || moved > 0 && share >= 0.1 {
			break
		}
	}
	return slopes
}

// linearise returns the basis of the weighted slopes. A last row for each unknown holds it within about its reach.
func (g *region) linearise(point, weights []float64, reach func(k int, slopes []float64) float64) *linear.Basis {
	basis := new(linear.Basis)
	for i, k := range g.free {
		slopes := g.chooseStride(point, k)
		floats.Mul(slopes, weights)
		column := append(slopes, make([]float64, len(g.free))...)
		column[len(slopes)+i] = 1 / reach(k, slopes)
		basis.Add(column)
	}
	return basis
}

// loss is the length of the errors in a code that forgives a few large ones, given their typical size.
func loss(errors []float64, typical float64) float64 {
	total := 0.0
	for _, e := range errors {
		if math.IsNaN(e) {
			e = 1e30
		}
		total += math.Log1p(e * e / (typical * typical))
	}
	return total
}

func (g *region) misfit(point []float64) float64 { return loss(g.errors(point, g.kept), 0.5) }

// best returns the first of the points that come nearest to the readings.
func (g *region) best(points [][]float64) []float64 {
	misfits := make([]float64, len(points))
	for i, point := range points {
		misfits[i] = g.misfit(point)
	}
	return points[floats.MinIdx(misfits)]
}

// The most steps that a descent takes.
const shortDescent, longDescent = 10, 80

// descend moves a point towards the readings by damped, reweighted Gauss-Newton steps.
func (g *region) descend(point []float64, steps int) []float64 {
	errors := g.errors(point, g.kept)
	for damping := 1e-4; damping < 1e4 && steps > 0 && len(g.free) > 0 && !g.work.Exhausted(); steps-- {
		sizes := make([]float64, len(errors))
		for i, e := range errors {
			sizes[i] = math.Abs(e)
		}
		slices.Sort(sizes)
		typical := max(0.5, 2*sizes[len(sizes)*3/4])
		weights := make([]float64, len(errors))
		wanted := make([]float64, len(errors)+len(g.free))
		for i, e := range errors {
			if !math.IsNaN(e) {
				weights[i] = 1 / math.Hypot(typical, e)
				wanted[i] = -e * weights[i]
			}
		}
		basis := g.linearise(point, weights, func(_ int, slopes []float64) float64 { return 1 / math.Sqrt(damping*floats.Dot(slopes, slopes)) })
		next := slices.Clone(point)
		for i, change := range basis.Solve(wanted) {
			lo, hi := g.constants[g.free[i]].bounds()
			next[g.free[i]] = max(lo, min(hi, next[g.free[i]]+change))
		}
		after := g.errors(next, g.kept)
		if gain := loss(errors, typical) - loss(after, typical); gain > 1e-4 {
			point, errors, damping = next, after, damping/20
		} else {
			damping = max(damping*100, 1e-6)
		}
	}
	return point
}

// restarts returns points far from the given one. In each, one unknown has the other sign, or one of the so many
// tidiest values of an octave, and the others make up for it. That also finds a factor inside a rounding, which has no slope.
func (g *region) restarts(point []float64, tidiest int) (points [][]float64) {
	few := g.sketch()
	for k, x := range point {
		lo, hi := g.constants[k].bounds()
		options := []formula.Ratio{formula.Roughly(-x, 0.01)}
		for from := x / 8; math.Abs(from) < 8*math.Abs(x); from *= 2 {
			options = append(options, formula.Tidiest(min(from, 2*from), max(from, 2*from), tidiest)...)
		}
		for _, option := range options {
			start := slices.Clone(point)
			start[k] = option.Float()
			if lo <= start[k] && start[k] <= hi && !g.work.Exhausted() {
				points = append(points, few.pin(k, value.Number(option.Num())).descend(start, shortDescent))
			}
		}
	}
	return points
}

// nearest returns the best point that a descent reaches from the model's own values, or from others around them.
func (g *region) nearest() []float64 {
	var ends [][]float64
	for _, start := range []struct{ times, plus float64 }{{1, 0}, {1, 0.05}, {10, 0}, {0.1, 0}, {1, 1}, {100, 10}, {-1, 0}} {
		point := make([]float64, len(g.constants))
		for k, c := range g.constants {
			x, _ := c.written.Num()
			lo, hi := c.bounds()
			point[k] = max(lo, min(hi, x.Float64()*start.times+start.plus))
		}
		point = g.descend(point, longDescent)
		ends = append(ends, point)
		if g.misfit(point) < float64(len(g.kept)) {
			break
		}
	}
	return g.best(ends)
}
