package space

// A term is solved for all the starts at once, and is remembered for as long as the
// space stays as it is. So measures share their terms, and the cases of a sweep all of them.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/prob/markov/proved"
)

// solvedTerm is a term's bounds at each start.
type solvedTerm struct {
	term
	floor                      float64
	hasPlan, hasSwept, isShort bool
	atStarts                   []bounds
}

// solveTerm first lets sweeps ignore what is small beside 1, and then, if the answer is small itself, what is small beside that.
func (a *asking) solveTerm(v *solver, t term, findsPlan bool) (x num.Num, ok bool) {
	const negligible = 1e-18
	floor := negligible
	for {
		solved := a.solveOnce(v, t, floor, findsPlan)
		b := solved.atStarts[v.start]
		if !(b.Hi < proved.Unknown.Hi) {
			return x, false
		}
		finer := b.Hi * negligible
		if b.Lo == 0 {
			finer = floor * floor
		}
		if !solved.hasSwept || b.Hi-b.Lo <= a.tolerance*b.Hi || finer > floor/1000 || floor < proved.Tiny {
			return num.Between(num.FromFloat(b.Lo), num.FromFloat(b.Hi)), true
		}
		floor = finer
	}
}

func (a *asking) solveOnce(v *solver, t term, floor float64, findsPlan bool) solvedTerm {
	const mostKept = 16
	for _, known := range a.solved {
		if known.floor <= floor && (known.hasPlan || !findsPlan) && known.equal(&t) {
			v.isShort = known.isShort
			return known
		}
	}
	v.hasSwept, v.isShort = false, false
	atStarts := v.solve(t, floor, findsPlan)
	solved := solvedTerm{t, floor, findsPlan, v.hasSwept, v.isShort, atStarts}
	a.solved = slices.Insert(a.solved[:min(len(a.solved), mostKept)], 0, solved)
	return solved
}

func (t *term) equal(other *term) bool {
	if t == nil || other == nil {
		return t == other
	}
	return t.ceiling == other.ceiling && t.least == other.least && t.aim == other.aim && t.stalling == other.stalling &&
		t.keepsToPlan == other.keepsToPlan && slices.Equal(t.rates, other.rates) && slices.Equal(t.payoffs, other.payoffs) && t.by.equal(other.by)
}
