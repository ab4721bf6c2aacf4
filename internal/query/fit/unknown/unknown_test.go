package unknown

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/fit/work"
	"github.com/savant/savant/internal/table/read"
)

func find(t *testing.T, source, csv string, unknowns ...string) (*Result, error) {
	t.Helper()
	model, err := resolve.Source{}.Parse("", "input x: 1..999 = 1\n"+source)
	if err != nil {
		t.Fatal(err)
	}
	records, err := read.ReadRecords("t.csv", []byte(csv), read.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return Find(t.Context(), model, Request{
		Records: records, Target: "y", Unknowns: unknowns, Options: work.Options{Time: -1}, Rounding: []num.Rounding{num.HalfAway, num.Floor},
	})
}

func table(rows int, y func(x int) int) string {
	csv := "x,y\n"
	for x := 1; x <= rows; x++ {
		csv += fmt.Sprintf("%d,%d\n", x, y(x))
	}
	return csv
}

func TestASlowModelIsStopped(t *testing.T) {
	model, _ := resolve.Source{}.Parse("", "input x: 1..99 = 1\na = 1\ny = sum([sum([i * a mod 7 for i in 1..n]) for n in 1..100000 + x])")
	records, _ := read.ReadRecords("t.csv", []byte(table(50, func(x int) int { return x })), read.Options{})
	_, err := Find(t.Context(), model, Request{
		Records: records, Target: "y", Unknowns: []string{"a"}, Options: work.Options{Time: 10 * time.Millisecond, Patient: true}, Rounding: []num.Rounding{num.Floor},
	})
	if !strings.Contains(fmt.Sprint(err), "takes too long to work out 50 rows") {
		t.Errorf("got %v", err)
	}
}

func wantRange(t *testing.T, u Unknown, lo, hi float64) {
	t.Helper()
	from, _ := strconv.ParseFloat(u.Ranges[0].From, 64)
	to, _ := strconv.ParseFloat(u.Ranges[0].To, 64)
	if slack := (hi - lo) / 30; math.Abs(from-lo) > slack || math.Abs(to-hi) > slack {
		t.Errorf("%s: got %v, want %v to %v", u.Name, u.Ranges, lo, hi)
	}
}

func TestListedValuesComeAsRuns(t *testing.T) {
	// floor(k / 10) is 3 from 30 to 39, and floor(3 * k / 10) is 10 from 34 to 36.
	r, err := find(t, "input k: 0..100 = 1\ny = floor(k * x / 10)", "x,y\n1,3\n3,10\n")
	if err != nil || !slices.Equal(r.Unknowns[0].Ranges, []Range{{"34", "36"}}) || r.Unknowns[0].Simplest != "35" || r.Combinations != 3 {
		t.Fatalf("got %+v, %v", r, err)
	}
}

func TestRangesOfALineAgreeWithItsPairsOfPoints(t *testing.T) {
	for _, line := range []struct{ rows, slope, base int }{{15, 23_500_000, 70_000_000}, {40, 7_310_000, 4_000_000}, {700, 12_345_678, 32_100_000}} {
		y := func(x int) int { return (line.slope*x + line.base) / 10_000_000 }
		lo, hi := math.Inf(-1), math.Inf(1)
		for b := 1; b <= line.rows; b++ {
			for a := 1; a < b; a++ {
				lo, hi = max(lo, float64(y(b)-y(a)-1)/float64(b-a)), min(hi, float64(y(b)-y(a)+1)/float64(b-a))
			}
		}
		for _, body := range []string{"floor(slope * x + base)", "slope * x + base"} {
			r, err := find(t, "slope = 1\nbase = 0\ny = "+body, table(line.rows, y), "slope", "base")
			if err != nil || r.Matched != line.rows {
				t.Fatalf("got %+v, %v", r, err)
			}
			wantRange(t, r.Unknowns[0], lo, hi)
		}
	}
}

func TestValuesThatLieFarApartAreAllFound(t *testing.T) {
	for body, c := range map[string]struct {
		y    func(x int) int
		want []float64 // values of a that fit, one in each range
	}{
		"floor(a^2 * x + b)":           {func(x int) int { return 25*x/4 + 3 }, []float64{-2.5, 2.5}},
		"floor((x + a) * (x + b) / 4)": {func(x int) int { return (x + 3) * (x + 20) / 4 }, []float64{3, 20}},
		"floor(b * floor(a * x))":      {func(x int) int { return 45 * x / 100 * 13 / 10 }, []float64{0.45}},
	} {
		r, err := find(t, "a = 1\nb = 2\ny = "+body, table(30, c.y), "a", "b")
		holds := func(r Range, x float64) bool {
			from, _ := strconv.ParseFloat(r.From, 64)
			to, _ := strconv.ParseFloat(r.To, 64)
			return from <= x && x <= to
		}
		if err != nil || r.Matched != 30 || !slices.EqualFunc(r.Unknowns[0].Ranges, c.want, holds) {
			t.Errorf("%s: got %+v, %v", body, r, err)
		}
	}
}

func TestUnknownsThatMakeUpForEachOtherHaveNoBounds(t *testing.T) {
	r, err := find(t, "a = 1\nb = 1\ny = floor(a * b * x)", table(20, func(x int) int { return 63 * x / 10 }), "a", "b")
	if err != nil || !slices.Equal(r.Unknowns[0].Ranges, []Range{{}}) || !slices.Equal(r.Unknowns[1].Ranges, []Range{{}}) {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestInputsAreReadAsPagesWriteThem(t *testing.T) {
	for _, csv := range []string{"x,y\nLv. 1,0\nLv. 2,7\nLv. 4,14\n", "x,y\nI,0\nII,7\nIV,14\n", "x,y\n2-3,7\n4,14\n"} {
		r, err := find(t, "input k: 1..20 = 1\ny = k * floor(x / 2)", csv)
		if err != nil || r.Matched != 3 || r.Unknowns[0].Simplest != "7" {
			t.Errorf("%q: got %+v, %v", csv, r, err)
		}
	}
	r, err := find(t, "input tier: [\"I\", \"II\"] = \"I\"\ninput k: 1..9 = 1\ny = if tier == \"I\" then k else 2 * k", "tier,y\nI,4\nII,8\n")
	if err != nil || r.Matched != 2 {
		t.Errorf("choices that look like numerals: got %+v, %v", r, err)
	}
}

func TestATypoIsNamed(t *testing.T) {
	csv := table(20, func(x int) int { return int(math.Floor(50*math.Pow(1.15, float64(x)) + 1e-9)) })
	r, err := find(t, "input a: number = 1\ninput b: number = 1.5\ny = floor(a * b^x)", strings.Replace(csv, "\n5,100\n", "\n5,700\n", 1))
	if err != nil || len(r.Typos) != 1 || r.Typos[0].Line != 6 || r.Typos[0].Expected != "100" {
		t.Fatalf("got %+v, %v", r, err)
	}
	for _, u := range r.Unknowns {
		if want := map[string]string{"a": "50", "b": "1.15"}[u.Name]; u.Simplest != want {
			t.Errorf("%s is %s, want %s", u.Name, u.Simplest, want)
		}
	}
}

func TestACapThatIsNeverReachedHasNoUpperBound(t *testing.T) {
	r, err := find(t, "input cap: number = 50\ny = min(3 * x, cap)", table(10, func(x int) int { return 3 * x }))
	if err != nil || !slices.Equal(r.Unknowns[0].Ranges, []Range{{"29.5", ""}}) {
		t.Fatalf("got %+v, %v", r, err)
	}
}

func TestAWrongModelDoesNotFit(t *testing.T) {
	for _, domain := range []string{"number", "1..50"} {
		r, err := find(t, "input k: "+domain+" = 1\ny = k * x", table(12, func(x int) int { return x * x }))
		if err != nil || r.Fits {
			t.Errorf("got %+v, %v", r, err)
		}
	}
}

func TestMistakes(t *testing.T) {
	for source, want := range map[string]string{
		"y = 2 * x":                              "nothing to fit",
		"z = 2 * x":                              "no result called `y`",
		"input k: 1..9 = 1\ny = d6 * k":          "is random",
		"input k: 1..9 = 1\ny = k * x / (x - x)": "zero",
	} {
		if _, err := find(t, source, "x,y\n1,2\n2,4\n"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", source, err, want)
		}
	}
}

// The readings come from Go's floats, in which some halves fall short.
func TestAHalfThatFellTheOtherWayIsNoTypo(t *testing.T) {
	rate, fallen := 1.15, 0
	csv := table(99, func(x int) int {
		y := int(math.Round(float64(5*x) * rate))
		fallen += (575*x+50)/100 - y
		return y
	})
	for _, source := range []string{"rate = 1\ny = 5 * x * rate", "rate = 1\ny = round(5 * x * rate)", "input rate: 1..2 step 0.05 = 1\ny = round(5 * x * rate)"} {
		r, err := find(t, source, csv, "rate")
		if err != nil || fallen == 0 || r.Matched != 99 || r.Ties != fallen || r.Unknowns[0].Simplest != "1.15" {
			t.Errorf("%q: got %+v, %v; want %d ties", source, r, err, fallen)
		}
	}
}
