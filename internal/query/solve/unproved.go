package solve

import (
	"fmt"
	"math"
	"strconv"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
)

// Unproved describes a search that met a limit. Its solutions are the best so far.
type Unproved struct {
	Cause error
	// Bound is a value that the objective cannot pass, rounded outward. It is infinite if none is known.
	Bound float64
}

// leaveUnproved marks the answer, or returns the cause if there is nothing to show.
func (a *Answer) leaveUnproved(cause error, bound float64) error {
	if len(a.Solutions) == 0 {
		return cause
	}
	best, _ := a.Solutions[0].Objective.Value.Key().Num()
	switch {
	case a.Maximize:
		bound = roundedUp(max(bound, best.Float64()))
	case math.IsInf(bound, 0):
		bound = math.Inf(-1)
	default:
		bound = 0 - roundedUp(-min(bound, best.Float64()))
	}
	a.Unproved = &Unproved{cause, bound}
	return nil
}

// roundedUp keeps six significant digits.
func roundedUp(x float64) float64 {
	nearest := func(x float64) float64 {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 5, 64), 64)
		return rounded
	}
	if nearest(x) >= x {
		return nearest(x)
	}
	return nearest(x + math.Pow(10, math.Floor(math.Log10(math.Abs(x)))-5))
}

// IsProved reports whether the search was finished, and every comparison that the answer rests on was decided.
func (a *Answer) IsProved() bool { return a.Unproved == nil && !a.TooClose && len(a.Undecided) == 0 }

// Abort returns the error of the clock or the context that ended the search, or nil if neither did.
func (a *Answer) Abort() error {
	if a.Unproved == nil || !budget.IsAbort(a.Unproved.Cause) {
		return nil
	}
	return a.Unproved.Cause
}

// Shortfall says how far from the best an unproved answer may be.
func (a *Answer) Shortfall() diag.Note {
	note := diag.Notef("the search met a limit, so this is the best so far, and nothing is known of the rest")
	best, _ := a.Solutions[0].Objective.Value.Key().Num()
	switch bound := a.Unproved.Bound; {
	case a.Cost != nil:
		note = diag.Notef("the search met a limit, so these are the best so far")
	case !math.IsInf(bound, 0):
		side := map[bool]string{true: "above", false: "below"}[a.Maximize]
		note = diag.Notef("the search met a limit, so this is the best so far; `%s` cannot be %s %s%s",
			a.Objective.Expression, side, strconv.FormatFloat(bound, 'f', -1, 64), percentBetter(bound, best.Float64()))
	}
	if a.Abort() == nil {
		return note.With(diag.Raise(budget.Cases))
	}
	return note
}

func percentBetter(bound, best float64) string {
	if best == 0 {
		return ""
	}
	return fmt.Sprintf(", which is %v%% better", math.Ceil(math.Abs((bound-best)/best)*1e4)/100)
}
