// Package sample makes up formulas of the kinds that games use, and tables of their values, to test recovery on.
// Formulas are written as text and evaluated by the exact engine, so nothing here is shared with the search.
package sample

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
)

// Case is a formula with some of its values.
type Case struct {
	Kind    string
	Formula string   // of Inputs
	Inputs  []string // whole numbers
	CSV     string   // the observed rows, with the result in the column y
	Typos   int      // how many of them were spoiled

	unseen [][]int64 // inputs that are not in the table, up to twice its range
	wanted []num.Num
}

// New returns the case with that number. The kinds take turns.
func New(seed uint64, number int) Case {
	m := &maker{rand.New(rand.NewPCG(seed, uint64(number)))}
	kind := kinds[number%len(kinds)]
	for {
		if c, ok := m.tabulate(kind.make(m)); ok {
			c.Kind = kind.name
			return c
		}
	}
}

// draft is a formula, with the greatest value of each input. All start at 1.
type draft struct {
	formula    string
	ranges     []int
	isComplete bool                        // every input in range is observed
	game       func(point []int64) float64 // gives the readings, if the exact formula does not
}

// tabulate fails if the formula has too few different values, or ones that are too large.
func (m *maker) tabulate(d draft) (Case, bool) {
	c := Case{Formula: d.formula, Inputs: []string{"x", "u", "v"}[:len(d.ranges)]}
	points, observed := m.points(d)
	model := "y = " + d.formula
	for _, name := range c.Inputs {
		model += "\ninput " + name + ": integer = 1"
	}
	values, err := Evaluate(model, "y", c.Inputs, points)
	if err != nil || len(slices.CompactFunc(slices.SortedFunc(slices.Values(values[:observed]), num.Num.Cmp), equal)) < 8 {
		return c, false
	}
	c.unseen, c.wanted = points[observed:], values[observed:]
	if m.IntN(5) == 0 {
		c.Typos = 1 + m.IntN(2)
	}
	c.CSV = strings.Join(c.Inputs, ",") + ",y\n"
	for row, point := range points[:observed] {
		text, ends := values[row].Terminating()
		if d.game != nil {
			text = strconv.FormatFloat(d.game(point), 'f', -1, 64)
		}
		if !ends || len(text) > 11 {
			return c, false
		}
		if row >= observed-c.Typos {
			text = m.spoil(text)
		}
		for _, x := range point {
			c.CSV += strconv.FormatInt(x, 10) + ","
		}
		c.CSV += text + "\n"
	}
	return c, true
}

func equal(a, b num.Num) bool { return a.Cmp(b) == 0 }

// points returns different inputs in a random order, but for the extremes, and how many of them are to be observed.
// Those beyond the range come last. An input with few values is the key of a table, and has none beyond.
func (m *maker) points(d draft) (points [][]int64, observed int) {
	const mostKeys, beyond = 6, 100
	ranges := d.ranges
	total := 1
	for _, size := range ranges {
		total *= size
	}
	seen := map[int]bool{}
	for n := 0; len(points) < min(total, 500); n = m.IntN(total) {
		if len(points) == 1 {
			n = total - 1
		}
		if seen[n] {
			continue
		}
		seen[n] = true
		var point []int64
		for _, size := range ranges {
			point, n = append(point, int64(1+n%size)), n/size
		}
		points = append(points, point)
	}
	observed = min(total*2/3, 50*len(ranges)+10)
	if d.isComplete {
		observed = total
	}
	for i := range beyond {
		point := []int64{int64(ranges[0] + 1 + i*ranges[0]/beyond)}
		for _, size := range ranges[1:] {
			if size > mostKeys {
				size *= 2
			}
			point = append(point, int64(1+m.IntN(size)))
		}
		points = append(points, point)
	}
	return points, observed
}

// spoil changes one digit.
func (m *maker) spoil(text string) string {
	for digits := []byte(text); ; {
		if i := m.IntN(len(digits)); digits[i] >= '0' {
			digits[i] = '1' + (digits[i]-'0'+byte(m.IntN(8)))%9
			return string(digits)
		}
	}
}

// IsRight reports whether a model's y agrees with the formula on all the inputs that were not observed.
func (c Case) IsRight(model string) bool {
	values, err := Evaluate(model, "y", c.Inputs, c.unseen)
	return err == nil && slices.EqualFunc(values, c.wanted, equal)
}

// Evaluate returns a model's exact result at each point.
func Evaluate(source, result string, inputs []string, points [][]int64) ([]num.Num, error) {
	model, err := resolve.Source{}.Parse("", source)
	if err != nil {
		return nil, err
	}
	program, err := model.Compile(resolve.Request{Exprs: []string{result}, Vary: inputs})
	if err != nil {
		return nil, err
	}
	machine := eval.New(program, eval.Options{})
	values := make([]num.Num, len(points))
	for row, point := range points {
		for i, x := range point {
			machine.Set(i, value.Int(x))
		}
		answer, err := machine.Eval(context.Background(), 0)
		if err != nil {
			return nil, err
		}
		values[row], _ = answer.Value.Num()
		if !values[row].IsExact() {
			return nil, fmt.Errorf("the result is not exact at %v", point)
		}
	}
	return values, nil
}
