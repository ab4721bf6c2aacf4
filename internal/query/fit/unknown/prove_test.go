package unknown

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/savant/savant/internal/base/num"
)

// isAmong allows an end the leeway that the reference gives it.
func isAmong(ranges []Range, x, leeway float64) bool {
	return slices.ContainsFunc(ranges, func(r Range) bool {
		from, noFrom := strconv.ParseFloat(r.From, 64)
		to, noTo := strconv.ParseFloat(r.To, 64)
		slack := leeway * (to - from)
		if noFrom != nil || noTo != nil {
			slack = leeway * (1 + math.Abs(x))
		}
		return (noFrom != nil || x >= from-slack) && (noTo != nil || x <= to+slack)
	})
}

// The unknowns are in thousandths, so that brute force needs only whole numbers.
func TestACompleteAnswerHasAllThatBruteForceFinds(t *testing.T) {
	shapes := []struct {
		body string
		y    func(a, b, x int) int
	}{
		{"floor(a * floor(b * x))", func(a, b, x int) int { return a * (b * x / 1000) / 1000 }},
		{"floor(a * floor(b * x + 3))", func(a, b, x int) int { return a * (b*x/1000 + 3) / 1000 }},
		{"floor(a * x) + 3 * floor(b * x / 4)", func(a, b, x int) int { return a*x/1000 + 3*(b*x/4000) }},
		{"floor(a * (floor(b * x) mod 7 + x))", func(a, b, x int) int { return a * (b*x/1000%7 + x) / 1000 }},
	}
	domains := []struct {
		text   string
		leeway float64
	}{{"0.001..3 step 0.001", 0}, {"number", 0.01}}
	rng := rand.New(rand.NewPCG(5, 5))
	cases, complete := 0, 0
	for round := range 3 {
		for _, shape := range shapes[:len(shapes)-round] {
			a, b, rows := 300+10*rng.IntN(250), 300+10*rng.IntN(250), 10+rng.IntN(16)
			readings := make([]int, rows+1)
			for x := range readings {
				readings[x] = shape.y(a, b, x)
			}
			typos := rng.IntN(3) / 2
			readings[rows/2] += 40 * typos
			domain := domains[round/2]
			source := strings.ReplaceAll("input a: D = 1\ninput b: D = 1\ny = ", "D", domain.text) + shape.body
			name := fmt.Sprintf("%s over %s, a=%d b=%d, %d rows, %d typos", shape.body, domain.text, a, b, rows, typos)
			r, err := find(t, source, table(rows, func(x int) int { return readings[x] }))
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			cases++
			for _, u := range r.Unknowns {
				simplest, _ := num.Parse(u.Simplest)
				if r.Fits && !isAmong(u.Ranges, simplest.Float64(), domain.leeway) {
					t.Errorf("%s: %+v is outside its ranges", name, u)
				}
			}
			if !r.Complete {
				continue
			}
			complete++
			if r.Matched < rows-typos {
				t.Errorf("%s: got %+v", name, r)
			}
			for _, point := range bruteForce(shape.y, readings, rows-r.Matched) {
				for k, u := range r.Unknowns {
					if !isAmong(u.Ranges, float64(point[k])/1000, domain.leeway) {
						t.Fatalf("%s: %v fits, but the answer is %+v", name, point, r.Unknowns)
					}
				}
			}
		}
	}
	if 2*complete < cases {
		t.Errorf("only %d of %d answers are complete", complete, cases)
	}
}

// bruteForce returns the thousandths up to 3 that miss no more than so many readings.
func bruteForce(y func(a, b, x int) int, readings []int, allowed int) (points [][2]int) {
	for a := 1; a <= 3000; a++ {
		for b := 1; b <= 3000; b++ {
			misses := 0
			for x := len(readings) - 1; x > 0 && misses <= allowed; x-- {
				if y(a, b, x) != readings[x] {
					misses++
				}
			}
			if misses <= allowed {
				points = append(points, [2]int{a, b})
			}
		}
	}
	return points
}

func TestPatchesOnBothSidesOfARoundingAreFound(t *testing.T) {
	source := "input a: 0..2 step 0.001 = 1\ninput b: 0..4 step 0.01 = 1\ninput c: 0..10 step 0.1 = 1\ny = floor(a * floor(b * x + c))"
	r, err := find(t, source, table(40, func(x int) int { return (235*x + 700) / 100 * 9 / 10 }))
	if err != nil || !r.Complete || r.Matched != 40 {
		t.Fatalf("got %+v, %v", r, err)
	}
	for a := range 2001 {
		for b := range 401 {
			for c := range 101 {
				x := 40
				for x > 0 && (b*x+10*c)/100*a/1000 == (235*x+700)/100*9/10 {
					x--
				}
				if x > 0 {
					continue
				}
				for k, v := range []float64{float64(a) / 1000, float64(b) / 100, float64(c) / 10} {
					if !isAmong(r.Unknowns[k].Ranges, v, 0) {
						t.Fatalf("%d, %d, %d fits, but the answer is %+v", a, b, c, r.Unknowns)
					}
				}
			}
		}
	}
}

func TestOnlyAProofMakesAnAnswerComplete(t *testing.T) {
	squares := table(12, func(x int) int { return x * x })
	r, err := find(t, "a = 1\nb = 1\ny = a * x + b", squares, "a", "b")
	if err != nil || r.Fits || !r.Complete || r.Reach != "1000000000" {
		t.Errorf("no line gives squares, but got %+v, %v", r, err)
	}
	// No interval can be written into a text, so nothing is ruled out.
	r, err = find(t, "a = 1\ny = to_number(\"{floor(a)}\") * x^2", squares, "a")
	if err != nil || !r.Fits || r.Complete {
		t.Errorf("got %+v, %v", r, err)
	}
}

// By hand, each n gives its table, but a limit or an undecided rounding hides that.
func TestARowThatIsLeftOpenRulesNothingOut(t *testing.T) {
	cases := []struct {
		body     string
		n, slope int
	}{
		{"if n == 35 then n * x * 2^(10^n) / 2^(10^n) else -1", 35, 35},
		{"ceil(ln(n^x) / ln(10))", 100, 2},
	}
	for _, domain := range []string{"1..200", "1..1_000_000"} {
		for _, c := range cases {
			r, err := find(t, "input n: "+domain+" = 1\ny = "+c.body, table(10, func(x int) int { return c.slope * x }), "n")
			if err != nil || r.Complete && !isAmong(r.Unknowns[0].Ranges, float64(c.n), 0) {
				t.Errorf("%s over %s: got %+v, %v", c.body, domain, r, err)
			}
		}
	}
}

// Under floor, a = 3.09 gives the table too. So a proof under round must name its rounding, unless the model has its own.
func TestAProofNamesTheRoundingThatItRestsOn(t *testing.T) {
	for body, want := range map[string]bool{"a * x": true, "floor(a * x)": false} {
		r, err := find(t, "a = 1\ny = "+body, table(10, func(x int) int { return 3 * x }), "a")
		if err != nil || !r.Complete || r.Rounding != "round" || r.RoundingMatters != want {
			t.Errorf("%s: got %+v, %v", body, r, err)
		}
	}
}
