package audit

// Tables often hold figures that a model implies without naming them: the gain from
// one level to the next, a running total, the span up to the next level, the chance
// of failure, or the least input that gives some result. Each is written in the language.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/query/audit/judge"
	"github.com/savant/savant/internal/query/audit/phrase"
)

// In the form of a derivation, X is the result, and ‹ › encloses each figure of it that the page may have rounded.
// INPUT is the input that the table runs through, STEP its step, and FIRST its least value.
var derivations = []struct {
	form     string
	words    phrase.Words // that speak for it in a header
	ofChance bool         // it needs a chance, and one of the words
	looks    int          // -1 or 1 if it looks at the value before or after
}{
	{form: "‹X› - ‹X(INPUT = INPUT - STEP)›", words: phrase.Of("diff difference gain increase previous"), looks: -1},
	{form: "‹X(INPUT = INPUT + STEP)› - ‹X›", words: phrase.Of("next diff difference"), looks: 1},
	{form: "sum([‹X(INPUT = each)› for each in FIRST..INPUT step STEP])", words: phrase.Of("total cumulative")},
	{form: "sum([‹X(INPUT = each)› for each in FIRST..INPUT - STEP step STEP])", words: phrase.Of("total cumulative")},
	{form: "[‹X›, ‹X(INPUT = INPUT + STEP)› - 1]", words: phrase.Of("range"), looks: 1},
	{form: "1 - ‹X›", words: phrase.Of("fail failure miss"), ofChance: true},
	{form: "1 / ‹X›", words: phrase.Of("attempt kill 1"), ofChance: true},
}

// derived lists what follows from the results that a series resembles or stands after.
func (p *plan) derived(one *series) (found []candidate) {
	for _, c := range one.candidates[:min(len(one.candidates), 2)] {
		found = append(found, p.derivedFrom(c.term, one, false)...)
	}
	for _, r := range slices.Backward(p.readings) {
		if r.term.isName && r.columns[0] < one.columns[0] {
			return append(found, p.derivedFrom(r.term, one, true)...)
		}
	}
	return found
}

func (p *plan) derivedFrom(base *term, one *series, isAfterthought bool) (found []candidate) {
	heading := phrase.Of(one.heading)
	for _, k := range p.keys {
		domain := k.term.domain
		isSure := k.certainty > byFigures || p.isUsed(k)
		if !base.isName || base.isRolled || !isSure || domain == nil || domain.Kind != ir.DomainRange || !k.decides(base) {
			continue
		}
		write := func(form, opening, closing string) *term {
			return p.expression(strings.NewReplacer(
				"X", base.expression, "INPUT", k.term.expression, "STEP", domain.Step.String(), "FIRST", domain.Lo.String(), "‹", opening, "›", closing,
			).Replace(form))
		}
		for _, d := range derivations {
			c := candidate{isAfterthought: isAfterthought}
			if heading.Meets(d.words) && !slices.ContainsFunc(base.spellings, d.words.Meets) {
				c.certainty = byWords
			}
			if d.ofChance && (c.certainty == byFigures || !base.isShare) {
				continue
			}
			c.term = write(d.form, "", "")
			if c.term == nil {
				continue
			}
			c.term.uses[k.term.expression] = true
			if !strings.Contains(d.form, "/") {
				c.term.measure = base.measure
			}
			if i := slices.IndexFunc(p.readings, func(r *reading) bool { return r.term == base }); i >= 0 {
				c.asShown = write(d.form, "round(", fmt.Sprintf(" / (%[1]s)) * (%[1]s)", p.readings[i].notation.Precision()))
			}
			if d.looks != 0 {
				c.edge = &edge{k.axis, [...]num.Num{domain.Lo, domain.Hi}[max(d.looks, 0)], base, d.looks < 0}
			}
			found = append(found, c)
		}
	}
	return found
}

// edge is the end of an input's range, where a derivation has no neighbour to look at.
type edge struct {
	axis    *axis
	value   num.Num
	base    *term // the result that it derives from
	isFirst bool
}

// judgeAtEdge passes over what pages write where there is no neighbour: nothing, the first value as a gain from
// nothing, or the last one as the start of an open range. Any other figure is in doubt.
func (r *reading) judgeAtEdge(at place, changed change) judge.Verdict {
	const reason = "it would need a value of the input beyond its range"
	cell := r.cell(at)
	if judge.GivesNoFigure(cell) || judge.IsZero(cell) {
		return judge.Skip(reason)
	}
	alone := *r
	alone.edge, alone.shownProbe = nil, nil
	alone.probe = r.probe.probeFor(r.edge.base, r.varied)
	mayBeBase := alone.probe != nil && (r.edge.isFirst || cell.Figure().Bound != 0)
	if mayBeBase && alone.check(at, changed).InFull().Outcome == judge.Right {
		return judge.Skip(reason)
	}
	return judge.Doubt(reason).With(diag.Advise("widen that range"))
}

func (r *reading) isAtEdge(at place) bool {
	return r.edge != nil && slices.ContainsFunc(r.keys, func(k key) bool {
		values, _ := k.read(k.partAt(at))
		return k.axis == r.edge.axis && len(values) == 1 && value.Same(values[0], value.Number(r.edge.value))
	})
}

// The search for a breakpoint tries at most this many values.
const longestSearch = 5000

// breakpoints lists the inputs whose least value for a key's outcome a series may hold.
func (p *plan) breakpoints(outcome key) (found []candidate) {
	for _, input := range p.inputs {
		count, listed := input.domain.Len()
		isGiven := p.hasKey(func(k key) bool { return k.term == input })
		if input.domain.Kind == ir.DomainRange && listed && count <= longestSearch && !isGiven && outcome.term.uses[input.expression] {
			found = append(found, candidate{term: outcome.term, statistic: judge.Breakpoint, sought: input, certainty: byWords})
		}
	}
	return found
}

// leastInput tries each value of the sought input, which comes last among the probe's, until the result is one of the outcomes.
func (r *reading) leastInput(others, outcomes []value.Value) (eval.Result, error) {
	count, _ := r.sought.domain.Len()
	for i := range count {
		input := r.sought.domain.At(i)
		result, err := r.probe.answer(append(slices.Clip(others), input), false)
		if err != nil || slices.ContainsFunc(outcomes, func(outcome value.Value) bool { return value.Same(outcome, result.Value) }) {
			return eval.Result{Value: input}, err
		}
	}
	return eval.Result{Value: value.Unknown("no value of `" + r.sought.expression + "` gives that result")}, nil
}
