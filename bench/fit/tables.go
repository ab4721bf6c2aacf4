package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/savant/savant/bench/fit/sample"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/query/fit"
	"github.com/savant/savant/internal/query/fit/readings"
	"github.com/savant/savant/internal/table/read"
)

// entry is one table of a folder's index. Its rows are in NAME.csv.
type entry struct {
	Name        string                   `json:"name"`
	Inputs      []string                 `json:"inputs"`
	Output      string                   `json:"output"`
	Difficulty  string                   `json:"difficulty"` // "no closed form" if it is to be declined
	Formula     string                   `json:"formula"`    // in the language, if the result is to be judged beyond the table too
	KnownErrors []map[string]json.Number `json:"known_errors"`
}

// outcome counts a table as recovered if the formula gives every row but the known errors, and corrects those.
func (e entry) outcome(r *fit.Result) string {
	corrected := func(typo fit.Typo, known map[string]json.Number) bool {
		return typo.Published == known["published"].String() && typo.Expected == known["formula"].String()
	}
	switch declined := r.Verdict == fit.Approximate; {
	case e.Difficulty == "no closed form" && declined:
		return "declined"
	case e.Difficulty == "no closed form":
		return "WRONG"
	case !declined && slices.EqualFunc(r.Typos, e.KnownErrors, corrected):
		return "recovered"
	}
	return "MISSED"
}

// holdsBeyond compares the result with the true formula, on each row with its first input moved up by one, and by its whole range.
func (e entry) holdsBeyond(r *fit.Result, table string) bool {
	rows, _, err := readCells(table, e.Output, e.Inputs)
	if err != nil {
		return false
	}
	byFirst := func(a, b []int64) int { return cmp.Compare(a[0], b[0]) }
	width := slices.MaxFunc(rows, byFirst)[0] - slices.MinFunc(rows, byFirst)[0]
	var points [][]int64
	for _, row := range rows {
		points = append(points, append([]int64{row[0] + 1}, row[1:]...), append([]int64{row[0] + width}, row[1:]...))
	}
	truth := "y = " + e.Formula
	for _, name := range e.Inputs {
		truth += "\ninput " + name + ": integer = 1"
	}
	want, errWant := sample.Evaluate(truth, "y", e.Inputs, points)
	got, errGot := sample.Evaluate(r.Model, r.Target, r.Inputs, points)
	return errWant == nil && errGot == nil && slices.EqualFunc(got, want, func(a, b num.Num) bool { return a.Cmp(b) == 0 })
}

func (b bench) folder(path string) error {
	wanted, err := regexp.Compile(b.only)
	if err != nil {
		return err
	}
	index, err := os.ReadFile(filepath.Join(path, "index.json"))
	if err != nil {
		return err
	}
	var entries []entry
	if err := json.Unmarshal(index, &entries); err != nil {
		return err
	}
	counts := map[string]int{}
	for _, e := range entries {
		if !wanted.MatchString(e.Name) {
			continue
		}
		csv, err := os.ReadFile(filepath.Join(path, e.Name+".csv"))
		if err != nil {
			return err
		}
		r, took, err := b.find(string(csv), e.Output, e.Inputs)
		if err != nil {
			return err
		}
		outcome := e.outcome(r)
		if outcome == "recovered" && e.Formula != "" && !e.holdsBeyond(r, filepath.Join(path, e.Name+".csv")) {
			outcome = "MISSED"
		}
		counts[outcome]++
		printCase(e.Name, outcome, r, took)
	}
	fmt.Printf("\nrecovered %d of %d; declined %d of %d that have no formula\n",
		counts["recovered"], counts["recovered"]+counts["MISSED"], counts["declined"], counts["declined"]+counts["WRONG"])
	return nil
}

// cells fits samples of a table, rounded to two decimals, and tests each model on all of it.
func (b bench) cells(path, target string, inputs []string) error {
	const samples, size = 10, 300
	points, values, err := readCells(path, target, inputs)
	if err != nil {
		return err
	}
	complete := 0
	for number := range uint64(samples) {
		csv := strings.Join(inputs, ",") + ",y\n"
		for _, row := range rand.New(rand.NewPCG(b.seed, number)).Perm(len(points))[:min(size, len(points))] {
			for _, x := range points[row] {
				csv += fmt.Sprint(x, ",")
			}
			csv += values[row].Decimal(2) + "\n"
		}
		r, took, err := b.find(csv, "y", inputs)
		if err != nil {
			return err
		}
		outcome := "WRONG"
		got, err := sample.Evaluate(r.Model, "y", r.Inputs, points)
		if err == nil && slices.EqualFunc(got, values, func(a, b num.Num) bool { return a.Decimal(2) == b.Decimal(2) }) {
			outcome = "right"
			complete++
		}
		printCase(fmt.Sprint("sample ", number), outcome, r, took)
	}
	fmt.Printf("\n%d of %d samples of %d cells give all %d\n", complete, samples, size, len(points))
	return nil
}

func readCells(path, target string, inputs []string) (points [][]int64, values []num.Num, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	records, err := read.ReadRecords(path, data, read.Options{})
	if err != nil {
		return nil, nil, err
	}
	points = make([][]int64, len(records.Rows))
	values = make([]num.Num, len(records.Rows))
	for i, name := range append([]string{target}, inputs...) {
		at, err := readings.FindNumbers(records, name)
		if err != nil {
			return nil, nil, err
		}
		for row, cells := range records.Rows {
			x, _ := cells[at].Value()
			if whole, ok := x.Int64(); i == 0 {
				values[row] = x
			} else if points[row] = append(points[row], whole); !ok {
				return nil, nil, fmt.Errorf("%s must hold whole numbers", name)
			}
		}
	}
	return points, values, nil
}
