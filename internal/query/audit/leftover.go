package audit

// Figures that disagree need not be wrong: they may be for other inputs, or
// about other things. This file looks for signs of that, and words the reason.

import (
	"context"
	"fmt"
	"slices"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/query/audit/judge"
	"github.com/savant/savant/internal/table/numeral"
)

// missingInput says which input a series with errors may lack, or gives "". isSuspect says that most of it is wrong.
func (t tableCheck) missingInput(ctx context.Context, p *plan, r *reading, hasErrors, isSuspect bool) string {
	for _, one := range p.series {
		if hasErrors && p.isLeftOver(one) && len(one.candidates) > 0 && len(one.sample(p.block)) > 0 {
			if c := one.candidates[0]; c.certainty >= byName && slices.Contains(r.probe.assumed, c.term.expression) {
				return fmt.Sprintf("it depends on `%s`, and the cells under %q are not values of that", c.term.expression, one.heading)
			}
		}
	}
	if !isSuspect {
		return ""
	}
	if setting := t.otherSetting(ctx, p, r); setting != "" {
		return "its figures are for " + setting + ", which the page does not state; add that to the command if it is meant"
	}
	if unknown := p.unknownAxis(r); unknown != "" && r.certainty != byMap {
		return fmt.Sprintf("most of its figures disagree, and %q may be an input; name it with --map, or leave it out with --map '%[1]s='", unknown)
	}
	return ""
}

// otherSetting looks for one value of an assumed input with which the series agrees, as "luck=20".
func (t tableCheck) otherSetting(ctx context.Context, p *plan, r *reading) string {
	ctx, cancel := context.WithTimeout(ctx, guessingTime)
	defer cancel()
	sample := r.sample(r.block)
	for _, name := range r.probe.assumed {
		input := t.compiled[name]
		if input == nil || input.domain == nil {
			continue
		}
		unstated := key{&axis{direction: above, parts: []part{{}}}, binding{term: input, scale: one}}
		other := t.newReading(p.block, r.series, r.candidate, append(slices.Clone(p.keys), unstated), false)
		count, listed := input.domain.Len()
		if other == nil || !listed || count > mostValues || len(sample) < 3 {
			continue
		}
		other.notation = r.notation
		for i := range count {
			if v := input.domain.At(i); other.agreesWith(ctx, sample, change{unstated.axis, v}) {
				return name + "=" + v.Format(value.Readable)
			}
		}
	}
	return ""
}

// agreesWith allows for a typo or two in a large sample.
func (r *reading) agreesWith(ctx context.Context, sample []place, changed change) bool {
	misses := 0
	for _, at := range sample {
		if r.check(ctx, at, changed).Outcome != judge.Right {
			if misses++; misses > len(sample)/6 {
				return false
			}
		}
	}
	return true
}

// isAboutOtherThings knows a list of monsters that only shares its headers with
// the model of the hero: each row has its own name, and next to nothing agrees.
func (p *plan) isAboutOtherThings(ctx context.Context) (judge.Verdict, bool) {
	agreed, judged := p.agreed(), 0
	for _, r := range p.readings {
		if judged += r.trial.judged; r.certainty == byMap || r.isNegated {
			return judge.Verdict{}, false
		}
	}
	first, rows := p.series[0], p.block.Rows
	isNames := len(first.columns) == 1 && p.isLeftOver(first) && !first.leftOut && rows[0][first.columns[0]].Figure().Shape == numeral.Words &&
		rows[0][first.columns[0]].Text != rows[len(rows)-1][first.columns[0]].Text
	if !isNames || judged < 3 || 10*agreed >= judged || 3*p.nearMisses(ctx) >= judged {
		return judge.Verdict{}, false
	}
	reason := fmt.Sprintf("its figures disagree throughout, so the things under %q may not be the model's; --map '%[1]s=' checks it all the same", first.heading)
	if len(p.readings) == 1 {
		return judge.Doubt(reason), true
	}
	return judge.Skip(reason), true
}

// nearMisses counts the sampled figures that are right for the next value of an input.
func (p *plan) nearMisses(ctx context.Context) int {
	n := 0
	for _, r := range p.readings {
		for _, at := range r.sampled {
			if (finding{reading: r, at: at}).shiftedInput(ctx) != "" {
				n++
			}
		}
	}
	return n
}

// unknownAxis names a line of cells that matched nothing, and stands where an input would.
func (p *plan) unknownAxis(r *reading) string {
	for _, one := range p.series {
		if p.isLeftOver(one) && !one.leftOut && one.columns[0] < r.columns[0] && len(one.columns) == 1 && len(p.block.Rows) > 1 {
			return one.heading
		}
	}
	for _, a := range p.axes {
		if a.direction == across && len(r.columns) > 1 && !slices.ContainsFunc(p.keys, func(k key) bool { return k.axis == a }) {
			return a.heading
		}
	}
	return ""
}

// unreadInput says why an input that a series needs cannot be read, though its header is known, or gives "".
func (p *plan) unreadInput(one *series) string {
	for _, a := range p.axes {
		b := a.options[0]
		if !isCertain(b) || !b.isUnfit || b.term.domain == nil ||
			!slices.ContainsFunc(one.candidates, func(c candidate) bool { return c.term.uses[b.term.expression] }) {
			continue
		}
		for _, part := range a.parts {
			if _, problem := b.read(part); problem != "" {
				return fmt.Sprintf("it needs %q, where %s; for names, give the model an input that lists them, and --map that", a.heading, problem)
			}
		}
	}
	return ""
}

func (p *plan) whyLeftOver(one *series) judge.Verdict {
	r := p.rejected[one]
	switch unread := p.unreadInput(one); {
	case one.leftOut:
		return judge.Skip("--map leaves it out")
	case unread != "":
		return judge.Skip(unread)
	case r == nil:
		return judge.Skip("it matches nothing in the model")
	}
	name := r.describe()
	if i := slices.IndexFunc(r.keys, func(k key) bool { return !k.isSure() }); i >= 0 && r.certainty >= byName {
		return judge.Doubt(fmt.Sprintf("it is `%s`, but disagrees if %q is `%s`; name that input with --map", name, r.keys[i].heading, r.keys[i].term.expression))
	}
	if r.certainty >= byName && !r.assumesAverage {
		return judge.Skip(fmt.Sprintf("it is `%s`, but nothing in the table matches an input of that; name one with --map", name))
	}
	reason := fmt.Sprintf("it may be `%s`, but only %d of %d figures tried agree; --map '%s=%s' checks it as that",
		name, r.trial.agreed, r.trial.judged, one.heading, name)
	if r.certainty >= byName || r.trial.distinct > 1 || r.trial.distinct == 1 && 3*r.trial.agreed >= r.trial.judged {
		return judge.Doubt(reason)
	}
	return judge.Skip(reason)
}
