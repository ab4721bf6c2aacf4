// Package audit checks the tables of a published page against a model.
//
// For each table it lists what the headers may mean (survey.go), picks the
// meaning that the figures bear out (plan.go), judges every cell at its
// published precision (package judge), and decides whether an input or a result
// is to blame (block.go). It touches neither the terminal nor the file system.
package audit

import (
	"context"
	"errors"
	"sync"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/table/read"
)

// Request is a page, and how to check it.
type Request struct {
	Name     string // of the page, for messages; its extension is a hint at the format
	Data     []byte
	Reading  read.Options
	Maps     []string          // each "Header=EXPR", or "Header=" to leave a column out
	Settings []resolve.Setting // inputs that the tables do not give
	Engine   eval.Options
}

type auditor struct {
	*vocabulary
	engine     eval.Options
	probes     map[string]*probe
	report     *Report
	statements func() []statement
}

// Published figures seldom have more digits than this.
const digitsWanted = 40

// Check compares every table of a page with the model. A page with no table gives a report that has checked nothing.
func Check(ctx context.Context, model *resolve.Model, request Request) (*Report, error) {
	model, err := model.WithData(request.Settings)
	if err == nil {
		model = model.WithParameters(mappedTo(request.Maps))
		_, err = model.Compile(resolve.Request{Set: request.Settings})
	}
	if err != nil {
		return nil, err
	}
	a := &auditor{vocabulary: newVocabulary(model, request.Settings), engine: request.Engine, probes: map[string]*probe{}, report: newReport(request.Name)}
	a.engine.Digits = max(a.engine.Digits, digitsWanted)
	for _, text := range request.Maps {
		if err := a.addMap(text); err != nil {
			return nil, err
		}
	}
	request.Reading.Known = a.knows
	page, err := read.Read(request.Name, request.Data, request.Reading)
	if errors.Is(err, read.ErrNoTable) {
		a.report.Notes = append(a.report.Notes, diag.All(err)[0].Message)
		return a.report, nil
	}
	if err != nil {
		return nil, err
	}
	a.report.page = page
	a.statements = sync.OnceValue(func() []statement { return a.statementsIn(page) })
	var headers []string
	for i, table := range page.Tables {
		chosen := request.Reading.Table
		if chosen != 0 && chosen != i+1 {
			continue
		}
		if table.Doubt != nil && (chosen != 0 || len(page.Tables) == 1) {
			return nil, table.Doubt
		}
		plans := a.plansFor(ctx, table, request.Reading)
		a.checkTable(ctx, i+1, table, plans)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for _, p := range plans {
			headers = append(headers, p.headings...)
		}
	}
	a.report.finish()
	if err := a.refusal(); err != nil && a.report.Checked == 0 {
		return nil, err
	}
	return a.report, a.unusedMap(headers)
}
