package curve

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/savant/savant/internal/query/fit/linear"
	"github.com/savant/savant/internal/query/fit/work"
)

// workspace evaluates shapes on the first rows of the data, with the derivative by each free constant.
type workspace struct {
	rows        int
	work        *work.Budget
	steps       int // of work, that it has not yet been charged
	memory      []float64
	used        int
	derivatives [][]float64
	basis       linear.Basis
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// workspace lends one, which must be released.
func (d *Data) workspace(rows int) *workspace {
	w := workspaces.Get().(*workspace)
	w.rows, w.work, w.steps = rows, d.work, 0
	return w
}

func (w *workspace) release() {
	w.work.Spend(w.steps)
	workspaces.Put(w)
}

// take returns memory that is not cleared, and lasts until the next evaluation.
func (w *workspace) take(n int) []float64 {
	if w.used+n > len(w.memory) {
		w.memory, w.used = make([]float64, 2*len(w.memory)+16*n), 0
	}
	w.used += n
	w.steps += 2 + n/3
	return w.memory[w.used-n : w.used : w.used]
}

func (w *workspace) filled(x float64) []float64 {
	v := w.take(w.rows)
	for i := range v {
		v[i] = x
	}
	return v
}

func (w *workspace) derivative() []float64 {
	w.derivatives = append(w.derivatives, w.take(w.rows))
	return w.derivatives[len(w.derivatives)-1]
}

func (w *workspace) evaluate(s sum) []float64 {
	w.used, w.derivatives = 0, w.derivatives[:0]
	return w.sum(s)
}

func (w *workspace) sum(s sum) []float64 {
	total := w.filled(0)
	for _, t := range s {
		first, values := len(w.derivatives), w.filled(1)
		for i := range t.factors {
			own := len(w.derivatives)
			next := w.factor(&t.factors[i])
			for _, d := range w.derivatives[first:own] {
				floats.Mul(d, next)
			}
			for _, d := range w.derivatives[own:] {
				floats.Mul(d, values)
			}
			floats.Mul(values, next)
		}
		w.addTerm(total, t, values, first)
	}
	return total
}

// addTerm applies a term's coefficient to the product of its factors, and to their derivatives from first on.
func (w *workspace) addTerm(total []float64, t term, values []float64, first int) {
	if t.key == nil {
		coef := t.coefs[0]
		for _, d := range w.derivatives[first:] {
			floats.Scale(coef.value, d)
		}
		if coef.free {
			w.derivatives = append(w.derivatives, values)
		}
		floats.AddScaled(total, coef.value, values)
		return
	}
	coefs := w.take(w.rows)
	for i := range coefs {
		coefs[i] = t.coefs[t.key.index[i]].value
		total[i] += coefs[i] * values[i]
	}
	for _, d := range w.derivatives[first:] {
		floats.Mul(d, coefs)
	}
	for entry, coef := range t.coefs {
		if !coef.free {
			continue
		}
		d := w.derivative()
		for i := range d {
			d[i] = 0
			if t.key.index[i] == entry {
				d[i] = values[i]
			}
		}
	}
}

func (w *workspace) factor(f *factor) []float64 {
	if f.kind == growth {
		return w.growth(f)
	}
	first := len(w.derivatives)
	var base, logs []float64
	if f.column != nil {
		base, logs = f.column.values[:w.rows], f.column.logs[:w.rows]
	} else {
		base = w.sum(f.inner)
	}
	if f.kind == power && f.c.is(1) {
		return base
	}
	if logs == nil && (f.kind == logarithm || f.c.free || f.c.exact.D > 2) {
		logs = w.take(w.rows)
		for i, x := range base {
			logs[i] = math.Log(x)
		}
	}
	values := w.take(w.rows)
	if f.kind == logarithm {
		scale := 1 / math.Log(f.radix)
		floats.ScaleTo(values, scale, logs)
		w.chain(first, func(i int) float64 { return scale / base[i] })
		return values
	}
	raise(values, base, logs, f.c)
	w.chain(first, func(i int) float64 {
		if base[i] == 0 {
			return 0
		}
		return f.c.value * values[i] / base[i]
	})
	if f.c.free {
		d := w.derivative()
		for i, y := range values {
			d[i] = 0
			if y != 0 {
				d[i] = y * logs[i]
			}
		}
	}
	return values
}

// chain multiplies the derivatives from first on by the slope of the function around them.
func (w *workspace) chain(first int, slope func(row int) float64) {
	if first == len(w.derivatives) {
		return
	}
	slopes := w.take(w.rows)
	for i := range slopes {
		slopes[i] = slope(i)
	}
	for _, d := range w.derivatives[first:] {
		floats.Mul(d, slopes)
	}
}

func raise(values, base, logs []float64, exponent constant) {
	if exponent.free || exponent.exact.D > 2 {
		for i := range values {
			values[i] = math.Exp(exponent.value * logs[i])
		}
		return
	}
	times := max(exponent.exact.N, -exponent.exact.N)
	for i, x := range base {
		if exponent.exact.D == 2 {
			x = math.Sqrt(x)
		}
		y := 1.0
		for n := times; n > 0; n, x = n/2, x*x {
			if n%2 == 1 {
				y *= x
			}
		}
		if exponent.value < 0 {
			y = 1 / y
		}
		values[i] = y
	}
}

func (w *workspace) growth(f *factor) []float64 {
	rate, slope := math.Log(f.c.value), 1/f.c.value
	if f.radix != 0 {
		slope = math.Log(f.radix)
		rate = slope * f.c.value
	}
	values := w.take(w.rows)
	for i := range values {
		values[i] = math.Exp(rate * f.column.values[i])
	}
	if f.c.free {
		d := w.derivative()
		for i, y := range values {
			d[i] = y * slope * f.column.values[i]
		}
	}
	return values
}
