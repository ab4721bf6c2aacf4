package audit

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/query/audit/judge"
	"github.com/savant/savant/internal/query/audit/phrase"
	"github.com/savant/savant/internal/table/chars"
	"github.com/savant/savant/internal/table/read"
)

var one = num.Int(1)

// learnNotation reads the series' ways from a sample of it, and takes the likeliest scale.
func (r *reading) learnNotation(sample []place) {
	cells := make([]read.Cell, len(sample))
	for i, at := range sample {
		cells[i] = r.cell(at)
	}
	r.notation = judge.NotationOf(cells)
	n := &r.notation
	isChance, headed := r.statistic >= judge.ChanceOf, slices.Contains(phrase.Of(r.heading), "percent")
	r.assumesAverage = r.term.isRandom && r.statistic == judge.Itself && n.MostlySingle
	r.hintsAtPercent = n.AnyPercent || headed || r.term.inPercent || r.term.isShare || isChance
	switch {
	case n.Percent && r.term.inPercent && !r.term.isShare:
		n.Scale = num.Int(100)
	case !n.Percent && headed && (r.term.isShare || isChance):
		n.Scale = num.Frac(1, 100)
	}
}

// tryScales judges the sample under each plausible scale, and keeps the best.
func (r *reading) tryScales(ctx context.Context, sample []place, isGuess bool) {
	bestTrial, bestScale := trial{}, r.notation.Scale
	for i, scale := range r.scales() {
		r.notation.Scale = scale
		t := r.tryOn(ctx, sample, isGuess)
		if i == 0 || t.agreed > bestTrial.agreed && t.distinct >= r.figuresNeeded(scale) {
			bestTrial, bestScale = t, scale
		}
		if bestTrial.agreed == bestTrial.judged || isGuess && !r.hintsAtPercent {
			break
		}
	}
	if !isGuess && 2*bestTrial.agreed < bestTrial.judged {
		r.notation.Scale = bestScale.Neg()
		negated := r.tryOn(ctx, sample, false)
		r.isNegated = negated.mostlyAgrees() && negated.distinct > 1
	}
	r.trial, r.notation.Scale = bestTrial, bestScale
	if bestTrial.agreed == 0 && r.hintsAtPercent && r.certainty >= byName && !isGuess {
		r.notation.Scale = r.nearestScale(ctx, sample)
	}
}

// scales lists what a written 1 may be worth, likeliest first: a share may be
// counted in hundredths on either side, and a unit may be another than the model's.
func (r *reading) scales() []num.Num {
	scales := []num.Num{r.notation.Scale}
	for _, factor := range append([]int64{1, 100}, r.unitFactors()...) {
		for _, scale := range []num.Num{num.Int(factor), num.Frac(1, factor)} {
			if r.allows(scale) && !slices.ContainsFunc(scales, func(x num.Num) bool { return x.Cmp(scale) == 0 }) {
				scales = append(scales, scale)
			}
		}
	}
	return scales
}

// unitFactors lists how many times larger or smaller than the series' unit the model's may be.
func (r *reading) unitFactors() []int64 {
	_, inBrackets := cutBracket(r.heading)
	words := strings.Fields(strings.ToLower(inBrackets + " " + r.notation.Unit))
	has := func(units string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return chars.IsOneOf(word, units) })
	}
	var factors []int64
	if r.notation.Durations || slices.ContainsFunc(words, judge.IsTimeUnit) {
		factors = append(factors, 60, 1000, 3600, 24, 86400)
	}
	if has("k thousand thousands 000s x1000 ×1000 m km g kg") {
		factors = append(factors, 1000)
	}
	if has("m mil million millions") {
		factors = append(factors, 1_000_000)
	}
	return factors
}

// allows reports whether a scale is plausible. With no word of percentages, only a share or a small multiplier can be one.
func (r *reading) allows(scale num.Num) bool {
	const largestMultiplier = 10
	switch {
	case r.hintsAtPercent:
		return true
	case scale.Cmp(num.Frac(1, 100)) == 0:
		return r.notation.Largest <= 100*largestMultiplier
	case scale.Cmp(num.Int(100)) == 0:
		return r.notation.Largest <= largestMultiplier
	}
	return true
}

// nearestScale tells shares from percentages by their size, for a series in which no figure agrees.
func (r *reading) nearestScale(ctx context.Context, sample []place) num.Num {
	var published, modelled float64
	for _, at := range sample {
		answers, _ := r.answers(ctx, at, change{})
		number, isNumber := r.cell(at).Number()
		if values, ok := judge.NumbersIn(answers); ok && isNumber && len(values) > 0 {
			published += math.Abs(number.Value().Float64())
			modelled += math.Abs(values[0].Guess().Float64())
		}
	}
	switch {
	case published == 0 || modelled == 0:
		return r.notation.Scale
	case modelled > 10*published:
		return num.Int(100)
	case published > 10*modelled:
		return num.Frac(1, 100)
	}
	return one
}

// figuresNeeded is how many different figures must agree before another scale is believed.
func (r *reading) figuresNeeded(scale num.Num) int {
	switch {
	case scale.Cmp(num.Int(100)) != 0 && scale.Cmp(num.Frac(1, 100)) != 0 && scale.Cmp(one) != 0:
		return 2
	case r.hintsAtPercent:
		return 1
	}
	return 3
}

// describeScale says how written values become the model's, or "" if they are the same.
func describeScale(scale num.Num) string {
	switch text := scale.String(); {
	case text == "1":
		return ""
	case text == "100":
		return "counted in percent"
	case text == "1/100":
		return "written in percent"
	case strings.HasPrefix(text, "1/"):
		return "times " + text[2:]
	default:
		return "divided by " + text
	}
}
