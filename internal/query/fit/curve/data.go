package curve

import (
	"math"
	"slices"
	"sync"

	"github.com/savant/savant/internal/query/fit/formula"
	"github.com/savant/savant/internal/query/fit/work"
)

// Data is what a curve should pass through. Shapes are explored on the first
// rows only, so the rows should come in an order that spreads those over the range.
type Data struct {
	Inputs    [][]float64 // a column for each
	IsChoice  []bool      // for each input: its values only name categories
	Mid, Half []float64   // the middle of each row's band, and half its width

	work       *work.Budget
	magnitudes []float64 // the size of each row's value, kept away from 0
	numbers    []*column
	keys       []*key
	stairs     map[*column][]stair // of each of the numbers

	mu      sync.Mutex
	columns map[string]*column
}

// column is an input, or a formula of the inputs with no free constant.
type column struct {
	expr         *formula.Expr
	name         string
	bits         float64
	values, logs []float64
	least, most  float64
	fromOne      *column // for an input that may count levels: the input less 1
}

// key is a column with so few values that each can have a constant of its own.
type key struct {
	*column
	sources []*column // the inputs that it is made of
	marks   []formula.Ratio
	index   []int // of each row's value among the marks
}

// column returns the one column for a formula.
func (d *Data) column(e *formula.Expr) *column {
	name := e.String()
	d.mu.Lock()
	defer d.mu.Unlock()
	if c := d.columns[name]; c != nil {
		return c
	}
	c := &column{expr: e, name: "{" + name + "}", bits: e.Bits(len(d.Inputs)), values: e.Values(d.Inputs)}
	c.least, c.most = slices.Min(c.values), slices.Max(c.values)
	for _, x := range c.values {
		c.logs = append(c.logs, math.Log(x))
	}
	d.columns[name] = c
	return c
}

// reach is the largest size of the column's values.
func (c *column) reach() float64 { return max(c.most, -c.least) }

// Distinct returns the different values of a column, in order.
func Distinct(values []float64) []float64 {
	return slices.CompactFunc(slices.Sorted(slices.Values(values)), func(a, b float64) bool { return math.Abs(a-b) <= formula.Blur(a) })
}

func (d *Data) prepare() {
	d.columns, d.stairs = map[string]*column{}, map[*column][]stair{}
	for _, y := range d.Mid {
		d.magnitudes = append(d.magnitudes, math.Abs(y))
	}
	floor := slices.Sorted(slices.Values(d.magnitudes))[len(d.Mid)/5]
	for i := range d.magnitudes {
		d.magnitudes[i] += floor + d.Half[i]
	}
	for i := range d.Inputs {
		c := d.column(formula.Input(i))
		if c.least == c.most {
			continue
		}
		if !d.IsChoice[i] {
			d.numbers = append(d.numbers, c)
		}
		if len(d.Inputs) > 1 {
			d.addKey(c, c)
		}
	}
	for i, a := range d.numbers {
		if a.least >= 1 {
			a.fromOne = d.column(a.expr.Plus(-1))
		}
		d.stairs[a] = d.listStairs(a)
		for _, b := range d.numbers[:i] {
			d.addKey(d.column(a.expr.Minus(b.expr)), a, b)
			d.addKey(d.column(formula.Add(b.expr, a.expr)), a, b)
		}
	}
}

func (d *Data) addKey(c *column, sources ...*column) {
	const mostEntries = 24
	values := Distinct(c.values)
	if len(values) < 2 || len(values) > min(mostEntries, len(d.Mid)/2) {
		return
	}
	k := &key{column: c, sources: sources}
	for _, x := range values {
		k.marks = append(k.marks, formula.Roughly(x, 1e-12))
	}
	if len(sources) > 1 && !formula.Consecutive(k.marks) {
		return
	}
	for _, x := range c.values {
		i, _ := slices.BinarySearch(values, x-2*formula.Blur(x))
		k.index = append(k.index, i)
	}
	d.keys = append(d.keys, k)
}

// sampleSize is how many rows shapes are explored on.
func (d *Data) sampleSize() int { return min(len(d.Mid), 32+24*min(len(d.Inputs), 4)) }
