package audit

import (
	"context"
	"slices"
	"time"

	"github.com/savant/savant/internal/query/audit/judge"
)

const (
	sampleSize = 16
	// A result that has cost this much in guesses that came to nothing is not guessed at again.
	guessingTime = 2 * time.Second
)

// trial is how a sample of a series fared.
type trial struct {
	judged, agreed int // under a known header, a cell that is only rounded another way agrees
	distinct       int // different figures among those that agreed
	varies         bool
}

func (t trial) mostlyAgrees() bool { return t.agreed > 0 && 5*t.agreed >= 3*t.judged }

// stands reports whether a reading is sure enough to call cells wrong.
func (p *plan) stands(r *reading) bool {
	t := r.trial
	if t.varies && !r.usesTable() && !t.mostlyAgrees() {
		return false
	}
	keysSure := !slices.ContainsFunc(r.keys, func(k key) bool { return !k.isSure() })
	guesses, sure := guesses(r.candidate, r.keys), keysSure && r.certainty >= byName
	switch {
	case sure && (r.certainty == byMap || !r.assumesAverage), r.isNegated:
		return true
	case guesses == 0:
		isPair := t.judged == 2 && t.distinct == 1 && keysSure
		isFlat := r.statistic == judge.ChanceOf && keysSure // as one die's chances are
		return isPair || t.mostlyAgrees() && (t.distinct > 1 || isFlat || t.agreed == t.judged && (t.judged > 1 || keysSure))
	}
	return 4*t.agreed >= 3*t.judged && t.distinct >= figuresNeeded(guesses)
}

// guesses counts the matches that only the figures can vouch for.
func guesses(c candidate, keys []key) int {
	n := 0
	if c.certainty == byFigures {
		n++
	}
	for _, k := range keys {
		if k.certainty == byFigures && !k.isProved && (k.isOutcome || c.term.uses[k.term.expression]) {
			n++
		}
	}
	return n
}

// figuresNeeded is how many different figures must agree to rule out chance.
func figuresNeeded(guesses int) int { return min(1+2*guesses, 5) }

// tryReading judges a sample of the series. It returns nil for a candidate that cannot be meant.
func (a *auditor) tryReading(ctx context.Context, p *plan, one *series, c candidate) *reading {
	guessed := guesses(c, p.keys)
	isGuess := guessed > 0
	usesTable := slices.ContainsFunc(p.keys, func(k key) bool { return k.direction != above && c.term.uses[k.term.expression] })
	if isGuess && (!usesTable && c.statistic < judge.Breakpoint || c.term.wasted >= guessingTime) || c.term.domain != nil && !usesTable {
		return nil
	}
	if c.certainty == byFigures && c.term.isCostly {
		return nil
	}
	sample := one.sample(p.block)
	figures := countFigures(p.block, sample)
	isConstant := !usesTable && c.statistic < judge.Breakpoint
	if isGuess && figures < figuresNeeded(guessed) || isConstant && c.certainty < byName && figures > 2 {
		return nil
	}
	r := a.newReading(p.block, one, c, p.keys, c.certainty == byFigures)
	if r == nil {
		return nil
	}
	if isGuess {
		limited, cancel := context.WithTimeout(ctx, guessingTime)
		defer cancel()
		ctx = limited
		defer func(start time.Time) {
			if !r.trial.mostlyAgrees() {
				c.term.wasted += time.Since(start)
			}
		}(time.Now())
	}
	r.learnNotation(sample)
	r.tryScales(ctx, sample, isGuess)
	if c.certainty == byFigures && r.trial.mostlyAgrees() {
		r.probe = a.newReading(p.block, one, c, p.keys, false).probe
	} else if c.certainty == byFigures && r.probe.refusal != nil {
		c.term.isCostly = true
	}
	return r
}

// tryOn judges the sample. A guess is given up as soon as it has missed too often.
func (r *reading) tryOn(ctx context.Context, sample []place, isGuess bool) trial {
	var t trial
	figures := map[string]bool{}
	for _, at := range sample {
		text := r.cell(at).Text
		t.varies = t.varies || text != r.cell(sample[0]).Text
		v := r.check(ctx, at, change{})
		if v.Outcome == judge.Right || v.Outcome == judge.Wrong {
			t.judged++
		}
		if v.Outcome == judge.Right || v.IsRounding && r.certainty > byFigures {
			t.agreed++
			figures[text] = figures[text] || v.Outcome == judge.Right && slices.ContainsFunc([]byte(text), func(c byte) bool { return c > '0' })
		}
		misses := t.judged - t.agreed
		if isGuess && (2*misses > len(sample) || t.agreed == 0 && 4*misses > len(sample) || ctx.Err() != nil || r.probe.refusal != nil) {
			return trial{judged: len(sample)}
		}
	}
	for _, counts := range figures {
		if counts {
			t.distinct++
		}
	}
	return t
}
