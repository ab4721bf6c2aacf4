package savant

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/query"
	"github.com/savant/savant/internal/query/audit"
	"github.com/savant/savant/internal/table/read"
)

// Verdict is how one of a model's `check` lines came out.
type Verdict struct {
	File   string
	Line   int
	Check  string // its condition, as written
	Passed bool
	Detail string // why it failed, could not be decided or could not be run
}

// Test runs the model's `check` lines.
func (m *Model) Test(ctx context.Context, set Set) ([]Verdict, error) {
	r, err := m.request(ctx, set)
	if err != nil {
		return nil, newError(err)
	}
	found, err := r.Test(ctx)
	if err != nil {
		return nil, newError(err)
	}
	verdicts := make([]Verdict, len(found))
	for i, v := range found {
		if budget.IsAbort(v.Err) { // which is no verdict
			return nil, newError(v.Err)
		}
		line, _ := v.Span.Position()
		verdicts[i] = Verdict{v.Span.File.Name, line, v.Span.Source(), v.Outcome == query.Passed, v.Detail}
	}
	return verdicts, nil
}

// Page is a published page or table: wikitext, HTML, Markdown, BBCode, plain text, CSV, TSV, JSON or xlsx.
type Page struct {
	Name string // for messages; its extension is a hint at the format
	Data []byte
	Set  Set               // inputs that its tables do not give
	Map  map[string]string // the expression that a header means, or "" to leave its column out

	// These settle what the file leaves open, and may all be left out.
	Table     int    // check only this one, counted from 1
	Encoding  string // such as "shift_jis"
	Decimal   string // "point" or "comma"
	Delimiter string
}

// Findings is what a check of a page found.
type Findings struct {
	Passed  bool // something was checked, and nothing is wrong or in doubt
	Checked int  // cells, the wrong ones included
	Wrong   []WrongCell
	Skipped []Skip
}

// WrongCell is a cell that the model contradicts.
type WrongCell struct {
	Line                int
	Column              string // its header
	Published, Expected string
}

// Skip is a table, or cells of one column, that were not checked.
type Skip struct {
	Line     int
	Column   string
	Reason   string
	Doubtful bool // they are the model's figures, and may be wrong
}

// Check compares every cell of a page's tables with the model, at the precision that the cell shows.
func (m *Model) Check(ctx context.Context, page Page) (*Findings, error) {
	_, found, err := m.audit(ctx, page)
	if err != nil {
		return nil, newError(err)
	}
	findings := &Findings{Passed: found.Passed(), Checked: found.Checked}
	for _, cell := range found.Wrong {
		findings.Wrong = append(findings.Wrong, WrongCell{cell.Line, cell.Column, cell.Published, cell.Expected})
	}
	for _, skip := range found.Skipped {
		findings.Skipped = append(findings.Skipped, Skip{skip.Line, skip.Column, fmt.Sprint(skip.Reason), skip.Doubtful})
	}
	return findings, nil
}

// Mend returns the page with each wrong cell rewritten, if its right text is certain. Every other byte stays as it is.
func (m *Model) Mend(ctx context.Context, page Page) ([]byte, error) {
	r, found, err := m.audit(ctx, page)
	if err != nil {
		return nil, newError(err)
	}
	fix, err := r.Mend(ctx, page.request(), found)
	if err != nil {
		return nil, newError(err)
	}
	return fix.Data, nil
}

func (m *Model) audit(ctx context.Context, page Page) (query.Request, *audit.Report, error) {
	r, err := m.request(ctx, page.Set)
	if err != nil {
		return r, nil, err
	}
	found, err := r.Check(ctx, page.request())
	return r, found, err
}

func (p Page) request() audit.Request {
	request := audit.Request{
		Name: p.Name, Data: p.Data,
		Reading: read.Options{Table: p.Table, Encoding: p.Encoding, Decimal: p.Decimal, Delimiter: p.Delimiter},
	}
	for _, header := range slices.Sorted(maps.Keys(p.Map)) {
		request.Maps = append(request.Maps, header+"="+p.Map[header])
	}
	return request
}
