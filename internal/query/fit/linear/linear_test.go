package linear

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize/convex/lp"
)

func basisOf(columns ...[]float64) *Basis {
	b := new(Basis)
	for _, column := range columns {
		b.Add(slices.Clone(column))
	}
	return b
}

func TestSolveLeavesOutADependentColumn(t *testing.T) {
	got := basisOf([]float64{1, 1, 1}, []float64{2, 2, 2}, []float64{0, 1, 2}).Solve([]float64{5, 8, 11})
	for i, want := range []float64{5, 0, 3} {
		if math.Abs(got[i]-want) > 1e-12 {
			t.Fatalf("got %v", got)
		}
	}
}

// For a line, each pair of points bounds the slope, and each triple bounds the worst residual.
func TestProgramsAgreeWithBruteForceOnLines(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		var ones, x, y []float64
		for i := range 4 + random.IntN(12) {
			ones, x = append(ones, 1), append(x, float64(i)+random.Float64()/2)
			y = append(y, 3*x[i]+7+2*random.Float64()-1)
		}
		least, most, worst := math.Inf(-1), math.Inf(1), 0.0
		for k := range x {
			for i := range k {
				least, most = max(least, (y[k]-y[i]-2)/(x[k]-x[i])), min(most, (y[k]-y[i]+2)/(x[k]-x[i]))
				for j := i + 1; j < k; j++ {
					worst = max(worst, math.Abs(y[j]-y[i]-(y[k]-y[i])*(x[j]-x[i])/(x[k]-x[i]))/2)
				}
			}
		}
		b := basisOf(ones, x)
		if lo, hi, ok := b.Range(1, y, 1); !ok || math.Abs(lo-least) > 1e-7 || math.Abs(hi-most) > 1e-7 {
			t.Fatalf("slopes from %v to %v, want %v to %v", lo, hi, least, most)
		}
		if _, got := b.Minimax(y); math.Abs(got-worst) > 1e-7 {
			t.Fatalf("worst residual %v, want %v", got, worst)
		}
		if _, _, ok := b.Range(1, y, 0.99*worst); ok {
			t.Fatal("a band that is too narrow gave a range")
		}
	}
}

// cubic returns the columns and the rounded values of a typical fit.
func cubic(rows int) (columns [][]float64, y []float64) {
	columns = make([][]float64, 4)
	for i := range rows {
		x := float64(i+1) / float64(rows)
		for power := range columns {
			columns[power] = append(columns[power], math.Pow(x, float64(power)))
		}
		y = append(y, math.Round(900*x*x*x+70*x+3))
	}
	return columns, y
}

// gonumMinimax solves the dual program, which is the smaller in standard form.
func gonumMinimax(columns [][]float64, y []float64) (float64, error) {
	a := mat.NewDense(len(columns)+1, 2*len(y), nil)
	cost, b := make([]float64, 2*len(y)), make([]float64, len(columns)+1)
	for i := range cost {
		sign := float64(1 - i%2*2)
		cost[i] = sign * y[i/2]
		a.Set(len(columns), i, 1)
		for j, column := range columns {
			a.Set(j, i, sign*column[i/2])
		}
	}
	b[len(columns)] = 1
	least, _, err := lp.Simplex(cost, a, b, 1e-10, nil)
	return -least, err
}

func TestMinimaxAgreesWithGonum(t *testing.T) {
	columns, y := cubic(60)
	want, err := gonumMinimax(columns, y)
	if _, got := basisOf(columns...).Minimax(y); err != nil || math.Abs(got-want) > 1e-7 {
		t.Errorf("got %v, want %v (%v)", got, want, err)
	}
}

func BenchmarkAgainstGonum(b *testing.B) {
	columns, y := cubic(60)
	a := mat.NewDense(len(columns), len(y), slices.Concat(columns...)).T()
	for name, run := range map[string]func(){
		"minimax":       func() { basisOf(columns...).Minimax(y) },
		"gonum minimax": func() { _, _ = gonumMinimax(columns, y) },
		"squares":       func() { basisOf(columns...).Solve(slices.Clone(y)) },
		"gonum squares": func() { _ = new(mat.VecDense).SolveVec(a, mat.NewVecDense(len(y), y)) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run()
			}
		})
	}
}
