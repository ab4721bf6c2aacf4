package query

// Questions about figures from elsewhere: a published page, and observations.

import (
	"context"

	"github.com/savant/savant/internal/query/audit"
	"github.com/savant/savant/internal/query/fit/unknown"
)

// Check compares every table of a page with the model.
func (r Request) Check(ctx context.Context, page audit.Request) (*audit.Report, error) {
	return audit.Check(ctx, r.Model, r.auditing(page))
}

// Mend rewrites the wrong cells that Check found in a page.
func (r Request) Mend(ctx context.Context, page audit.Request, found *audit.Report) (*audit.Fix, error) {
	return audit.Mend(ctx, r.Model, r.auditing(page), found)
}

// auditing completes a page's request. The page decides how many digits matter, and not the asker.
func (r Request) auditing(page audit.Request) audit.Request {
	r.Printed = 0
	page.Settings, page.Engine = r.Settings, r.Options()
	return page
}

// Constants finds the values of a model's unknowns that give some observations.
func (r Request) Constants(ctx context.Context, observed unknown.Request) (*unknown.Result, error) {
	observed.Settings, observed.Limits, observed.Options.Progress = r.Settings, r.Limits, r.Progress
	return unknown.Find(ctx, r.Model, observed)
}
