// Package unknown finds the values of a model's constants that observations allow.
//
// The model is a black box, run by the exact engine. Where the unknowns have few enough
// values, every combination is tried (listed.go). Otherwise a least-squares descent finds
// the regions that fit (descend.go), and the ellipsoid method finds their edges (ellipsoid.go, ranges.go).
// Branch and bound then finds what that has missed, or proves that it has missed nothing (prove.go).
package unknown

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/fit"
	"github.com/savant/savant/internal/query/fit/readings"
	"github.com/savant/savant/internal/query/fit/work"
	"github.com/savant/savant/internal/query/sweep"
	"github.com/savant/savant/internal/table/read"
)

// Request says what was observed and what is unknown.
type Request struct {
	Records  *read.Records
	Target   string   // the column of readings
	Result   string   // the expression that they are readings of; by default, the definition named like the column
	Unknowns []string // by default, the inputs that the result depends on and nothing sets
	Settings []resolve.Setting
	Rounding []num.Rounding // how the readings may have been rounded, the likeliest first; by default in any way
	Options  work.Options
	Limits   budget.Limits // on each run of the model
}

// Result is what the observations allow. It is ready to be encoded as JSON.
type Result struct {
	Fits     bool               `json:"fits"`
	Unknowns []Unknown          `json:"unknowns"`
	Rows     int                `json:"rows"`
	Skipped  []readings.Skipped `json:"skipped,omitempty"` // the rows that are not among those
	Matched  int                `json:"matched"`
	Typos    []fit.Typo         `json:"typos"`
	Ties     int                `json:"ties,omitempty"` // matched rows on the edge of a rounding, where the game fell the other way
	Rounding string             `json:"rounding"`
	// RoundingMatters says that the model does not round as the readings do, so other values may fit under another rounding.
	RoundingMatters bool `json:"rounding_matters,omitempty"`
	// Combinations is how many sets of values fit, if every one was tried, and 0 if the ranges come from a search.
	Combinations int  `json:"combinations,omitempty"`
	Finished     bool `json:"finished"`
	// Complete says that it is proved that no values outside the ranges fit as well, or that none fit.
	Complete bool `json:"complete"`
	// Reach is how far from 0 that proof goes for an unknown that has no range.
	Reach string      `json:"reach,omitempty"`
	Notes []diag.Note `json:"-"`

	reading     reading
	simplest    []value.Value
	islands     []island
	hasNearMiss bool // a typo is only one step off, so another rounding may explain it
}

// Assurance says in a sentence whether values may have been missed.
func (r *Result) Assurance() string {
	which := "none fit"
	if r.Fits {
		which = "no other values fit as well"
	}
	switch {
	case !r.Finished:
		return "The search reached its limit, so other values may fit too."
	case !r.Complete:
		return "The search could not rule out every other value, so it may have missed some that fit."
	case r.Reach != "":
		return "It is proved that " + which + ", from -" + r.Reach + " to " + r.Reach + "."
	}
	return "It is proved that " + which + "."
}

// Unknown is what one constant can be, if the others may be anything.
type Unknown struct {
	Name   string  `json:"name"`
	Ranges []Range `json:"ranges"`
	// Simplest fits together with the Simplest of the others. If nothing fits, it is the value that comes nearest.
	Simplest string `json:"simplest"`
}

// Range is the values from one to another. An end that has no bound is "".
type Range struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Find returns the values of the unknowns for which the model gives the readings, but for a few typos.
func Find(ctx context.Context, model *resolve.Model, request Request) (_ *Result, err error) {
	defer work.Catch(&err)
	t, err := newTrial(ctx, model, request)
	if err != nil {
		return nil, err
	}
	if request.Rounding == nil {
		request.Rounding = []num.Rounding{num.HalfAway, num.Floor, num.Ceil}
	}
	best, tried := t.tryReadings(request.Rounding)
	isFinished := !t.work.Exhausted()
	if best.Fits {
		tried = []*Result{best}
	}
	isComplete := isFinished
	for _, r := range tried {
		if t.everWorked && !t.isListable() {
			r = t.complete(r)
		}
		if r.Fits {
			best, isComplete = r, isFinished && r.Complete
			break
		}
		isComplete, best.Reach = isComplete && r.Complete, r.Reach
	}
	best.Finished, best.Complete = isFinished, isComplete
	return t.finish(best)
}

