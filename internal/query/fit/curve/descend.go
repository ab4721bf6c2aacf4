package curve

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// descent fits a shape's constants by weighted least squares: Levenberg-Marquardt
// steps on the inner constants, with the outer coefficients solved afresh after each.
type descent struct {
	*workspace
	shape    sum
	unknowns []unknown
	target   []float64
	weights  []float64
	// The direction of the rounding is not known, so the curve may lie up to
	// about lean[i] off the target, the same way in every row. It may be nil.
	lean      []float64
	bias      float64
	residuals []float64
}

func newDescent(w *workspace, shape sum, target, weights []float64) *descent {
	return &descent{workspace: w, shape: shape, unknowns: shape.unknowns(), target: target, weights: weights, residuals: make([]float64, w.rows)}
}

// measure evaluates the shape, and returns its weighted sum of squares.
func (d *descent) measure() float64 {
	total := d.bias * d.bias
	for i, y := range d.evaluate(d.shape) {
		r := d.target[i] - y
		if d.lean != nil {
			r -= d.bias * d.lean[i]
		}
		d.residuals[i] = r
		total += r * r * d.weights[i] * d.weights[i]
	}
	return total
}

// weighted returns v times the weights, followed by so many zeros.
func (d *descent) weighted(v []float64, extra int) []float64 {
	column := d.take(d.rows + extra)
	floats.MulTo(column[:d.rows], v[:d.rows], d.weights)
	clear(column[d.rows:])
	return column
}

// step moves the constants by one damped Gauss-Newton step from the last measure,
// and returns the sum of squares that it expects. With no damping, only the linear ones move.
func (d *descent) step(damping float64) float64 {
	extra := 1
	if damping > 0 {
		extra += len(d.unknowns)
	}
	d.basis.Reset()
	d.steps += d.rows * len(d.unknowns) * len(d.unknowns) / 12
	var moving []*float64
	for j, u := range d.unknowns {
		if !u.linear && damping == 0 {
			continue
		}
		column := d.weighted(d.derivatives[j], extra)
		if !u.linear {
			column[d.rows+1+j] = math.Sqrt(damping * floats.Dot(column, column))
		}
		d.basis.Add(column)
		moving = append(moving, &u.value)
	}
	if d.lean != nil {
		column := d.weighted(d.lean, extra)
		column[d.rows] = 1
		d.basis.Add(column)
		moving = append(moving, &d.bias)
	}
	rest := d.weighted(d.residuals, extra)
	rest[d.rows] = -d.bias
	for j, change := range d.basis.Solve(rest) {
		*moving[j] += change
	}
	return floats.Dot(rest, rest)
}

func (d *descent) isLinear() bool {
	return !slices.ContainsFunc(d.unknowns, func(u unknown) bool { return !u.linear })
}

func (d *descent) save(values []float64) []float64 {
	values = values[:0]
	for _, u := range d.unknowns {
		values = append(values, u.value)
	}
	return append(values, d.bias)
}

func (d *descent) restore(values []float64) {
	for j, u := range d.unknowns {
		u.value = values[j]
	}
	d.bias = values[len(d.unknowns)]
}

func finite(x float64) bool { return x-x == 0 }

// run descends for at most so many steps, and returns the sum of squares, which is not finite if the shape has no value.
func (d *descent) run(steps int) float64 {
	if !finite(d.measure()) {
		return math.NaN()
	}
	d.step(0)
	best := d.measure()
	if d.isLinear() || !finite(best) {
		return best
	}
	var saved []float64
	for damping := 1e-7; steps > 0 && damping < 1e3; steps-- {
		saved = d.save(saved)
		if expected := d.step(damping); best-expected < 1e-3*best && damping <= 1e-7 {
			d.restore(saved)
			break
		}
		trial := d.measure()
		if finite(trial) {
			d.step(0)
			trial = d.measure()
		}
		if !(trial < best) {
			d.restore(saved)
			d.measure()
			damping = max(damping*50, 1e-6)
			continue
		}
		gain := 1 - trial/best
		best = trial
		damping = max(damping/30, 1e-16)
		if gain < 2e-3 {
			break
		}
	}
	return best
}

// Fit is a shape with its constants fitted.
type Fit struct {
	// Bits is the length of the shape and of its residuals: what it takes to write the data with its help.
	Bits float64
	// Spread is the size of the residuals, a fifth of them aside, in half-widths of the band.
	Spread float64
	// Size is the likely length of its formula alone.
	Size float64

	shape     sum
	signature string
	weights   []float64
	expanded  bool
}

// fit fits a shape to the first rows, starting from the given weights. Residuals are taken
// to follow a Cauchy law, so that typos, and rows that another rule governs, count for little.
func (d *Data) fit(shape sum, weights []float64, rounds int) *Fit {
	w := d.workspace(len(weights))
	defer w.release()
	descent := newDescent(w, shape, d.Mid, slices.Clone(weights))
	if !slices.ContainsFunc(shape, term.isConstant) {
		descent.lean = d.Half
	}
	f := &Fit{shape: shape, Size: shape.bits(freeBits), weights: descent.weights, Bits: math.Inf(1)}
	for range rounds {
		if !finite(descent.run(5)) {
			return nil
		}
		before := f.Bits
		f.Bits, f.Spread = d.reweigh(w, descent.residuals, f.weights)
		f.Bits += f.Size
		if before-f.Bits < 1+0.01*f.Bits {
			break
		}
	}
	if !finite(f.Bits) {
		return nil
	}
	return f
}

// reweigh sets the weights from the residuals, and returns their length and spread. The errors of a
// wrong shape may be alike in all rows, or grow with the values: it takes whichever is shorter.
func (d *Data) reweigh(w *workspace, residuals, weights []float64) (bits, spread float64) {
	bits = math.Inf(1)
	sizes, scales := w.take(w.rows), w.take(w.rows)
	for kind, unit := range [][]float64{d.Half, d.magnitudes} {
		for i, r := range residuals {
			sizes[i] = math.Abs(r) / unit[i]
		}
		slices.Sort(sizes)
		typical := sizes[len(sizes)-1-len(sizes)/5]
		if kind == 0 {
			spread = typical
		}
		length, running := 0.0, 1.0
		for i, r := range residuals {
			s := max(d.Half[i], 1.2*typical*unit[i])
			scales[i] = s*s + r*r
			running *= scales[i] / (s * d.Half[i])
			if running > 1e100 {
				length += math.Log2(running)
				running = 1
			}
		}
		length += math.Log2(running)
		if length < bits {
			bits = length
			for i, s := range scales {
				weights[i] = 1 / math.Sqrt(s)
			}
		}
		if spread < 1.5 {
			break
		}
	}
	return bits, spread
}
