package diff

// People get a table for the rules, one for each data table and one for each result, under captions that sum them up.
// A spreadsheet gets one table of everything.

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/sweep"
	"github.com/savant/savant/internal/table/write"
)

// Look says how a report is written.
type Look struct {
	Style  report.Style
	Labels bool // use the models' labels, in place of their names
	Top    int  // if above 0, list only this many cases of each result: those that changed most
}

type presenter struct {
	*Report
	Look
	audience write.Audience
}

// Write writes the report in any of the formats of tables.
func (r *Report) Write(w io.Writer, format write.Format, look Look, options write.Options) error {
	if format.Audience == write.Programs {
		_, err := w.Write(report.Encode(r.json(look)))
		return err
	}
	for i, table := range r.Layout(look, format.Audience) {
		if i > 0 {
			if _, err := io.WriteString(w, "\n"); err != nil {
				return err
			}
		}
		if format.Name == "text" && i == 0 && len(r.Rules) > 0 {
			table = presenter{r, look, write.People}.narrowRules()
		}
		if err := format.Write(w, table, options); err != nil {
			return err
		}
	}
	return nil
}

// Layout returns the report as tables, of which there is at least one.
func (r *Report) Layout(look Look, audience write.Audience) (tables []*write.Table) {
	p := presenter{r, look, audience}
	if audience == write.Spreadsheets {
		return []*write.Table{p.flat()}
	}
	if len(r.Rules) > 0 {
		tables = append(tables, p.rules())
	}
	for _, table := range r.Tables {
		tables = append(tables, p.data(table)...)
	}
	if len(r.Axes) == 0 && r.hasResultChanges() {
		tables = append(tables, p.together())
	}
	var unchanged [][]write.Cell
	for _, result := range r.Results {
		if len(result.Changes) == 0 && result.Cases > 0 {
			unchanged = append(unchanged, texts(p.heading(result)))
		} else if len(result.Changes) > 0 && len(r.Axes) > 0 {
			tables = append(tables, p.result(result))
		}
	}
	switch {
	case r.IsEmpty():
		tables = append(tables, newTable("", []string{"Changes"}, [][]write.Cell{texts("Nothing changed.")}))
	case len(unchanged) > 0:
		tables = append(tables, newTable("", []string{"The same wherever compared"}, unchanged))
	}
	return tables
}

// newTable leaves out the columns that are blank.
func newTable(caption string, header []string, rows [][]write.Cell) *write.Table {
	for column := len(header) - 1; column > 0; column-- {
		if !slices.ContainsFunc(rows, func(row []write.Cell) bool { return row[column].Text != "" }) {
			header = slices.Delete(header, column, column+1)
			for i := range rows {
				rows[i] = slices.Delete(rows[i], column, column+1)
			}
		}
	}
	table := write.Plain(header, slices.Values(rows))
	table.Caption = caption
	return table
}

func texts(all ...string) []write.Cell {
	cells := make([]write.Cell, len(all))
	for i, text := range all {
		cells[i].Text = text
	}
	return cells
}

// tally writes how many things have each status, as in "2 changed and 1 added".
func tally(statuses []Status) string {
	var parts []string
	for _, status := range []Status{Changed, Renamed, Added, Removed, Undecided, Failed} {
		others := slices.DeleteFunc(slices.Clone(statuses), func(s Status) bool { return s == status })
		if count := len(statuses) - len(others); count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count, status.words()))
		}
	}
	return diag.Join(parts, "and")
}

func (s Status) words() string {
	if s == Undecided {
		return "too close to tell"
	}
	return string(s)
}

func (p presenter) name(name string) string {
	if !p.Labels {
		return name
	}
	if p.models[New].Definition(name) == nil {
		return sweep.Label(p.models[Old], name)
	}
	return sweep.Label(p.models[New], name)
}

func (p presenter) heading(result Result) string {
	if p.Labels {
		return sweep.QuestionLabel(p.models[New], result.Question, p.Style)
	}
	return result.Heading()
}

func (p presenter) axisHeadings() (headings []string) {
	for _, name := range p.Axes {
		headings = append(headings, p.name(name))
	}
	return headings
}

// data returns up to three tables: of the fields that changed, of the rows that came, and of those that went.
func (p presenter) data(table TableChange) (tables []*write.Table) {
	var fields [][]write.Cell
	wholeRows := map[Status][][]write.Cell{}
	changedRows, columns := map[string]bool{}, map[string]bool{}
	for _, change := range table.Rows {
		cells := p.fieldCells(change)
		switch {
		case change.Field == "":
			wholeRows[change.Status] = append(wholeRows[change.Status], texts(change.Row, cells[Old].Text+cells[New].Text))
			continue
		case change.IsColumn:
			columns[change.Field] = true
			change.Row, change.Status = "(column "+string(change.Status)+")", ""
		default:
			changedRows[change.Row] = true
		}
		if change.Status == Changed {
			change.Status = ""
		}
		fields = append(fields, slices.Concat(texts(change.Row, change.Field), cells, texts(string(change.Status))))
	}
	name := p.name(table.Name)
	var counts []string
	if len(columns) > 0 {
		counts = append(counts, diag.Count(len(columns), "column"))
	}
	if len(changedRows) > 0 {
		counts = append(counts, diag.Count(len(changedRows), "row"))
	}
	if fields != nil {
		header := slices.Concat([]string{"Row", "Field"}, figureHeadings, []string{"Note"})
		tables = append(tables, newTable(name+": "+diag.Join(counts, "and")+" changed", header, fields))
	}
	for _, status := range []Status{Added, Removed} {
		if rows := wholeRows[status]; rows != nil {
			tables = append(tables, newTable(name+": "+diag.Count(len(rows), "row")+" "+string(status), []string{"Row", "Fields"}, rows))
		}
	}
	return tables
}

