// Package fit recovers a formula from observations. It uses neither the terminal nor any file.
//
// Read takes the observations from a table. Find searches (package search), puts each
// candidate through the exact engine, and weighs the best against its rivals.
package fit

import (
	"context"
	"math"
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/query/fit/formula"
	"github.com/savant/savant/internal/query/fit/readings"
	"github.com/savant/savant/internal/query/fit/search"
	"github.com/savant/savant/internal/query/fit/work"
)

// Verdict says how far a result can be trusted.
type Verdict string

// The verdicts.
const (
	Certain     Verdict = "certain"     // the formula predicts rows that it was found without, and has no plain rival
	Uncertain   Verdict = "uncertain"   // the formula fits, but another may be the true one
	Approximate Verdict = "approximate" // nothing fits: the formula is only the nearest curve
)

// Result is the answer of a search. It is ready to be encoded as JSON.
type Result struct {
	Verdict Verdict  `json:"verdict"`
	Target  string   `json:"target"`
	Inputs  []string `json:"inputs"`
	Percent []string `json:"percent,omitempty"` // the target and inputs that are in percentage points
	Formula
	Spellings []string           `json:"spellings,omitempty"` // the same formula, multiplied out or factored
	Rows      int                `json:"rows"`
	Skipped   []readings.Skipped `json:"skipped,omitempty"` // the rows that are not among those
	DataBits  int                `json:"data_bits"`         // the length of the readings as a plain list
	Summary   []string           `json:"summary"`           // sentences on how well the data pin the formula down
	Rivals    []Rival            `json:"rivals"`
	Next      *Question          `json:"next,omitempty"`
	Finished  bool               `json:"finished"` // false if the allowance of work ran out
	Model     string             `json:"model"`    // its source text, with the observations as checks
}

// Formula is a formula that the exact engine has tried on every row.
type Formula struct {
	Text    string `json:"formula"`
	Bits    int    `json:"bits"` // the length of its description, typos included
	Matched int    `json:"matched"`
	Typos   []Typo `json:"typos"`          // the rows that it misses; none are listed for an approximate curve
	Ties    []Typo `json:"ties,omitempty"` // matched rows on the edge of a rounding, where the game fell the other way

	expr   *formula.Expr
	length float64
	missed []int
	found  *search.Candidate // nil for an approximate curve
}

// Typo is a row that a formula misses.
type Typo struct {
	Row       int      `json:"-"` // in the Data
	Line      int      `json:"line"`
	Inputs    Settings `json:"inputs"`
	Published string   `json:"published"`
	Expected  string   `json:"expected"`
}

// Rival is another formula that fits.
type Rival struct {
	Formula
	// Differs is the share of the inputs within the observed range at which it gives another value than the best.
	Differs float64 `json:"differs"`
}

// Question is the observation that would best tell the formula from its rivals.
type Question struct {
	Inputs   Settings `json:"inputs"`
	InRange  bool     `json:"in_range"`
	Expected []string `json:"expected"` // by the best formula, and then by each rival
}

// Values evaluates the formula in floating point, for a plot. It takes one column
// for each input, in the form of Column.Values, and gives NaN where there is no value.
func (f *Formula) Values(inputs [][]float64) []float64 { return f.expr.Values(inputs) }

// Find searches for the shortest formula that reproduces the data. When its work is used up it gives the best so far.
func Find(ctx context.Context, d *Data, options work.Options) (_ *Result, err error) {
	defer work.Catch(&err)
	allowance := options.Start(ctx)
	outcome := search.Run(d.table(), math.Inf(1), allowance)
	r := &Result{Target: d.Target.Name, Rows: len(d.cells), DataBits: int(outcome.ListBits), Rivals: []Rival{}, Skipped: d.Skipped}
	for _, input := range d.Inputs {
		r.Inputs = append(r.Inputs, input.Name)
	}
	probes := d.newProbes()
	fitting, err := d.verifyAll(ctx, probes.distinct(outcome.Candidates))
	if err != nil {
		return nil, err
	}
	if len(fitting) == 0 {
		err = d.approximate(ctx, r, outcome.Nearest)
	} else {
		d.weigh(r, fitting, probes, outcome, allowance)
		d.askNext(r, probes)
	}
	if err != nil {
		return nil, err
	}
	if d.Skipped != nil {
		r.Summary = slices.Insert(r.Summary, 1, readings.Describe(d.Skipped))
	}
	for _, column := range append([]Column{d.Target}, d.Inputs...) {
		if column.isPercent {
			r.Percent = append(r.Percent, column.Name)
		}
	}
	if len(r.Percent) > 0 {
		r.Summary = append(r.Summary, "Percentages count as points in "+diag.Join(r.Percent, "and")+": 12.5% is 12.5, and not 0.125.")
	}
	r.Finished = !allowance.Exhausted()
	if !r.Finished {
		r.Summary = append(r.Summary, "The search reached its limit. This is the best so far, and a longer search may do better.")
	}
	r.Model = d.model(r)
	return r, nil
}
