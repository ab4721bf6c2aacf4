package curve

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/savant/savant/internal/query/fit/work"
)

// walk returns shapes along random chains of edits.
func walk(t *testing.T) (*Data, []sum) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 1))
	d := &Data{Inputs: make([][]float64, 2), IsChoice: make([]bool, 2)}
	for i := range 24 {
		x, u := float64(1+i), float64(1+i%3)
		d.Inputs[0], d.Inputs[1] = append(d.Inputs[0], x), append(d.Inputs[1], u)
		d.Mid, d.Half = append(d.Mid, math.Round(40*x*u/(x+9))), append(d.Half, 0.5)
	}
	d.work = work.Options{}.Start(t.Context())
	d.prepare()
	var shapes []sum
	for range 30 {
		f := d.fit(sum{product(free(1))}, slices.Repeat([]float64{1}, 24), 1)
		for range 4 {
			children := d.children(f)
			if next := d.fit(children[random.IntN(len(children))], f.weights, 1); next != nil {
				f, shapes = next, append(shapes, next.shape)
			}
		}
	}
	return d, shapes
}

func valuesOf(s sum) []float64 { return slices.Clone((&workspace{rows: 24}).evaluate(s)) }

func TestDerivativesAgreeWithDifferences(t *testing.T) {
	_, shapes := walk(t)
	for _, s := range shapes {
		w := &workspace{rows: 24}
		w.evaluate(s)
		for j, u := range s.unknowns() {
			value, nudge := u.value, 1e-7*math.Abs(u.value)+1e-12
			u.value = value + nudge
			above := valuesOf(s)
			u.value = value - nudge
			below := valuesOf(s)
			u.value = value
			for i, got := range w.derivatives[j] {
				if change := above[i] - below[i]; math.Abs(2*nudge*got-change) > 1e-3*math.Abs(change)+1e-8 {
					t.Fatalf("%s, constant %d: slope %v, want %v", s.signature(), j, got, change/(2*nudge))
				}
			}
		}
	}
}

func TestEverySpellingAndItsFormulaIsTheSameCurve(t *testing.T) {
	d, shapes := walk(t)
	for _, s := range shapes {
		want := valuesOf(s)
		for _, spelling := range s.spellings(8) {
			if strings.Contains(spelling.signature(), " - 1}") {
				continue // it counts from 1, and has yet to be fitted
			}
			if slices.ContainsFunc(spelling.unknowns(), func(u unknown) bool { return math.Abs(math.Log10(math.Abs(u.value))) > 4 }) {
				continue // beyond what a ratio holds to this precision
			}
			for i, got := range spelling.expr(1e-10).Values(d.Inputs) {
				if math.Abs(got-want[i]) > 1e-3*(1+math.Abs(want[i])) {
					t.Fatalf("%v gives %v for %v in %s", spelling.expr(1e-4), got, want[i], s.signature())
				}
			}
		}
	}
}