func (p presenter) inputCells(change Change) (cells []write.Cell) {
	for _, input := range change.Inputs {
		cells = append(cells, report.InputKey(input.Domain, input.Value, p.audience))
	}
	return cells
}

// remark says what the figures of a case do not.
func remark(change Change) string {
	rise, isNumeric := change.Difference()
	switch {
	case change.Status != Changed:
		return change.Status.words()
	case isNumeric && rise.Compare(num.Int(0))&num.Equal != 0:
		return "its chances changed"
	}
	return ""
}

// together is the table of results that have one case each.
func (p presenter) together() *write.Table {
	var rows [][]write.Cell
	var statuses []Status
	for _, result := range p.Results {
		for _, change := range result.Changes {
			statuses = append(statuses, change.Status)
			rows = append(rows, slices.Concat(texts(p.heading(result)), p.answerCells(change), texts(remark(change))))
		}
	}
	return newTable("Results: "+tally(statuses), slices.Concat([]string{"Result"}, figureHeadings, []string{"Note"}), rows)
}

func (p presenter) result(result Result) *write.Table {
	var rows [][]write.Cell
	listed := p.listed(result)
	for _, change := range listed {
		rows = append(rows, slices.Concat(p.inputCells(change), p.answerCells(change), texts(remark(change))))
	}
	caption := p.heading(result) + ": " + p.summary(result)
	if len(listed) < len(result.Changes) {
		caption += fmt.Sprintf(" (top %d)", len(listed))
	}
	return newTable(caption, slices.Concat(p.axisHeadings(), figureHeadings, []string{"Note"}), rows)
}

// listed returns all of a result's changes, or the largest of them.
func (l Look) listed(result Result) []Change {
	if l.Top <= 0 {
		return result.Changes
	}
	ranked := slices.Clone(result.Changes)
	slices.SortStableFunc(ranked, func(a, b Change) int { return size(b).Cmp(size(a)) })
	return ranked[:min(l.Top, len(ranked))]
}

// size is -1 for a change that is not from one number to another.
func size(change Change) num.Num {
	if rise, ok := change.Difference(); ok {
		return rise.Guess().Abs()
	}
	return num.Int(-1)
}

// summary words a result's changes, as in "rose in 3 and fell in 1 of 9 cases, by up to 12; 2 added".
func (p presenter) summary(result Result) string {
	counts := map[string]int{}
	var others []Status
	var largest Change
	for _, change := range result.Changes {
		rise, isNumeric := change.Difference()
		switch order := rise.Compare(num.Int(0)); {
		case change.Status != Changed:
			others = append(others, change.Status)
			continue
		case isNumeric && order == num.Greater:
			counts["rose"]++
		case isNumeric && order == num.Less:
			counts["fell"]++
		default:
			counts["changed"]++
			continue
		}
		if size(change).Cmp(size(largest)) > 0 {
			largest = change
		}
	}
	var verbs, parts []string
	for _, verb := range []string{"rose", "fell", "changed"} {
		if counts[verb] > 0 {
			verbs = append(verbs, fmt.Sprintf("%s in %d", verb, counts[verb]))
		}
	}
	if verbs != nil {
		parts = append(parts, diag.Join(verbs, "and")+" of "+diag.Count(result.Cases, "case"))
	}
	if largest.Status != "" {
		parts[0] += ", by up to " + strings.TrimLeft(p.answerCells(largest)[2].Text, "+-")
	}
	if others != nil {
		parts = append(parts, tally(others))
	}
	return strings.Join(parts, "; ")
}

func (p presenter) flat() *write.Table {
	var rows [][]write.Cell
	noInputs := make([]write.Cell, len(p.Axes))
	for _, change := range p.Rules {
		name := change.Name
		if change.OldName != "" {
			name = change.OldName + " → " + name
		}
		rows = append(rows, slices.Concat(texts("rule", name, "", "", string(change.Status)), noInputs, texts(change.Before, change.After, "", "")))
	}
	for _, table := range p.Tables {
		for _, change := range table.Rows {
			rows = append(rows, slices.Concat(texts("data", table.Name, change.Row, change.Field, string(change.Status)), noInputs, p.fieldCells(change)))
		}
	}
	for _, result := range p.Results {
		for _, change := range p.listed(result) {
			rows = append(rows, slices.Concat(texts("result", p.heading(result), "", "", string(change.Status)), p.inputCells(change), p.answerCells(change)))
		}
	}
	header := slices.Concat([]string{"part", "name", "row", "field", "status"}, p.axisHeadings(), []string{"before", "after", "change", "relative"})
	return write.Plain(header, slices.Values(rows))
}
