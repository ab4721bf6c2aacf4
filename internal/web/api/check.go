package api

import (
	"fmt"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/query/audit"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/sweep"
	"github.com/savant/savant/internal/table/read"
)

type checkArgs struct {
	Page    string
	Sheets  []byte // a workbook, as decode gives it, in place of the Page
	Reading ReadOptions
	Maps    []string
}

type checkReply struct {
	Checked  int            `json:"checked"`
	Wrong    int            `json:"wrong"`
	Doubtful bool           `json:"doubtful"`
	Tables   []checkedTable `json:"tables"`
	Notes    []string       `json:"notes"`
	Mended   string         `json:"mended,omitempty"` // the page with its wrong cells rewritten
}

type checkedTable struct {
	Line    int             `json:"line"`
	Checked int             `json:"checked"`
	Wrong   int             `json:"wrong"`
	Rows    [][]checkedCell `json:"rows"`
	Notes   []string        `json:"notes"`
}

type checkedCell struct {
	Text     string  `json:"text"`
	Expected *string `json:"expected,omitempty"` // if it is wrong
	Cause    string  `json:"cause,omitempty"`
}

func (a *asker) check(args checkArgs) (*checkReply, error) {
	request := audit.Request{
		Name: pastedName, Data: []byte(args.Page), Reading: args.Reading.Options(a.limits.Reading),
		Maps: args.Maps,
	}
	if args.Sheets != nil {
		request.Data = args.Sheets
	}
	findings, err := a.Check(a.ctx, request)
	if err != nil {
		return nil, err
	}
	out := &checkReply{findings.Checked, len(findings.Wrong), findings.InDoubt(), []checkedTable{}, append([]string{}, findings.Notes...), ""}
	for _, table := range findings.Tables {
		out.Tables = append(out.Tables, a.checkedTable(table))
	}
	// What was checked matters more than a page's other tables, such as its navigation boxes.
	slices.SortStableFunc(out.Tables, func(x, y checkedTable) int { return min(y.Checked, 1) - min(x.Checked, 1) })
	if args.Sheets != nil { // which is no text to correct
		return out, nil
	}
	fix, err := a.Mend(a.ctx, request, findings)
	if budget.IsAbort(err) {
		return nil, err
	}
	if err == nil && fix.Cells > 0 {
		out.Mended = string(fix.Data)
	}
	return out, nil
}

func (a *asker) checkedTable(table *audit.Table) checkedTable {
	wrong, skipped := table.Wrong, table.Skipped
	out := checkedTable{Line: table.Line, Checked: table.Checked, Wrong: len(wrong), Rows: [][]checkedCell{}}
	notes := a.tableNotes(table, skipped)
	if table.Checked > 0 {
		out.Rows = markedRows(table.Rows, wrong)
		if len(out.Rows) < len(table.Rows) {
			notes = append(notes, "the table is long, so most of the rows that are right are not shown")
		}
	}
	out.Notes = append([]string{}, notes...)
	return out
}

// markedRows gives the first rows of a table, and after those only the rows with a wrong cell.
func markedRows(rows [][]read.Cell, wrong []audit.Wrong) [][]checkedCell {
	bySpan := map[diag.Span]audit.Wrong{}
	for _, w := range wrong {
		bySpan[w.Cell.Span] = w
	}
	var marked [][]checkedCell
	shown := 0
	for _, cells := range rows {
		row, wanted := make([]checkedCell, len(cells)), shown < mostCellsShown/2
		for i, cell := range cells {
			row[i].Text = cell.Text
			if w, isWrong := bySpan[cell.Span]; isWrong {
				row[i].Expected, row[i].Cause, wanted = &w.Expected, w.Cause, shown < mostCellsShown
			}
		}
		if wanted {
			marked = append(marked, row)
			shown = shown + len(row)
		}
	}
	return marked
}

func (a *asker) tableNotes(table *audit.Table, skipped []audit.Skip) []string {
	var notes, meanings []string
	for _, match := range table.Matches {
		if match.Header != "" {
			meanings = append(meanings, fmt.Sprintf("“%s” as %s", match.Header, a.label(match.Expression)))
		}
	}
	if len(meanings) > 0 {
		notes = append(notes, "read "+strings.Join(meanings, ", "))
	}
	var assumed []string
	for _, name := range table.Assumed {
		assumed = append(assumed, a.label(name))
	}
	if len(assumed) > 0 {
		notes = append(notes, "the table does not say, so these keep their usual values: "+diag.Join(assumed, "and"))
	}
	for _, skip := range skipped {
		verdict := "skipped"
		if skip.Doubtful {
			verdict = "in doubt"
		}
		if skip.Column != "" {
			verdict += " in “" + skip.Column + "”"
		}
		notes = append(notes, verdict+": "+skip.Reason.Words(wording))
	}
	return append(notes, wording.Notes(table.Notes)...)
}

func (a *asker) label(expression string) string {
	return sweep.QuestionLabel(a.Model, report.Question{Expression: expression}, a.Style)
}
