package linear

import (
	"context"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/savant/savant/internal/base/budget"
)

func meter() *budget.Meter { return budget.NewMeter(context.Background(), budget.Limits{}, nil) }

type move struct {
	from, to int32
	weight   *big.Int
}

type system struct {
	totals []*big.Int
	list   []move
}

func (s *system) moves(visit func(from, to int32, weight *big.Int)) {
	for _, m := range s.list {
		visit(m.from, m.to, m.weight)
	}
}

func (s *system) add(from, to int, weight *big.Int) {
	s.totals[from].Add(s.totals[from], weight)
	if to >= 0 {
		s.list = append(s.list, move{int32(from), int32(to), weight})
	}
}

func newSystem(n int) *system {
	s := &system{}
	for range n {
		s.totals = append(s.totals, new(big.Int))
	}
	return s
}

func randomNumber(r *rand.Rand, bits int) *big.Int {
	x := big.NewInt(1 + r.Int64N(9))
	for x.BitLen() < bits {
		x.Lsh(x, 8).Add(x, big.NewInt(r.Int64N(256)))
	}
	return x
}

// randomSystem is a ring with more moves at random, and a way out of its first row.
func randomSystem(r *rand.Rand, n, bits int) *system {
	s := newSystem(n)
	s.add(0, -1, randomNumber(r, bits))
	for i := range n {
		s.add(i, (i+1)%n, randomNumber(r, bits))
		for range r.IntN(4) {
			s.add(i, r.IntN(n+1)-1, randomNumber(r, bits))
		}
	}
	return s
}

// rowsOf gives each row its own list of chances.
func rowsOf(n int, row func(i int) (columns []int32, chances []float64)) *Rows {
	rows := &Rows{Start: []int32{0}}
	for i := range n {
		columns, chances := row(i)
		rows.Columns, rows.Chances = append(rows.Columns, columns...), append(rows.Chances, chances)
		rows.Start, rows.Lists = append(rows.Start, int32(len(rows.Columns))), append(rows.Lists, int32(i))
	}
	return rows
}

func (s *system) floats() *Rows {
	return rowsOf(len(s.totals), func(i int) (columns []int32, chances []float64) {
		total := s.totals[i].Int64()
		left := total
		for _, m := range s.list {
			if int(m.from) == i {
				columns, chances = append(columns, m.to), append(chances, float64(m.weight.Int64())/float64(total))
				left -= m.weight.Int64()
			}
		}
		return append(columns, int32(len(s.totals))), append(chances, float64(left)/float64(total))
	})
}

func TestExactSolutionsSatisfyTheEquations(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for trial := range 120 {
		n, direction := 1+r.IntN(40), Direction(trial%2 == 0)
		s := randomSystem(r, n, []int{1, 1, 60, 130}[r.IntN(4)])
		solver := NewExact(meter(), s.totals, s.moves, direction)
		for _, bits := range []int{1, 3000, 70} {
			b, x := make([]*big.Int, n), make([]*big.Int, n)
			for i := range b {
				b[i] = randomNumber(r, bits)
				b[i].Mul(b[i], big.NewInt(r.Int64N(3)-1))
				x[i] = new(big.Int).Set(b[i])
			}
			denominator := solver.Solve(x)
			sums := make([]big.Int, n)
			for _, m := range s.list {
				i, j := m.from, m.to
				if direction == Forward {
					i, j = j, i
				}
				sums[i].Add(&sums[i], new(big.Int).Mul(m.weight, x[j]))
			}
			for i := range b {
				sums[i].Add(&sums[i], new(big.Int).Mul(b[i], denominator))
				if denominator.Sign() <= 0 || sums[i].Cmp(new(big.Int).Mul(s.totals[i], x[i])) != 0 {
					t.Fatalf("trial %d: equation %d of %d does not hold", trial, i, n)
				}
			}
		}
	}
}

func TestAPivotThatThePrimeDivides(t *testing.T) {
	const n = 2 * tinySystem
	s := newSystem(n)
	b := make([]*big.Int, n)
	for i := range n {
		s.add(i, (i+1)%n, big.NewInt(int64(firstPrime)-1))
		s.add(i, -1, big.NewInt(1))
		b[i] = big.NewInt(1)
	}
	if denominator := NewExact(meter(), s.totals, s.moves, Backward).Solve(b); b[3].Cmp(denominator) != 0 {
		t.Errorf("the chance to leave is %v/%v", b[3], denominator)
	}
}

