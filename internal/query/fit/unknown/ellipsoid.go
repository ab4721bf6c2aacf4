package unknown

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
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
		gradient = g.normal(point, side)
		if !ok || floats.Dot(gradient, gradient) == 0 {
			for i, k := range g.free {
				gradient[i] = (point[k] - home[k]) / (g.strides[k] * g.strides[k])
			}
		}
		return gradient
	}
	return nil
}

// normal returns the way in which the first row gets further from its reading, on the side that it misses.
// Where the model rounds, slopes are too rough for that, and a tilted cut would lose points that fit.
// Then each part of the normal is the inverse of the distance to the reading along that unknown.
func (g *region) normal(point []float64, side int) []float64 {
	row := g.kept[0]
	x, _ := g.result(row)
	isRounded := g.displayed(x).Cmp(x) == 0
	slopes := make([]float64, len(g.free))
	inverses := make([]float64, len(g.free))
	for i, k := range g.free {
		for stride := g.strides[k]; slopes[i] == 0 && stride < 100*g.strides[k]; stride *= 8 {
			slopes[i] = float64(side) * g.slopes(point, k, stride, g.kept[:1])[0]
		}
		if !isRounded || slopes[i] == 0 {
			continue
		}
		near, far := 1e-9*g.strides[k], 100*g.strides[k]
		moved := slices.Clone(point)
		for range 14 {
			distance := math.Sqrt(near * far)
			moved[k] = point[k] - math.Copysign(distance, slopes[i])
			g.set(g.values(moved))
			if now, _ := g.side(row); now == side {
				near = distance
			} else {
				far = distance
				inverses[i] = math.Copysign(1/distance, slopes[i])
			}
		}
	}
	if floats.Dot(inverses, inverses) == 0 {
		return slopes
	}
	return inverses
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

// slide moves one unknown of a point that fits as far as it can, by at most reach. Where the model
// rounds coarsely its slopes mislead, and this finds room that the ellipsoid has cut off.
func (g *region) slide(point []float64, k int, reach float64) []float64 {
	point = slices.Clone(point) // the caller may change what it gets
	for range 20 {
		next := slices.Clone(point)
		reach /= 2
		next[k] += reach
		if g.separate(next, point) == nil {
			point = next
		}
	}
	return point
}

// push returns the point that goes farthest one way in a free unknown, within an ellipsoid around one that fits.
func (g *region) push(point []float64, i int, way, enlarged float64) []float64 {
	e := g.around(point, enlarged)
	reach := way * floats.Norm(e.axes[i], 2)
	if far := g.farthest(e, i, way); far != nil {
		point = far
	}
	return g.slide(point, g.free[i], reach)
}
