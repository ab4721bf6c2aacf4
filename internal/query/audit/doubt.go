package audit

// Figures that disagree need not be wrong: they may be for other inputs, in other
// units, or about other things. This file looks for signs of that. A sign never
// excuses a figure. It puts it in doubt, or keeps it from being rewritten.

import (
	"fmt"
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/query/audit/judge"
	"github.com/savant/savant/internal/table/chars"
	"github.com/savant/savant/internal/table/numeral"
	"github.com/savant/savant/internal/table/read"
)

func mapAs(heading, expression string) diag.Remedy {
	if expression == "" {
		return diag.Set("map", "leave it out", heading+"=")
	}
	return diag.Set("map", "check it as that", heading+"="+expression)
}

var nameTheInput = diag.Set("map", "say which input it is")

// doubtOf says why none of a believed series can be judged. Its Outcome is Empty if the series can.
func (p *plan) doubtOf(r *reading, errors int) judge.Verdict {
	for _, a := range p.axes {
		input := a.options[0]
		isUnread := input.namesInput() && slices.Contains(r.probe.assumed, input.term.expression) && !p.explains(a)
		if isUnread && (a.isCaption || errors > 0 && a.direction == down) {
			return judge.Doubt("it depends on `%s`, but its figures are not for what %q gives", input.term.expression, a.heading)
		}
	}
	if r.score() > 0 || errors < 2 {
		return judge.Verdict{}
	}
	if doubt, found := p.otherSetting(r); found {
		return doubt
	}
	unknown := p.unknownAxis(r)
	isOurs := len(r.probe.assumed) == 0 && p.hasReading((*reading).looksOutdated)
	if unknown == "" || r.certainty == byMap || isOurs {
		return judge.Verdict{}
	}
	return judge.Doubt("most of its figures disagree, and %q may be an input or name other things", unknown).With(nameTheInput, mapAs(unknown, ""))
}

// otherSetting looks for one value of an assumed input with which the series agrees.
func (p *plan) otherSetting(r *reading) (doubt judge.Verdict, found bool) {
	for _, name := range r.probe.assumed {
		input := p.compiled[name]
		if input == nil || input.domain == nil {
			continue
		}
		unstated := key{&axis{direction: above, parts: []part{{}}}, binding{term: input, scale: one}}
		other := p.newReading(r.series, r.candidate, append(slices.Clone(p.keys), unstated))
		count, listed := input.domain.Len()
		for i := int64(0); listed && i < min(count, mostValues) && p.connect(other); i++ {
			text := input.domain.At(i).Format(value.Readable)
			unstated.parts[0].meaning = text
			if other.probe.guess(guessingWork, other.tryNotations) {
				break
			}
			if other.evidence > other.priors() {
				doubt = judge.Doubt("its figures are for %s=%s, which the page does not state", name, text)
				return doubt.With(diag.Advise("set that input if it is meant")), true
			}
		}
	}
	return doubt, false
}

// unknownAxis names a line of cells that matched nothing, and stands where an input would.
func (p *plan) unknownAxis(r *reading) string {
	for _, one := range p.series {
		if p.isLeftOver(one) && !one.leftOut && one.columns[0] < r.columns[0] && len(one.texts) > 1 {
			return one.heading
		}
	}
	for _, a := range p.axes {
		if a.direction == across && len(r.columns) > 1 && !p.explains(a) {
			return a.heading
		}
	}
	return ""
}

// distortions are the ways in which a whole column may mean something else than its header.
var distortions = []string{
	"-%s", "1 - %s", "100 - %s",
	"%s * 100", "%s / 100", "%s * 1000", "%s / 1000", "%s * 60", "%s / 60", "%s * 3600", "%s / 3600",
}

// otherMeaning returns what a series that disagrees would agree with, or nil.
func (p *plan) otherMeaning(r *reading) *reading {
	if r.score() > 0 {
		return nil
	}
	subject := r.describe()
	if subject == r.term.expression && !r.term.isName {
		subject = "(" + subject + ")"
	}
	var candidates []candidate
	for _, form := range distortions {
		if t := p.expression(fmt.Sprintf(form, subject)); t != nil {
			candidates = append(candidates, candidate{term: t, certainty: byWords})
		}
	}
	other := p.improve(nil, r.series, slices.Concat(candidates, p.derived(r.series), p.guesses(r.series)))
	if other == nil || !other.isBelieved() {
		return nil
	}
	return other
}