func TestEveryFloatMethodAgreesWithExact(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for trial := range 12 {
		n, direction := []int{3, 30, 450}[trial%3], Direction(trial%2 == 0)
		s := randomSystem(r, n, 1)
		exact, b := make([]*big.Int, n), make([]float64, n)
		for i := range b {
			b[i] = float64(r.IntN(5))
			if exact[i] = big.NewInt(int64(b[i])); direction == Backward {
				exact[i].Mul(exact[i], s.totals[i])
			}
		}
		denominator := NewExact(meter(), s.totals, s.moves, direction).Solve(exact)
		rows := s.floats()
		a, leaks := rows.spelledOut()
		for name, solver := range map[string]Float{
			"elimination": NewFloat(meter(), rows, direction),
			"sweeps":      newSweeper(meter(), rows, direction),
			"multigrid":   newMultigrid(meter(), a, leaks, direction),
		} {
			x := append([]float64(nil), b...)
			solver.Solve(x)
			for i := range x {
				numerator := exact[i]
				if direction == Forward {
					numerator = new(big.Int).Mul(numerator, s.totals[i])
				}
				if want, _ := new(big.Rat).SetFrac(numerator, denominator).Float64(); math.Abs(x[i]-want) > 1e-10*want {
					t.Fatalf("trial %d, %s: x[%d] = %v, want %v", trial, name, i, x[i], want)
				}
			}
		}
	}
}

// walk steps to a neighbour on a grid until it falls off the left or the right. Top and bottom are joined.
func walk(width, height int, right float64) *Rows {
	n, chances := width*height, []float64{0.5 - right, right, 0.25, 0.25}
	return rowsOf(n, func(i int) ([]int32, []float64) {
		columns := []int32{int32(i - 1), int32(i + 1), int32((i + width) % n), int32((i + n - width) % n)}
		switch i % width {
		case 0:
			columns[0] = int32(n)
		case width - 1:
			columns[1] = int32(n)
		}
		return columns, chances
	})
}

func TestLargeWalksLastAsLongAsTheGamblersRuin(t *testing.T) {
	for _, c := range []struct {
		width, height int
		right         float64
	}{{160, 160, 0.25}, {30_000, 1, 0.25}, {40, 600, 0.45}} {
		x, ends := float64(c.width/2+1), float64(c.width+1)
		want := 2 * x * (ends - x)
		if left := 0.5 - c.right; left != c.right {
			win := (1 - math.Pow(left/c.right, x)) / (1 - math.Pow(left/c.right, ends))
			want = (ends*win - x) / (c.right - left)
		}
		rows := walk(c.width, c.height, c.right)
		steps, visits := make([]float64, rows.size()), make([]float64, rows.size())
		for i := range steps {
			steps[i] = 1
		}
		visits[c.width/2] = 1
		ones := append([]float64(nil), steps...)
		NewFloat(meter(), rows, Backward).Solve(steps)
		NewFloat(meter(), rows, Forward).Solve(visits)
		for _, got := range []float64{steps[c.width/2], inner(visits, ones)} {
			if math.Abs(got-want) > 1e-9*want {
				t.Errorf("%+v: %v steps, want %v", c, got, want)
			}
		}
	}
}

// Each stage of this fight has three rows, which mostly lead round to one another.
func TestSweepsRoundRingsAgreeWithElimination(t *testing.T) {
	const stages = 500
	rows := rowsOf(3*stages, func(i int) ([]int32, []float64) {
		stage, row := int32(i-i%3), int32(i)
		return []int32{stage + (row+1)%3, min(row+4, 3*stages), min(row+8, 3*stages), max(row-5, 0)}, []float64{0.7, 0.15, 0.1, 0.05}
	})
	rows, _ = rows.inOrder(downstreamOrder(meter(), rows))
	for _, direction := range []Direction{Forward, Backward} {
		s := newSweeper(meter(), rows, direction)
		got := slices.Repeat([]float64{1, 0, 0, 2}, 3*stages/4)
		want := slices.Clone(got)
		a, leaks := rows.spelledOut()
		factorFloat(meter(), a, leaks, direction, mostWork).Solve(want)
		if !s.settle(got) || len(s.rings) != stages {
			t.Fatalf("direction %v: no answer, or only %d rings", direction, len(s.rings))
		}
		for i := range got {
			if math.Abs(got[i]/want[i]-1) > 1e-10 {
				t.Fatalf("direction %v, row %d: got %v, want %v", direction, i, got[i], want[i])
			}
		}
	}
}
