package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/query/audit/judge"
	"github.com/savant/savant/internal/table/numeral"
	"github.com/savant/savant/internal/table/read"
)

// tableCheck adds one table to the report.
type tableCheck struct {
	*auditor
	*Table
	skips   map[[2]string]int // where the report has each column and reason
	reasons map[string]int    // how many each column has
}

func (a *auditor) checkTable(number int, table *read.Table, plans layout) {
	t := tableCheck{a, a.report.addTable(number, table), map[[2]string]int{}, map[string]int{}}
	defer a.report.finish(t.Table, len(a.report.Wrong))
	start := read.Cell{Span: table.Span}
	if !slices.ContainsFunc(plans, (*plan).belongs) {
		t.skip(start, "", unmatchedReason(plans), 0)
		return
	}
	for _, row := range table.Rows {
		if read.IsTemplateRow(row) {
			t.skip(row[0], "whole rows", judge.Doubt(templateReason), 1)
		}
	}
	if table.Doubt != nil {
		note := table.Doubt.AsNote()
		t.skip(start, "", judge.Doubt("%s", note.Message).With(note.Remedies...), 0)
		return
	}
	if table.Note != nil {
		t.note(*table.Note)
	}
	for _, p := range plans {
		t.checkBlock(p)
	}
}

// belongs reports whether any series of the block is, or may be, a result of the model.
func (p *plan) belongs() bool {
	return p.isTooWide || p.isSequel || len(p.readings)+len(p.doubted) > 0 || slices.ContainsFunc(p.series, func(one *series) bool { return one.untried != nil })
}

func unmatchedReason(plans layout) judge.Verdict {
	if len(plans) == 0 {
		return judge.Skip("it has no rows")
	}
	var headers []string
	for _, heading := range plans[0].headings {
		if heading != "" && len(headers) < 6 {
			headers = append(headers, diag.Quote(heading))
		}
	}
	if len(headers) == 0 {
		return judge.Skip("it has no headers, and its figures fit no result of the model")
	}
	return judge.Skip("no result of the model matches its headers, %s", diag.Join(headers, "and"))
}

func (t tableCheck) note(note diag.Note) {
	if !slices.ContainsFunc(t.Notes, func(known diag.Note) bool { return known.Message == note.Message }) && len(t.Notes) < mostMatches {
		t.Notes = append(t.Notes, note)
	}
}

func (t tableCheck) match(m Match) {
	if !slices.Contains(t.Matches, m) && len(t.Matches) < mostMatches {
		t.Matches = append(t.Matches, m)
	}
}

// A table lists at most mostMatches matches and notes, and a column at most mostReasons reasons to skip.
const (
	mostMatches = 200
	mostReasons = 10
)

// skip lists cells that were not checked, together with others of their column that have the same reason.
func (t tableCheck) skip(first read.Cell, column string, v judge.Verdict, cells int) *Skip {
	id := [2]string{column, v.Reason}
	i, listed := t.skips[id]
	if !listed && t.reasons[column] >= mostReasons {
		id[1] = "for reasons like those above"
		i, listed = t.skips[id]
	}
	if !listed {
		t.reasons[column]++
		i, t.skips[id] = len(t.Skipped), len(t.Skipped)
		reason := diag.Note{Message: id[1], Remedies: v.Remedies}
		t.Skipped = append(t.Skipped, Skip{Line: t.report.line(first.Span), Table: t.Number, Column: column, Reason: reason, Cell: first})
	}
	entry := &t.Skipped[i]
	entry.Cells, entry.Doubtful = entry.Cells+cells, entry.Doubtful || v.Outcome == judge.Doubtful
	return entry
}

func (t tableCheck) skipSeries(p *plan, one *series, v judge.Verdict) {
	var first read.Cell
	cells := 0
	for _, row := range slices.Backward(p.block.Rows) {
		for _, j := range slices.Backward(one.columns) {
			if row[j].Text != "" {
				first, cells = row[j], cells+1
			}
		}
	}
	if cells > 0 {
		t.skip(first, one.heading, v, cells).isWanted = one.leftOut
	}
}

func (t tableCheck) addWrong(cell read.Cell, column, inputs string, v judge.Verdict) {
	t.Checked++
	t.report.Wrong = append(t.report.Wrong, Wrong{
		Column: column, Published: cell.Text, Expected: numeral.Apply(cell.Text, v.Changes), Cause: v.Reason, Inputs: inputs,
		Line: t.report.line(cell.Span), Table: t.Number, Cell: cell, changes: v.Changes, noFix: v.NoFix,
	})
}

func (k key) match() Match {
	m := Match{Header: k.heading, Role: "input", Expression: k.term.expression, By: k.certainty.String(), Scale: describeScale(k.scale)}
	if k.isOutcome {
		m.Role = "outcome"
	}
	if k.direction == above {
		m.Header = strings.TrimSpace(fmt.Sprintf("%.40s", m.Header))
		m.Expression += " = " + k.parts[0].text()
	}
	return m
}

func (r *reading) match() Match {
	expression := r.describe()
	if r.sought != nil {
		expression = r.sought.expression + " " + expression
	}
	return Match{Header: r.heading, Role: "result", Expression: expression, By: r.certainty.String(), Scale: describeScale(r.notation.Worth())}
}