// rivalInput names a column that was left over, though it resembles an input of a series that disagrees.
func (p *plan) rivalInput(r *reading) string {
	for _, a := range p.axes {
		b := a.options[0]
		if r.score() <= 0 && a.direction == down && b.certainty > byFigures && r.term.uses[b.term.expression] && !p.explains(a) {
			return a.heading
		}
	}
	return ""
}

// hasUnprovedDefault reports whether a series with errors rests on an input's default that no series bears out,
// or that a line of unknown cells may change.
func (p *plan) hasUnprovedDefault(r *reading, errors int) bool {
	return slices.ContainsFunc(r.probe.assumed, func(name string) bool {
		isProved := p.hasReading(func(other *reading) bool {
			return other.agreed > 0 && other.score() >= 0 && slices.Contains(other.probe.assumed, name)
		})
		return !isProved || errors > 1 && p.unknownAxis(r) != ""
	})
}

// unreadInput says why an input that a series needs cannot be read, though its header is known, or gives "".
func (p *plan) unreadInput(r *reading) string {
	for _, k := range r.keys {
		for i := 0; k.isUnfit && i < len(k.parts); i++ {
			if _, problem := k.read(k.parts[i]); problem != "" {
				return fmt.Sprintf("it needs %q, where %s", k.heading, problem)
			}
		}
	}
	return ""
}

// continues reports whether a block that has no reading may be the rest of an earlier one, which may be nil. It has
// no headers, though a line of figures or of prose may stand in their place, and it starts with a new value of that one's input.
func (p *plan) continues(earlier *plan) bool {
	if earlier == nil || len(p.readings) > 0 || len(p.block.Rows) > 1 && slices.ContainsFunc(p.headings, chars.StartsWithLetter) {
		return false
	}
	return earlier.goesOnWith(p.block.Rows[0][0]) || len(p.block.Header) > 0 && earlier.goesOnWith(p.block.Header[0][0])
}

// goesOnWith reports whether a cell holds a figure that one of the block's inputs could have, and does not have yet.
func (p *plan) goesOnWith(cell read.Cell) bool {
	return cell.Figure().Shape >= numeral.Single && p.hasKey(func(k key) bool {
		_, problem := k.read(wholeOf(cell))
		isNew := !slices.ContainsFunc(k.parts, func(known part) bool { return known.text() == cell.Text })
		return problem == "" && isNew && k.direction != above && p.isUsed(k)
	})
}

// whyLeftOver is the verdict on a series that has no reading to believe.
func (p *plan) whyLeftOver(one *series) judge.Verdict {
	r := p.doubted[one]
	switch {
	case one.leftOut:
		return judge.Skip("a mapping leaves it out")
	case r == nil && (p.isSequel || slices.ContainsFunc(p.paths[one.columns[0]], p.goesOnWith)):
		return judge.Doubt("it may continue the table before it, but has no headers to say so").With(diag.Advise("repeat the headers"), mapAs(one.heading, ""))
	case r == nil && one.untried != nil:
		name := one.untried.expression
		return judge.Doubt("it may be `%s`, which is too much work to try", name).With(mapAs(one.heading, name), mapAs(one.heading, ""))
	case r == nil, !one.hasFigures && r.judged == r.agreed:
		return judge.Skip("it matches nothing in the model")
	}
	name := r.describe()
	if problem := p.unreadInput(r); problem != "" {
		return judge.Doubt("%s", problem).With(diag.Advise("for names, give the model an input that lists them"))
	}
	if !r.usesTable() {
		return judge.Doubt("it may be `%s`, but nothing in the table matches an input of that", name).
			With(diag.Set("map", "name one"), mapAs(one.heading, ""))
	}
	if i := slices.IndexFunc(r.keys, func(k key) bool { return k.certainty < byName }); i >= 0 && r.isBelieved() {
		k := r.keys[i]
		return judge.Doubt("it may be `%s`, but its figures do not show that %q is `%s`", name, k.heading, k.term.expression).
			With(mapAs(k.heading, k.term.expression))
	}
	if doubt, found := p.otherSetting(r); found {
		return doubt
	}
	doubt := judge.Doubt("it may be `%s`, but only %d of %d figures tried agree", name, r.agreed, r.judged)
	if other := p.otherMeaning(r); other != nil {
		name = other.describe()
		doubt.Reason += ", and they are those of `" + name + "`"
	}
	return doubt.With(mapAs(one.heading, name), mapAs(one.heading, ""))
}