// tryReadings tries the ways of reading the table until one fits well. It returns the best result, and all those that allow no ties.
func (t *trial) tryReadings(modes []num.Rounding) (best *Result, tried []*Result) {
	for _, t.allowsTies = range []bool{false, true} {
		for _, t.mode = range modes {
			for _, t.unit = range t.units {
				r := t.solve()
				if !t.allowsTies {
					tried = append(tried, r)
				}
				if best == nil || r.Fits && (!best.Fits || r.Matched > best.Matched) {
					best = r
				}
				if best.Fits && !best.hasNearMiss || t.work.Exhausted() {
					return best, tried
				}
			}
		}
	}
	return best, tried
}

func (t *trial) newResult() *Result {
	return &Result{Rows: len(t.cells), Skipped: t.skipped, Typos: []fit.Typo{}}
}

func (t *trial) solve() *Result {
	r := t.newResult()
	if t.isListable() {
		t.report(r, t.tryAll(r))
	} else {
		t.report(r, t.searchRanges(r))
	}
	return r
}

func (t *trial) finish(r *Result) (*Result, error) {
	if err := t.ctx.Err(); err != nil {
		return nil, err
	}
	if !t.everWorked && t.failure != nil {
		return nil, t.failure
	}
	if !r.Complete {
		r.Reach = ""
	}
	r.Notes, r.RoundingMatters = t.notes, t.everRounded
	return r, nil
}

func newTrial(ctx context.Context, model *resolve.Model, request Request) (*trial, error) {
	t := &trial{ctx: ctx, work: request.Options.Start(ctx), units: []num.Num{num.Int(1)}}
	t.work.Stage = "fitting"
	heading, err := t.read(model, request)
	if err != nil {
		return nil, err
	}
	result := cmp.Or(request.Result, definitionCalled(model, request.Target, heading.Text))
	if result == "" {
		return nil, diag.Errorf(heading.Span, "the model has no result called `%s`", heading.Text).
			WithRemedy(diag.Set("result", "say what the column shows", "damage / 2"))
	}
	if t.readings.Percent { // 12% is a reading of 0.12, or of 12 in a model that works in percent
		t.units = []num.Num{num.Int(100), num.Int(1)}
	}
	names := request.Unknowns
	if len(names) == 0 {
		if names, err = t.unsetInputs(model, result, request.Settings); err != nil {
			return nil, err
		}
	}
	return t, t.compile(model, result, names, request)
}

// read takes the readings and the inputs' columns from the table, and returns the target's heading.
func (t *trial) read(model *resolve.Model, request Request) (read.Cell, error) {
	records := request.Records
	at, notes, err := readings.FindTarget(records, request.Target)
	if err != nil {
		return read.Cell{}, err
	}
	columns := []int{at}
	var ignored []string
	for i, heading := range records.Header {
		input, err := sweep.InputNamed(model, heading.Text)
		switch {
		case i == at:
		case input == nil && err == nil:
			ignored = append(ignored, strconv.Quote(heading.Text))
		default:
			columns = append(columns, i)
			if input != nil && input.Domain.Choices == nil && input.Domain.Kind != ir.DomainText {
				readings.Respell(records, i, true)
			}
		}
	}
	rows, skipped := readings.CompleteRows(records, columns)
	if len(rows) == 0 {
		return read.Cell{}, diag.Errorf(records.Header[at].Span, "the table has no complete row")
	}
	t.notes = slices.Concat(records.Notes, notes)
	t.skipped = skipped
	t.cells = readings.Cells(rows, at)
	if t.readings, err = readings.Read(t.cells); err != nil {
		return read.Cell{}, err
	}
	others := &read.Records{Header: slices.Delete(slices.Clone(records.Header), at, at+1)}
	for _, row := range rows {
		others.Rows = append(others.Rows, slices.Delete(slices.Clone(row), at, at+1))
	}
	if len(ignored) > 0 {
		t.notes = append(t.notes, diag.Notef("not an input of the model: %s", diag.Join(ignored, "and")))
	}
	if len(columns) > 1 {
		bound, err := sweep.BindRows(model, others)
		if err != nil {
			return read.Cell{}, err
		}
		t.rows, t.given = &bound, bound.Inputs()
	}
	return records.Header[at], nil
}

