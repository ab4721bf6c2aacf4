package plan

import (
	"fmt"
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/table/write"
)

// Section is one `choose`, in words: its rules, or its options in one situation.
type Section struct {
	Heading   string
	Variables int      // how many of the columns come before the choice
	Header    []string // the variables, then the choice, and what is said of it
	Rows      [][]string
}

// View is a Plan or an Advice, as a front end shows it.
type View interface {
	Title(Wording) string
	Values(Wording) []report.Answer
	Accuracy() num.Accuracy
	Sections(Wording) []Section
	Table(Wording) *write.Table
	JSON(report.Style) any
}

// Sections returns the rules for each `choose` that the plan comes to.
func (p *Plan) Sections(in Wording) (sections []Section) {
	w := p.wordsIn(in)
	chooses := seqs.Map(p.decisions, func(d decision) *ir.Expr { return d.choose })
	for _, d := range p.decisions {
		s := Section{Heading: w.heading(d.choose, isOnlyOne(d.choose, chooses)), Variables: len(d.variables)}
		s.Header = append(seqs.Map(d.variables, w.variable), w.variable(d.choose.Var.Name), w.plain("next best"), w.lossHeading("Its loss"))
		for _, r := range d.rules {
			s.Rows = append(s.Rows, w.row(d, r))
		}
		sections = append(sections, s)
	}
	return sections
}

// isOnlyOne reports whether a player has no other choice of the same name.
func isOnlyOne(choose *ir.Expr, among []*ir.Expr) bool {
	return !slices.ContainsFunc(among, func(other *ir.Expr) bool {
		return other.Span != choose.Span && other.Index == choose.Index && other.Var.Name == choose.Var.Name
	})
}

func (w words) row(d decision, r rule) (cells []string) {
	for i, when := range r.when {
		cells = append(cells, w.condition(d.variables[i], when))
	}
	if r.otherwise && len(cells) > 0 {
		clear(cells)
		cells[0] = "otherwise"
	}
	name, loss := d.choose.Var.Name, ""
	if len(r.nextBest) > 0 {
		loss = w.loss(r.shortfall)
	}
	return append(cells, w.choice(name, r.mix), diag.Join(w.values(name, r.nextBest), "or"), loss)
}

// Table returns all the rules as one table.
func (p *Plan) Table(in Wording) *write.Table {
	title := p.Title(in)
	if p.IsOpening {
		title += ", its first choice only"
	}
	return p.joined(in, title, p.Sections(in))
}

// joined returns some sections as one table. If they are several, its first column says which.
func (o outlook) joined(in Wording, title string, sections []Section) *write.Table {
	w := o.wordsIn(in)
	var variables []string
	for _, s := range sections {
		for _, name := range s.Header[:s.Variables] {
			seqs.AddNew(&variables, name)
		}
	}
	header := []string{w.plain("decision"), w.plain("choice")}
	switch len(sections) {
	case 0:
	case 1:
		header, variables = sections[0].Header, sections[0].Header[:sections[0].Variables]
	default:
		header = slices.Concat(header[:1], variables, header[1:], sections[0].Header[sections[0].Variables+1:])
	}
	var rows [][]string
	for _, s := range sections {
		for _, row := range s.Rows {
			if len(sections) > 1 {
				row = s.spread(row, variables)
			}
			rows = append(rows, row)
		}
	}
	table := write.Texts(header, rows)
	first := o.Values(in)[0]
	table.Caption = fmt.Sprintf("%s: %s = %s", title, first.Expression, first.Figure(in.Style).Text)
	if w.isEveryday {
		table.Caption = fmt.Sprintf("%s. %s: %s", title, first.Label, first.Figure(in.Style).Text)
	}
	return table
}

// spread returns a row under its heading, with a cell for each of the variables of all the sections.
func (s Section) spread(row, variables []string) []string {
	cells := []string{s.Heading}
	for _, name := range variables {
		cell := ""
		if i := slices.Index(s.Header[:s.Variables], name); i >= 0 {
			cell = row[i]
		}
		cells = append(cells, cell)
	}
	return append(cells, row[s.Variables:]...)
}
