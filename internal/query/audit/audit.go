// Package audit checks the tables of a published page against a model.
//
// For each table it lists what the headers may mean (survey.go), picks the
// meanings with the highest score (score.go, plan.go), judges every cell at its
// published precision (package judge), and decides whether an input or a result
// is to blame (blame.go). A figure that may be the model's is right, wrong or in
// doubt (doubt.go), and is never passed over. The package touches neither the
// terminal nor the file system.
package audit

import (
	"context"
	"errors"
	"sync"

	"github.com/savant/savant/internal/base/budget"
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
	meter      *budget.Meter // of the whole check
	probes     map[string]*probe
	refusal    error // of the latest exact answer that passed a limit
	report     *Report
	statements func() map[*term][]statement
}

// Published figures seldom have more digits than this.
const digitsWanted = 40

// The meter is told of this much work for each cell that is judged, and for each block. It only has to look at the clock now and then.
const (
	cellSteps  = 100
	blockSteps = 100_000
)

// Check compares every table of a page with the model. A page with no table gives a report that has checked nothing.
// The limit on time is for the whole page, and passing it is an error.
func Check(ctx context.Context, model *resolve.Model, request Request) (_ *Report, err error) {
	defer budget.CatchStop(&err)
	meter := budget.NewMeter(ctx, budget.Limits{Time: request.Engine.Limits.Time}, nil)
	meter.Spend(blockSteps)
	words, err := newVocabulary(model, request.Settings, request.Maps)
	if err != nil {
		return nil, err
	}
	a := &auditor{vocabulary: words, engine: request.Engine, meter: meter, probes: map[string]*probe{}, report: newReport(request.Name)}
	a.engine.Digits = max(a.engine.Digits, digitsWanted)
	request.Reading.Known = a.knows
	page, err := read.Read(request.Name, request.Data, request.Reading)
	if errors.Is(err, read.ErrNoTable) {
		a.report.Notes = append(a.report.Notes, diag.All(err)[0].Message)
		return a.report, nil
	}
	if err != nil {
		return nil, err
	}
	return a.report, a.checkPage(page, request.Reading)
}

func (a *auditor) checkPage(page *read.Page, options read.Options) error {
	a.report.page = page
	a.statements = sync.OnceValue(func() map[*term][]statement { return a.statementsIn(page) })
	var headers []string
	var previous *plan
	for i, table := range page.Tables {
		if options.Table != 0 && options.Table != i+1 {
			continue
		}
		if table.Doubt != nil && (options.Table != 0 || len(page.Tables) == 1) {
			return table.Doubt
		}
		plans := a.layoutOf(table, options)
		for _, p := range plans {
			headers = append(headers, p.headings...)
			p.isSequel = p.continues(previous)
			if !p.isSequel {
				previous = p
			}
		}
		a.checkTable(i+1, table, plans)
	}
	if a.refusal != nil && a.report.Checked == 0 {
		return a.refusal
	}
	return a.unusedMap(headers)
}
