package curve

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/savant/savant/internal/query/fit/formula"
	"github.com/savant/savant/internal/query/fit/linear"
)

// A rounded reading allows an interval, so the constants that fit form a region, which is a polytope
// if the shape is linear in them. A linear program gives the range of one constant over that region.
// The constant is fixed at the simplest rationals in its range, which narrows the region for the
// next. That is a beam search, bounded by the length of the formula.

// Band is the values that a curve may take in each row. A row with Lo above Hi allows none.
type Band struct{ Lo, Hi []float64 }

// Goal says how hard to look for tidy constants.
type Goal struct {
	Typos  int     // how many rows may lie outside the band
	Limit  float64 // the most bits that a formula may have
	Margin float64 // formulas this much longer than the best are still wanted
	Width  int     // how many partial choices are followed at once
}

// inside is how far a residual may go, in half-widths of the band.
const inside = 1 + 1e-6

// tidier fits one shape into one band.
type tidier struct {
	*workspace
	Goal
	mid, weights []float64 // a row that is left out has weight 0
}

// Tidy returns formulas of the fit's shape, with tidy constants, that stay within the band.
func (e *Explorer) Tidy(f *Fit, band Band, goal Goal) []*formula.Expr {
	t := &tidier{workspace: e.data.workspace(len(band.Lo)), Goal: goal}
	defer t.release()
	shape := f.shape.clone()
	if !t.enter(shape, band) {
		return nil
	}
	var formulas []*formula.Expr
	for _, spelling := range shape.spellings(4 + 2*goal.Width) {
		for _, done := range t.fixAll(spelling) {
			formulas = append(formulas, done.shape.expr(0))
			t.Limit = min(t.Limit, done.spent+t.Margin)
		}
	}
	return formulas
}

// Rough returns the fit's formula with constants that are only as exact as its residuals warrant.
func (e *Explorer) Rough(f *Fit) *formula.Expr {
	w := e.data.workspace(len(f.weights))
	defer w.release()
	shape := f.shape.clone()
	for {
		d := newDescent(w, shape, e.data.Mid, f.weights)
		if !finite(d.run(5)) || len(d.unknowns) == 0 {
			return shape.expr(1e-6)
		}
		d.linearise()
		k, _ := d.surest(0.3, anyUnknown)
		d.fixRoughly(k, 0.3, 0.1)
	}
}

// enter moves the shape into the band, leaving out the rows that keep it from fitting.
func (t *tidier) enter(shape sum, band Band) bool {
	left := 0
	for i, lo := range band.Lo {
		t.mid = append(t.mid, (lo+band.Hi[i])/2)
		t.weights = append(t.weights, 2/(band.Hi[i]-lo))
		if lo >= band.Hi[i] {
			t.weights[i] = 0
			left++
		}
	}
	misfits := t.misfits(shape)
	if misfits == nil {
		return false
	}
	doubtful := 0
	for i, misfit := range misfits {
		if misfit > 2.5 {
			t.weights[i], misfits[i] = 0, 0
			left++
		} else if misfit > 1.4 {
			doubtful++
		}
	}
	if doubtful > t.Typos-left+t.rows/25 {
		return false
	}
	for ; left <= t.Typos; left++ {
		if trial := shape.clone(); t.settle(trial) != nil {
			copy(shape, trial)
			return true
		}
		worst := linear.Largest(misfits)
		t.weights[worst], misfits[worst] = 0, 0
	}
	return false
}

// misfits fits the shape robustly, and returns the size of each residual in half-widths.
func (t *tidier) misfits(shape sum) []float64 {
	d := newDescent(t.workspace, shape, t.mid, slices.Clone(t.weights))
	d.measure()
	sizes := make([]float64, t.rows)
	measureSizes := func() {
		for i, r := range d.residuals {
			sizes[i] = math.Abs(r * t.weights[i])
		}
	}
	for range 3 {
		measureSizes()
		scale := max(1.5, slices.Sorted(slices.Values(sizes))[t.rows*3/4])
		for i, size := range sizes {
			d.weights[i] = t.weights[i] / math.Hypot(1, size/scale)
		}
		if !finite(d.run(5)) {
			return nil
		}
	}
	measureSizes()
	return sizes
}

// linearise builds the basis of the weighted derivatives at the last measure, and returns the weighted residuals.
func (d *descent) linearise() []float64 {
	d.basis.Reset()
	for _, derivative := range d.derivatives {
		d.basis.Add(d.weighted(derivative, 0))
	}
	return d.weighted(d.residuals, 0)
}

func (d *descent) worst() float64 {
	worst := 0.0
	for i, r := range d.residuals {
		worst = max(worst, math.Abs(r*d.weights[i]))
	}
	return worst
}

