package unknown

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/query/fit/formula"
	"github.com/savant/savant/internal/query/fit/linear"
	"github.com/savant/savant/internal/query/fit/readings"
)

// The ellipsoid method needs to know only which side of its reading a row is on, so it
// works where the model rounds. An ellipsoid holds all the points that may still fit.
// Its centre is tried: a row that it misses cuts off the half that is further off still,
// and if it fits, the half that is no better is cut off. With one unknown, this is bisection.

// ellipsoid is the points centre + axes*u, for every u of length at most 1.
type ellipsoid struct {
	centre []float64
	axes   [][]float64 // a row for each free unknown
}

// cut keeps the half in which the gradient does not rise. It fails if the gradient is 0.
func (e *ellipsoid) cut(free []int, gradient []float64) bool {
	n := float64(len(free))
	direction := make([]float64, len(free))
	for i, row := range e.axes {
		floats.AddScaled(direction, gradient[i], row)
	}
	length := floats.Norm(direction, 2)
	if !(length > 0) {
		return false
	}
	across := 1.0
	if n > 1 {
		across = n / math.Sqrt(n*n-1)
	}
	for i, row := range e.axes {
		along := floats.Dot(row, direction) / length
		e.centre[free[i]] -= along / (n + 1)
		for j := range row {
			row[j] = across*row[j] + (n/(n+1)-across)*along*direction[j]/length
		}
	}
	return true
}

// around returns an ellipsoid that holds the points near one that fit, if the model is nearly linear there.
func (g *region) around(point []float64, enlarged float64) *ellipsoid {
	weights := slices.Repeat([]float64{1}, len(g.kept))
	basis := g.linearise(point, weights, func(k int, _ []float64) float64 { return 1 + math.Abs(point[k]) })
	e := &ellipsoid{centre: slices.Clone(point)}
	for i := range g.free {
		row := make([]float64, len(g.free))
		if sensitivity := basis.Sensitivity(i); sensitivity != nil {
			floats.AddScaled(row, enlarged*2*math.Sqrt(float64(len(g.kept)+1)), sensitivity)
		}
		e.axes = append(e.axes, row)
	}
	return e
}

// separate is the separation oracle. It returns the gradient of a constraint that a point violates, or nil if it fits.
func (g *region) separate(point, home []float64) []float64 {
	gradient := make([]float64, len(g.free))
	for i, k := range g.free {
		if lo, hi := g.constants[k].bounds(); point[k] < lo || point[k] > hi {
			gradient[i] = point[k] - max(lo, min(hi, point[k]))
			return gradient
		}
	}
	g.set(g.values(point))
	for at, row := range g.kept {
		side, ok := g.side(row)
		if ok && side == 0 {
			continue
		}
		g.kept[0], g.kept[at] = row, g.kept[0] // it is likely to object to the next point too
		for i, k := range g.free {
			gradient[i] = float64(side) * g.slopes(point, k, g.kept[:1])[0]
		}
		if !ok || floats.Dot(gradient, gradient) == 0 {
			for i, k := range g.free {
				gradient[i] = (point[k] - home[k]) / (g.strides[k] * g.strides[k])
			}
		}
		return gradient
	}
	return nil
}

// farthest returns the point that fits and goes farthest one way in a free unknown, or nil. With no way, any point will do.
func (g *region) farthest(e *ellipsoid, i int, way float64) []float64 {
	var best []float64
	home := slices.Clone(e.centre)
	for step := 0; step < 25*len(g.free)*(len(g.free)+1) && !g.work.Exhausted(); step++ {
		gradient := g.separate(e.centre, home)
		if gradient == nil {
			if best == nil || way*(e.centre[g.free[i]]-best[g.free[i]]) > 0 {
				best = slices.Clone(e.centre)
			}
			gradient = make([]float64, len(g.free))
			gradient[i] = -way
		}
		if !e.cut(g.free, gradient) {
			break
		}
	}
	return best
}

// inside returns a point near the given one that fits, or nil.
func (g *region) inside(point []float64) []float64 {
	if len(g.free) > 0 {
		return g.farthest(g.around(point, 1), 0, 0)
	}
	if g.separate(point, point) != nil {
		return nil
	}
	return point
}

// edge returns how far a free unknown can go one way from a point that fits. It goes on until a larger ellipsoid finds no more.
func (g *region) edge(point []float64, i int, way float64) float64 {
	k, start := g.free[i], point[g.free[i]]
	for enlarged := 1.0; enlarged < 1e7; enlarged *= 8 {
		e := g.around(point, enlarged)
		reach := way * floats.Norm(e.axes[i], 2)
		far := g.farthest(e, i, way)
		if far == nil || way*(far[k]-point[k]) < 0 {
			far = point
		}
		far = g.slide(far, k, reach)
		if way*(far[k]-point[k]) <= 1e-3*math.Abs(far[k]-start) && enlarged > 1 {
			return far[k]
		}
		point = far
	}
	return math.Inf(int(way))
}