func definitionCalled(model *resolve.Model, spellings ...string) string {
	for _, spelling := range spellings {
		for _, name := range model.Names() {
			if key := read.Key(spelling); key != "" && (read.Key(name) == key || read.Key(model.Definition(name).Label) == key) {
				return name
			}
		}
	}
	if len(model.Results) == 1 {
		return model.Results[0].Name
	}
	return ""
}

func (t *trial) unsetInputs(model *resolve.Model, result string, settings []resolve.Setting) ([]string, error) {
	program, err := model.Compile(resolve.Request{Exprs: []string{result}, Set: settings, Vary: t.given})
	if err != nil {
		return nil, err
	}
	names := slices.DeleteFunc(slices.Clone(program.Inputs(0)), func(name string) bool {
		return slices.Contains(t.given, name) || slices.ContainsFunc(settings, func(s resolve.Setting) bool { return s.Name == name })
	})
	if len(names) == 0 {
		return nil, diag.Unplaced("there is nothing to fit, as `%s` depends on no input that is left unset", result).
			WithRemedy(diag.Set("for", "name the definitions to find", "base", "rate"), diag.Ask("check", "compare the table with the model"))
	}
	return names, nil
}

const mostUnknowns = 8

func (t *trial) compile(model *resolve.Model, result string, names []string, request Request) error {
	if len(names) > mostUnknowns {
		return diag.Unplaced("a fit takes at most %d unknowns, not %d", mostUnknowns, len(names)).
			WithRemedy(diag.Set("for", "name the unknown constants", "base", "rate"))
	}
	for i, name := range names {
		if slices.Contains(t.given, name) || slices.Contains(names[:i], name) {
			return diag.Unplaced("`%s` cannot be unknown, as it is already set by a column or named once", name)
		}
	}
	program, err := model.Compile(resolve.Request{Exprs: append([]string{result}, names...), Set: request.Settings, Vary: slices.Concat(t.given, names)})
	if err != nil {
		return err
	}
	if program.Queries[0].Random {
		return diag.Unplaced("`%s` is random, so no reading can pin it down", result).
			WithRemedy(diag.Set("result", "fit a statistic of it", "mean("+result+")"))
	}
	t.program = program
	t.machine = eval.New(program, eval.Options{Limits: request.Limits})
	t.machine.LimitWork(t.mostWork())
	for i, name := range names {
		c := constant{name: name, domain: &ir.Domain{Kind: ir.DomainNumber}}
		if input := model.Input(name); input != nil {
			c.domain = input.Domain
		}
		written, err := t.machine.Eval(t.ctx, i+1)
		if err != nil {
			return err
		}
		c.written = written.Value
		t.constants = append(t.constants, c)
	}
	for _, c := range t.constants {
		if !t.isListable() && c.written.Kind() != value.KindNumber {
			return diag.Unplaced("`%s` is not a number, and the unknowns have too many combinations to try each", c.name).
				WithHint("set it, as in `%s=%v`, or give the other unknowns ranges", c.name, c.written)
		}
	}
	return nil
}