// settle moves the free constants until every row is within the band, and returns nil if it cannot.
func (t *tidier) settle(shape sum) *descent {
	d := newDescent(t.workspace, shape, t.mid, t.weights)
	if squares := d.run(12); !(squares <= inside*inside*float64(t.rows)) {
		return nil
	}
	for range 6 {
		worst := d.worst()
		if worst <= inside {
			return d
		}
		if len(d.unknowns) == 0 || !finite(worst) {
			break
		}
		changes, least := d.basis.Minimax(d.linearise())
		if least > inside && (d.isLinear() || least > 1.05 || least > worst-1e-4) {
			break
		}
		for j, u := range d.unknowns {
			u.value += changes[j]
		}
		d.measure()
	}
	return nil
}

func (d *descent) standardError(k int) float64 {
	row := d.basis.Sensitivity(k)
	if row == nil {
		return 1 + math.Abs(d.unknowns[k].value)
	}
	return floats.Norm(row, 2)
}

// tidiestBits is the length of an unknown's tidiest value within so many standard errors.
func (d *descent) tidiestBits(k int, errors float64) (bits, reach float64) {
	d.steps += 150
	value := d.unknowns[k].value
	reach = errors*d.standardError(k) + 1e-14*math.Abs(value)
	if found := formula.Tidiest(value-reach, value+reach, 1); len(found) > 0 {
		return found[0].Bits(), reach
	}
	return 60, reach
}

// surest returns the unknown whose tidiest value is least likely to be there by chance, of those
// that pass a test, or -1 if none does. It also returns the length of all those values.
func (d *descent) surest(errors float64, passes func(unknown) bool) (index int, bits float64) {
	index, least := -1, math.Inf(1)
	for k, u := range d.unknowns {
		if !passes(u) {
			continue
		}
		length, reach := d.tidiestBits(k, errors)
		bits += length
		doubt := length + math.Log2(reach/(reach+math.Abs(u.value)))
		if u.linear {
			doubt += 3 // the scale of a term is only tidy once all that is inside it is
		}
		if doubt < least || index < 0 {
			index, least = k, doubt
		}
	}
	return index, bits
}

func anyUnknown(unknown) bool { return true }

// fixRoughly fixes an unknown at its tidiest value within so many standard errors, and within a share of it.
func (d *descent) fixRoughly(k int, errors, share float64) {
	u := d.unknowns[k]
	*u.constant = fixed(formula.Roughly(u.value, min(share, errors*d.standardError(k)/math.Abs(u.value))))
}

// choice is a shape with some of its constants fixed, which still fits the band.
type choice struct {
	shape  sum
	spent  float64 // bits so far
	bound  float64 // bits at the end, at best
	next   int     // the unknown to fix next
	values []formula.Ratio
}

// consider settles a shape and works out what to try next.
func (t *tidier) consider(shape sum, spent float64) (choice, bool) {
	d := t.settle(shape)
	c := choice{shape: shape, spent: spent, bound: spent}
	if d == nil || len(d.unknowns) == 0 {
		return c, d != nil
	}
	residuals := d.linearise()
	var rest float64
	c.next, rest = d.surest(min(1.5, 12/math.Sqrt(float64(t.rows))), anyUnknown)
	c.bound += rest
	if c.bound > t.Limit+4 {
		return c, false
	}
	value := d.unknowns[c.next].value
	d.steps += 800 + d.rows*len(d.unknowns)
	lo, hi, ok := d.basis.Range(c.next, residuals, inside)
	if !ok {
		hi = d.standardError(c.next)
		lo = -hi
	}
	pad := 1e-13*math.Abs(value) + 1e-6*(hi-lo)
	if !d.isLinear() {
		pad += 0.1 * (hi - lo) // the range of the linearised curve is not quite that of the curve
	}
	c.values = formula.Tidiest(value+lo-pad, value+hi+pad, 2+t.Width)
	return c, true
}

// fixAll is a beam search over the values of the constants, one constant at a time.
func (t *tidier) fixAll(shape sum) []choice {
	first, ok := t.consider(shape.clone(), shape.bits(0))
	if !ok {
		return nil
	}
	beam := []choice{first}
	for range shape.unknowns() {
		var next []choice
		best := math.Inf(1)
		for _, c := range beam {
			for _, value := range c.values {
				if extra := value.Bits() - c.values[0].Bits(); c.bound+extra > min(best+t.Margin, t.Limit+4) {
					break
				}
				child := c.shape.clone()
				*child.unknowns()[c.next].constant = fixed(value)
				if followed, ok := t.consider(child, c.spent+spentOn(value)); ok {
					next = append(next, followed)
					best = min(best, followed.bound)
				}
			}
		}
		slices.SortStableFunc(next, func(a, b choice) int { return cmp.Compare(a.bound, b.bound) })
		beam = next[:min(len(next), t.Width)]
	}
	return beam
}

// spentOn is what a constant adds to a formula's length. Both 0 and 1 vanish from it.
func spentOn(value formula.Ratio) float64 {
	if value.D == 1 && value.N >= -1 && value.N <= 1 {
		return 0
	}
	return value.Bits()
}