// slide moves one unknown of a point that fits as far as it can, by at most reach. Where the model
// rounds coarsely its slopes mislead, and this finds room that the ellipsoid has cut off.
func (g *region) slide(point []float64, k int, reach float64) []float64 {
	for range 40 {
		next := slices.Clone(point)
		reach /= 2
		next[k] += reach
		if g.separate(next, point) == nil {
			point = next
		}
	}
	return point
}

// mostRows is how many rows are searched on, evenly spread over the table.
const mostRows = 1000

// searchRanges finds each unknown's range, and returns the simplest values that fit together.
func (t *trial) searchRanges(r *Result) []value.Value {
	g := &region{trial: t, strides: make([]float64, len(t.constants)), pinned: make([]value.Value, len(t.constants))}
	for k, c := range t.constants {
		g.free = append(g.free, k)
		r.Unknowns = append(r.Unknowns, Unknown{Name: c.name})
	}
	searched := min(len(t.cells), mostRows)
	for i := range searched {
		g.kept = append(g.kept, i*(len(t.cells)-1)/max(searched-1, 1))
	}
	nearest := g.nearest()
	point := g.inside(nearest)
	if point == nil {
		nearest = g.searchAtRandom(nearest)
		point = g.inside(nearest)
	}
	for dropped := 0; point == nil && dropped < t.typos(searched) && !t.work.Exhausted(); dropped++ {
		errors := g.errors(nearest, g.kept)
		worst := max(linear.Largest(errors), slices.IndexFunc(errors, math.IsNaN))
		g.kept = slices.Delete(g.kept, worst, worst+1)
		point = g.inside(nearest)
		if point == nil {
			point = g.inside(g.descend(nearest))
		}
	}
	r.Fits = point != nil
	if !r.Fits {
		for k, x := range nearest {
			g.pinned[k] = value.Number(formula.Roughly(x, 1e-5).Num())
		}
		return g.pinned
	}
	for k, c := range t.constants {
		r.Unknowns[k].Ranges = []Range{c.rangeText(g.edge(point, k, -1), g.edge(point, k, 1))}
	}
	for len(g.free) > 0 && r.Fits {
		point, r.Fits = g.pinFirst(point)
	}
	return g.values(point)
}

// pinFirst fixes the first free unknown at the tidiest value of its domain with which the others can still fit.
func (g *region) pinFirst(point []float64) ([]float64, bool) {
	k, exact := g.free[0], g.values(point)[g.free[0]]
	reach := 10 * (1 + math.Abs(point[k]))
	lo := max(g.edge(point, 0, -1), point[k]-reach)
	hi := min(g.edge(point, 0, 1), point[k]+reach)
	g.free = g.free[1:]
	var options []value.Value
	pad := (hi-lo)/100 + 1e-12*math.Abs(hi)
	for _, tidy := range formula.Tidiest(lo-pad, hi+pad, 12) {
		options = append(options, value.Number(tidy.Num()))
	}
	x, _ := exact.Num()
	for _, option := range append(options, exact, value.Number(g.constants[k].onGrid(x, num.Floor)), value.Number(g.constants[k].onGrid(x, num.Ceil))) {
		if _, err := g.constants[k].domain.Admit(option); err != nil {
			continue
		}
		g.pinned[k] = option
		found := g.inside(point)
		if found == nil && len(g.free) > 0 {
			found = g.inside(g.descend(point))
		}
		if found != nil {
			return found, true
		}
	}
	g.pinned[k] = exact
	return point, false
}

// onGrid rounds to a value that the constant's domain holds.
func (c constant) onGrid(x num.Num, mode num.Rounding) num.Num {
	switch c.domain.Kind {
	case ir.DomainInteger:
		return x.Round(mode)
	case ir.DomainRange:
		steps, _ := x.Sub(c.domain.Lo).Div(c.domain.Step)
		return c.domain.Lo.Add(steps.Round(mode).Mul(c.domain.Step))
	}
	return x
}

// rangeText rounds a range outwards, to about a thousandth of its width, and then inwards to the domain.
func (c constant) rangeText(lo, hi float64) Range {
	width := hi - lo
	end := func(x float64, outwards, inwards num.Rounding) string {
		if math.IsInf(x, 0) {
			return ""
		}
		digit := int(math.Floor(math.Log10(max(min(width, 1+math.Abs(x)), 1e-9*math.Abs(x), 1e-100)))) - 2
		unit := num.PowerOfTen(digit)
		count := x / unit.Float64()
		if math.Abs(count-math.Round(count)) < 1e-3 {
			count = math.Round(count)
		}
		return readings.Exactly(value.Number(c.onGrid(num.FromFloat(count).Round(outwards).Mul(unit), inwards)))
	}
	return Range{end(lo, num.Floor, num.Ceil), end(hi, num.Ceil, num.Floor)}
}
