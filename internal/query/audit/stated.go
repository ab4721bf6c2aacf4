package audit

// A page may state an input far from the table that assumes it: in its first
// paragraph, in an infobox, or in a corner of the sheet. Such a statement is
// used only as a guess, for a table that scores higher with it.

import (
	"maps"
	"slices"

	"github.com/savant/savant/internal/table/chars"
	"github.com/savant/savant/internal/table/numeral"
	"github.com/savant/savant/internal/table/read"
)

// statement is a value that the page gives to an input.
type statement struct {
	text  string
	value part
}

func (s statement) compareTo(offset int) int { return s.value.cell.Span.Start - offset }

// At most this many of a page's cells are looked up as names.
const mostNamesTried = 2000

// statementsIn finds settings in the prose, and in a cell that holds an input's name with one value beside it.
// Those of each input are in the page's order.
func (v *vocabulary) statementsIn(page *read.Page) map[*term][]statement {
	found := map[*term][]statement{}
	add := func(name string, value part, inputs []candidate) {
		if len(inputs) > 0 && inputs[0].certainty >= byName {
			found[inputs[0].term] = append(found[inputs[0].term], statement{name + " " + value.text(), value})
		}
	}
	for _, line := range page.Prose {
		settings, _ := v.readHeading(line)
		for _, given := range settings {
			add(given.name, given.value, v.inputsFor(given))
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
				add(name, wholeOf(row[j+1]), named[name])
			}
		}
	}
	for _, statements := range found {
		slices.SortStableFunc(statements, func(a, b statement) int { return a.compareTo(b.value.cell.Span.Start) })
	}
	return found
}

// withStatements tries the statements of the inputs that a series which disagrees has assumed: one by one, and then
// all together. Of each input it takes the last statement before the block, the next one, and the first on the page.
func (p *plan) withStatements() *plan {
	readings := slices.AppendSeq(slices.Clone(p.readings), maps.Values(p.doubted))
	wider := *p.survey
	wider.axes = slices.Clip(wider.axes)
	for _, input := range p.inputs {
		if !slices.ContainsFunc(readings, func(r *reading) bool {
			return r.agreed < r.judged && slices.Contains(r.probe.assumed, input.expression)
		}) {
			continue
		}
		stated := p.statements()[input]
		next, _ := slices.BinarySearchFunc(stated, p.block.Rows[0][0].Span.Start, statement.compareTo)
		for _, i := range []int{next - 1, next, 0} {
			if i >= 0 && i < len(stated) {
				wider.addTitleAxis(stated[i].text, stated[i].value, []candidate{{term: input}})
			}
		}
	}
	best, added := p, wider.axes[len(p.axes):]
	for only := 0; only <= len(added) && len(added) > 0; only++ {
		choice := slices.Clone(p.choice)
		for i, a := range added {
			option := len(a.options) - 1
			if i == only || only == len(added) {
				option = 0
			}
			choice = append(choice, option)
		}
		best = best.or(wider.tryPlan(choice))
	}
	return best
}
