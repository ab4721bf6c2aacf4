package audit

// Tables often hold figures that a model implies without naming them: the gain
// from one level to the next, a running total, the span up to the next level, the chance of failure, or the least input that gives
// some result. Like any weak match, these stand only if the figures agree.

import (
	"context"
	"fmt"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/query/audit/judge"
	"github.com/savant/savant/internal/query/audit/phrase"
	"github.com/savant/savant/internal/table/chars"
)

// derivations are written in a result, an input, its step and its least value. Each has words that speak for it in a header.
var derivations = []struct {
	form, words string
	ofChance    bool
	looks       int // -1 or 1 if it looks at the value before or after
}{
	{form: "%[1]s - %[1]s(%[2]s = %[2]s - %[3]s)", words: "diff difference gain increase previous", looks: -1},
	{form: "%[1]s(%[2]s = %[2]s + %[3]s) - %[1]s", words: "next diff difference", looks: 1},
	{form: "sum([%[1]s(%[2]s = each) for each in %[4]s..%[2]s step %[3]s])", words: "total cumulative"},
	{form: "sum([%[1]s(%[2]s = each) for each in %[4]s..%[2]s - %[3]s step %[3]s])", words: "total cumulative"},
	{form: "[%[1]s, %[1]s(%[2]s = %[2]s + %[3]s) - 1]", words: "range", looks: 1},
	{form: "1 - %[1]s", words: "fail failure miss", ofChance: true},
	{form: "1 / %[1]s", words: "attempt kill", ofChance: true},
}

// derived lists what follows from the results that a series resembles or stands after.
func (p *plan) derived(one *series) []candidate {
	var bases []*term
	for _, c := range one.candidates[:min(len(one.candidates), 2)] {
		bases = append(bases, c.term)
	}
	for _, r := range slices.Backward(p.readings) {
		if r.term.isName && r.columns[0] < one.columns[0] {
			bases = append(bases, r.term)
			break
		}
	}
	var found []candidate
	for _, base := range slices.Compact(bases) {
		for _, k := range p.keys {
			if domain := k.term.domain; base.isName && !base.isRolled && k.isSure() && domain != nil && domain.Kind == ir.DomainRange && base.uses[k.term.expression] {
				found = append(found, p.derivedFrom(base, k.term, phrase.Of(one.heading))...)
			}
		}
	}
	return found
}

func (v *vocabulary) derivedFrom(base, input *term, heading phrase.Words) (found []candidate) {
	for _, d := range derivations {
		if d.ofChance && !base.isShare && !base.isOdds {
			continue
		}
		c := candidate{term: v.expression(fmt.Sprintf(d.form, base.expression, input.expression, input.domain.Step, input.domain.Lo)), isDerived: true}
		if slices.ContainsFunc(heading, func(word string) bool { return chars.IsOneOf(word, d.words) }) {
			c.certainty = byWords
		}
		if d.looks < 0 {
			c.edge = &edge{input, input.domain.Lo}
		} else if d.looks > 0 {
			c.edge = &edge{input, input.domain.Hi}
		}
		if c.term != nil {
			c.term.uses[input.expression] = true
			found = append(found, c)
		}
	}
	return found
}

// edge is the end of an input's range, where a derivation has no neighbour to look at.
type edge struct {
	input *term
	value num.Num
}

func (r *reading) isAtEdge(at place) bool {
	return r.edge != nil && slices.ContainsFunc(r.keys, func(k key) bool {
		values, _ := k.read(k.parts[k.index(at)])
		return k.term == r.edge.input && len(values) == 1 && value.Same(values[0], value.Number(r.edge.value))
	})
}

// The search for a breakpoint tries at most this many values.
const longestSearch = 5000

// breakpoints lists the inputs whose least value for a key's outcome a series may hold.
func (p *plan) breakpoints(outcome key) []candidate {
	var found []candidate
	for _, input := range p.inputs {
		count, listed := input.domain.Len()
		isGiven := slices.ContainsFunc(p.keys, func(k key) bool { return k.term == input })
		if input.domain.Kind == ir.DomainRange && listed && count <= longestSearch && !isGiven && outcome.term.uses[input.expression] {
			found = append(found, candidate{term: outcome.term, statistic: judge.Breakpoint, sought: input, certainty: byWords})
		}
	}
	return found
}

// leastInput tries each value of the sought input, which comes last among the probe's, until the result is one of the outcomes.
func (r *reading) leastInput(ctx context.Context, others, outcomes []value.Value) (eval.Result, error) {
	values := append(slices.Clone(others), value.Value{})
	count, _ := r.sought.domain.Len()
	for i := range count {
		values[len(others)] = r.sought.domain.At(i)
		result, err := r.probe.answer(ctx, values)
		if err != nil {
			return result, err
		}
		if slices.ContainsFunc(outcomes, func(outcome value.Value) bool { return value.Same(outcome, result.Value) }) {
			return eval.Result{Value: values[len(others)]}, nil
		}
	}
	return eval.Result{Value: value.Unknown("no value of `" + r.sought.expression + "` gives that result")}, nil
}
