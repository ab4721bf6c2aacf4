package audit

import (
	"context"
	"maps"
	"slices"

	"github.com/savant/savant/internal/table/chars"
	"github.com/savant/savant/internal/table/numeral"
	"github.com/savant/savant/internal/table/read"
)

// A page may state an input far from the table that assumes it: in its first
// paragraph, in an infobox, or in a corner of the sheet. Such a statement is
// used only for a table that disagrees without it, and agrees with it.

// statement is a value that the page gives to an input.
type statement struct {
	text  string
	value part
	input candidate
}

// At most this many texts are looked up as names, and this many statements are tried for a table.
const (
	mostNamesTried = 2000
	mostStatements = 8
)

// statementsIn finds settings in the prose, and in a cell that holds an input's name with one value beside it.
func (v *vocabulary) statementsIn(page *read.Page) []statement {
	var found []statement
	add := func(text string, value part, inputs []candidate) {
		if len(inputs) > 0 && inputs[0].certainty >= byName && len(found) < mostNamesTried {
			found = append(found, statement{text, value, inputs[0]})
		}
	}
	for _, line := range page.Prose {
		settings, _ := v.readHeading(line)
		for _, given := range settings {
			add(given.name+" "+given.value.text(), given.value, v.inputsFor(given))
		}
	}
	named := map[string][]candidate{}
	for _, table := range page.Tables {
		for _, row := range table.Rows {
			for j := 0; j+1 < len(row) && len(named) < mostNamesTried; j++ {
				name := row[j].Text
				if !chars.StartsWithLetter(name) || row[j+1].Text == "" || j+2 < len(row) && row[j+2].Figure().Shape >= numeral.Single {
					continue
				}
				if _, seen := named[name]; !seen {
					named[name] = v.settable(name, false)
				}
				add(name+" "+row[j+1].Text, wholeOf(row[j+1]), named[name])
			}
		}
	}
	return found
}

// withStatements returns a plan that agrees with the help of the page's statements, or else p.
func (a *auditor) withStatements(ctx context.Context, p *plan) *plan {
	const fewestFigures = 3
	readings := slices.AppendSeq(slices.Clone(p.readings), maps.Values(p.rejected))
	isAssumed := func(name string) bool {
		return slices.ContainsFunc(readings, func(r *reading) bool { return !r.trial.mostlyAgrees() && slices.Contains(r.probe.assumed, name) })
	}
	if !slices.ContainsFunc(a.inputs, func(t *term) bool { return isAssumed(t.expression) }) {
		return p
	}
	useful := slices.DeleteFunc(slices.Clone(a.statements()), func(s statement) bool { return !isAssumed(s.input.term.expression) })
	distance := func(s statement) int {
		offset := s.value.cell.Span.Start - p.block.Rows[0][0].Span.Start
		return max(offset, -offset)
	}
	slices.SortStableFunc(useful, func(x, y statement) int { return distance(x) - distance(y) })
	wider := *p.survey
	wider.axes = slices.Clone(wider.axes)
	for i := 0; i < len(useful) && len(wider.axes) < len(p.axes)+mostStatements; i++ {
		wider.addTitleAxis(useful[i].text, useful[i].value, []candidate{useful[i].input})
	}
	// The statements are tried one by one, and then all together.
	best, added := p, wider.axes[len(p.axes):]
	for only := 0; only <= len(added) && len(added) > 0; only++ {
		choice := slices.Clone(p.choice)
		for i, ax := range added {
			if choice = append(choice, 0); i != only && only < len(added) {
				choice[len(choice)-1] = len(ax.options) - 1
			}
		}
		if other := a.tryPlan(ctx, &wider, choice); other.agrees() && other.agreed() >= max(p.agreed()+fewestFigures, best.agreed()+1) {
			best = other
		}
	}
	return best
}
