package unknown

import (
	"math"
	"math/rand/v2"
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
func (g *region) slopes(point []float64, k int, rows []int) []float64 {
	lo, hi := g.constants[k].bounds()
	above, below := slices.Clone(point), slices.Clone(point)
	above[k] = min(hi, point[k]+g.strides[k])
	below[k] = max(lo, point[k]-g.strides[k])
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
		slopes = g.slopes(point, k, g.kept)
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

// descend moves a point towards the readings by damped, reweighted Gauss-Newton steps.
func (g *region) descend(point []float64) []float64 {
	errors := g.errors(point, g.kept)
	for damping, steps := 1e-4, 0; damping < 1e4 && steps < 80 && !g.work.Exhausted(); steps++ {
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

// searchAtRandom tries tidy points at random around the best so far. It gets past
// the flat steps of a model that rounds coarsely, and typos that are off by one.
func (g *region) searchAtRandom(point []float64) []float64 {
	random := rand.New(rand.NewPCG(5, 6))
	axes := g.around(point, 1).axes
	least := loss(g.errors(point, g.kept), 0.5)
	for tries := 0; tries < 300_000/(len(g.kept)+30) && least > 0 && !g.work.Exhausted(); tries++ {
		direction := make([]float64, len(axes))
		reach := math.Pow(10, -2*random.Float64())
		for j := range direction {
			direction[j] = reach * random.NormFloat64()
		}
		next := slices.Clone(point)
		for k, row := range axes {
			x := point[k] + floats.Dot(row, direction)
			play := reach * random.Float64() * floats.Norm(row, 2) / 2
			if tidy := formula.Tidiest(x-play, x+play, 1); len(tidy) > 0 {
				x = tidy[0].Float()
			}
			lo, hi := g.constants[k].bounds()
			next[k] = max(lo, min(hi, x))
		}
		if length := loss(g.errors(next, g.kept), 0.5); length <= least {
			point, least = next, length
		}
	}
	return point
}

// nearest returns the best point that a descent reaches from the model's own values, or from others around them.
func (g *region) nearest() []float64 {
	var best []float64
	least := math.Inf(1)
	for _, start := range []struct{ times, plus float64 }{{1, 0}, {1, 0.05}, {10, 0}, {0.1, 0}, {1, 1}, {100, 10}, {-1, 0}} {
		point := make([]float64, len(g.constants))
		for k, c := range g.constants {
			x, _ := c.written.Num()
			lo, hi := c.bounds()
			point[k] = max(lo, min(hi, x.Float64()*start.times+start.plus))
		}
		point = g.descend(point)
		if length := loss(g.errors(point, g.kept), 1); length < least {
			best, least = point, length
		}
		if least < 0.5*float64(len(g.kept)) {
			break
		}
	}
	return best
}
