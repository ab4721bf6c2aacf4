package audit

import (
	"context"
	"errors"
	"strings"

	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/table/read"
)

// Fix is a page with its wrong cells rewritten.
type Fix struct {
	Data  []byte // in the page's own encoding
	Cells int    // how many were rewritten
	Lines []LineChange
	After *Report // the check of the new page
}

// LineChange is a line before and after.
type LineChange struct {
	Line   int    `json:"line"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// Mend rewrites the wrong cells of a report that Check made from the same model and request. It leaves
// alone an input, a cell that no single value would make right, and any cell whose meaning is not certain.
func Mend(ctx context.Context, model *resolve.Model, request Request, report *Report) (*Fix, error) {
	var edits []read.Edit
	for _, w := range report.Wrong {
		if !w.noFix {
			edits = append(edits, read.Edit{Cell: w.Cell, Changes: w.changes})
		}
	}
	fix := &Fix{Data: request.Data, Cells: len(edits), After: report, Lines: []LineChange{}}
	if len(edits) == 0 {
		return fix, nil
	}
	data, text, err := report.page.Rewrite(edits)
	if err != nil {
		return nil, err
	}
	fix.Data, request.Data = data, data
	fix.After, err = Check(ctx, model, request)
	if err != nil {
		return nil, err
	}
	before, after := strings.Split(report.page.File.Text, "\n"), strings.Split(text, "\n")
	if len(before) != len(after) || fix.After.Checked < report.Checked-len(edits) || len(fix.After.Wrong) > len(report.Wrong)-len(edits) {
		return nil, errors.New("the page would not read right with the new figures in it, so it is left as it is")
	}
	for i, line := range before {
		if line != after[i] {
			fix.Lines = append(fix.Lines, LineChange{i + 1, line, after[i]})
		}
	}
	return fix, nil
}
