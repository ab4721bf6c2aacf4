package cli

import (
	"fmt"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/query/audit"
)

// checkJSON is a report with its notes in the terminal's words.
type checkJSON struct {
	*audit.Report
	Skipped []skipJSON         `json:"skipped"`
	Tables  []checkedTableJSON `json:"tables"`
	Changes []audit.LineChange `json:"changes,omitzero"`
}

type skipJSON struct {
	audit.Skip
	Reason string `json:"reason"`
}

type checkedTableJSON struct {
	*audit.Table
	Notes []string `json:"notes,omitempty"`
}

func checkView(found *audit.Report, fix *audit.Fix, wording diag.Wording) view {
	return view{
		json: func() any {
			out := checkJSON{Report: found, Skipped: []skipJSON{}, Tables: []checkedTableJSON{}}
			for _, s := range found.Skipped {
				out.Skipped = append(out.Skipped, skipJSON{s, s.Reason.Words(wording)})
			}
			for _, table := range found.Tables {
				out.Tables = append(out.Tables, checkedTableJSON{table, wording.Notes(table.Notes)})
			}
			if fix != nil {
				out.Changes = fix.Lines
			}
			return out
		},
		text: func(p *printer) {
			for _, table := range found.Tables {
				printCheckedTable(p, found, table, wording)
			}
			printCheckSummary(p, found)
			if fix != nil {
				printChanges(p, found.File, fix.Lines)
			}
		},
	}
}

func printCheckedTable(p *printer, found *audit.Report, table *audit.Table, wording diag.Wording) {
	wrong, skips := table.Wrong, table.Skipped
	title := fmt.Sprintf("Table %d, line %d", table.Number, table.Line)
	if sheet := table.Start.File.Name; sheet != found.File {
		title = fmt.Sprintf("Table %d, row %d of %s", table.Number, table.Line, printable(sheet))
	}
	if len(table.Matches) == 0 && len(skips) == 1 && skips[0].Column == "" && !skips[0].Doubtful {
		p.line("%s", p.dim(title+": skipped, as "+printable(skips[0].Reason.Words(wording))))
		p.gap()
		return
	}
	p.line("%s: %s", p.bold(title), tally(table.Checked, len(wrong)))
	for _, m := range table.Matches {
		details := []string{m.Role}
		if m.Scale != "" {
			details = append(details, m.Scale)
		}
		if m.By == "figures" || m.By == "similar name" {
			details = append(details, "matched by "+m.By)
		}
		p.line("  %q is %s %s", m.Header, p.accent(printable(m.Expression)), p.dim("("+strings.Join(details, ", ")+")"))
	}
	if len(table.Assumed) > 0 {
		p.line("  at their defaults: %s", diag.Join(table.Assumed, "and"))
	}
	for _, note := range wording.Notes(table.Notes) {
		p.line("  note: %s", printable(note))
	}
	for _, s := range skips {
		printSkip(p, s, wording)
	}
	for _, w := range wrong {
		printWrong(p, w)
	}
	p.gap()
}

func printSkip(p *printer, s audit.Skip, wording diag.Wording) {
	verb, what := "skipped", fmt.Sprintf("line %d", s.Line)
	if s.Doubtful {
		verb = p.bad("in doubt")
	}
	if s.Cells == 1 {
		what = fmt.Sprintf("%s under %q, line %d", diag.Quote(s.Cell.Text), s.Column, s.Line)
	} else if s.Cells > 1 {
		what = fmt.Sprintf("%d cells of %q, from line %d", s.Cells, s.Column, s.Line)
	}
	p.line("  %s: %s: %s", verb, what, printable(s.Reason.Words(wording)))
}

func printWrong(p *printer, w audit.Wrong) {
	subject := strings.TrimSuffix(w.Column+" at "+w.Inputs, " at ")
	cause := ""
	if w.Cause != "" {
		cause = p.dim(" (" + printable(w.Cause) + ")")
	}
	p.line("%s %s is %s, should be %s%s", p.bold(fmt.Sprintf("%s:%d:", printable(w.Cell.Span.File.Name), w.Line)),
		printable(subject), p.bad(printable(w.Published)), p.good(printable(w.Expected)), cause)
}

func tally(checked, wrong int) string {
	switch {
	case checked == 0:
		return "nothing checked"
	case wrong == 0:
		return diag.Count(checked, "cell") + " checked, none wrong"
	}
	return fmt.Sprintf("%s checked, %d wrong", diag.Count(checked, "cell"), wrong)
}

// unchecked words what was skipped, as "7 cells and 2 tables", or gives "".
func unchecked(found *audit.Report) string {
	var parts []string
	cells, tables := found.Unchecked()
	if cells > 0 {
		parts = append(parts, diag.Count(cells, "cell"))
	}
	if tables > 0 {
		parts = append(parts, diag.Count(tables, "table"))
	}
	return strings.Join(parts, " and ")
}

func printCheckSummary(p *printer, found *audit.Report) {
	for _, note := range found.Notes {
		p.line("note: %s", printable(note))
	}
	summary, paint := printable(found.File)+": "+tally(found.Checked, len(found.Wrong)), p.good
	if left := unchecked(found); left != "" && found.Checked > 0 {
		summary, paint = summary+"; "+left+" not checked", p.bold
	}
	if found.InDoubt() {
		summary += "; some are in doubt"
	}
	if !found.Passed() {
		paint = p.bad
	}
	p.line("%s", paint(summary))
	if found.Checked == 0 && len(found.Tables) > 0 {
		p.line("%ssay what a header means with --map 'Header=EXPR'; `savant list -m MODEL` shows the model's names", p.accent("hint: "))
	}
}

func printChanges(p *printer, name string, changes []audit.LineChange) {
	if len(changes) > 0 {
		p.gap()
		p.line("%s", p.bold("--- "+printable(name)))
		p.line("%s", p.bold("+++ "+printable(name)))
	}
	for _, change := range changes {
		p.line("%s", p.accent(fmt.Sprintf("@@ -%d +%[1]d @@", change.Line)))
		p.line("%s", p.bad("-"+printable(change.Before)))
		p.line("%s", p.good("+"+printable(change.After)))
	}
}
