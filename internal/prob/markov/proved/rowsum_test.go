package proved

import (
	"math/rand/v2"
	"testing"
)

// The numbers are small and whole, so that no order of adding them rounds.
func TestRowsAreSummedAndComparedAsTheyWouldBeOneByOne(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	random := func() Bounds { return Bounds{float64(r.IntN(9)), float64(r.IntN(99))} }
	for range 500 {
		var sum, options RowSum
		aim, base := Aim(r.IntN(3)), Bounds{}
		if r.IntN(2) == 0 {
			base = random()
		}
		wantSum, wantBest := [3]Bounds{base, base, base}, [3]Bounds{base, base, base}
		weight := 1.0
		for range r.IntN(16) {
			if r.IntN(4) == 0 {
				weight = float64(1 + r.IntN(2))
			}
			row := []Bounds{random(), random(), random()}
			sum.Add(weight, row)
			options.Add(weight-1, row)
			for i, x := range row {
				wantSum[i] = wantSum[i].Plus(weight, x)
				wantBest[i] = aim.Best(wantBest[i], x.Shifted(weight-1))
			}
		}
		var gotSum, gotBest [3]Bounds
		sum.Into(gotSum[:], base)
		options.BestInto(gotBest[:], base, aim)
		if gotSum != wantSum || gotBest != wantBest {
			t.Fatalf("got %v and %v, want %v and %v", gotSum, gotBest, wantSum, wantBest)
		}
	}
}
