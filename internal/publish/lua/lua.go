// Package lua writes a model as a Scribunto module that a wiki's editors can read and maintain.
//
// It works from the typed form before linking, in which each definition still
// stands as it was written. The plan (plan.go) finds what Lua cannot compute,
// which is everything to do with chance, and has the engine tabulate it
// (lookup.go), or else the runtime play it (play.go). The rest becomes Lua functions (function.go, expr.go), whose
// operators are overloaded with exact fractions by the runtime that ends the
// module. Replacement is dynamic scope: each function takes the model m as it
// stands at the call.
package lua

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query"
	"github.com/savant/savant/internal/query/sweep"
)

// DefaultMaxEntries keeps a look-up table quick to load on every #invoke.
const DefaultMaxEntries = 10_000

// DefaultTime leaves room for several tables that each take all the work that they may.
const DefaultTime = 5 * time.Minute

// LargestPage is how many bytes a wiki saves, unless it is set up otherwise.
const LargestPage = 2 << 20

// Request says what to export.
type Request struct {
	// Its expressions are names, by default those that the model shows. Its settings are fixed in the module.
	// Its limit on time is for the whole export, that on work for one table, and the others for one entry.
	query.Request
	Over       []string // axes that say which values of an input the look-up tables cover
	MaxEntries int      // of one look-up table; 0 for DefaultMaxEntries
	Title      string   // of the module's page, for the examples in its comments
	ModelName  string   // for its comments, in place of the name of the model's file
}

// Module is an exported model.
type Module struct {
	Text    string
	IsEmpty bool // every result is left out
	LeftOut []Omission
}

// Omission is a result that could not be exported.
type Omission struct{ Name, Reason string }

// result is a name that #invoke can ask for.
type result struct {
	name, label string
	format      num.Format
	def         *ir.Def
}

// Export writes the module. A result that cannot be exported is no error, and is listed with the reason.
// What is left out depends on counted work alone. When the time runs out, there is no module at all.
func Export(ctx context.Context, request Request) (module *Module, err error) {
	limits := &request.Limits
	limits.Time = cmp.Or(limits.Time, DefaultTime)
	ctx, cancel := query.WithTimeLimit(ctx, limits.Time)
	defer cancel()
	if limits.Time > 0 {
		const tablesInTime = 5
		limits.Work = cmp.Or(limits.Work, budget.StepsIn(max(limits.Time, DefaultTime))/tablesInTime)
	}
	limits.Time = -1
	defer func() {
		problem := recover()
		if problem != nil && problem != (abort{}) {
			panic(problem)
		}
		if ctx.Err() != nil {
			module, err = nil, context.Cause(ctx)
		}
	}()
	return build(ctx, request)
}

func build(ctx context.Context, request Request) (*Module, error) {
	model, err := request.Model.WithData(request.Settings)
	if err != nil {
		return nil, err
	}
	results, err := resultsOf(model, request.Expressions)
	if err != nil {
		return nil, err
	}
	graph, _, _, err := model.Resolve(resolve.Request{Set: request.Settings})
	if err != nil {
		return nil, err
	}
	p := newPlan(ctx, model, graph, request)
	for _, text := range request.Over {
		axis, err := sweep.Scope{Model: model, Settings: request.Settings, Options: request.Options()}.ParseAxis(ctx, text)
		if err != nil {
			return nil, err
		}
		if err := p.cover(axis); err != nil {
			return nil, err
		}
	}
	p.settle(results)
	module := &Module{}
	if p.obstacle(defsOf(results)...) != "" {
		results = slices.DeleteFunc(results, func(r result) bool {
			reason := p.obstacle(r.def)
			if reason != "" {
				module.LeftOut = append(module.LeftOut, Omission{r.name, reason})
			}
			return reason != ""
		})
	}
	module.IsEmpty = len(results) == 0
	module.Text = newWriter(p, results).module(module.LeftOut)
	return module, nil
}

// resultsOf gives every value that the model defines, if nothing is named or shown.
func resultsOf(model *resolve.Model, names []string) ([]result, error) {
	if len(names) == 0 {
		for _, shown := range model.Results {
			names = append(names, shown.Name)
		}
	}
	if len(names) == 0 {
		names = slices.DeleteFunc(model.Names(), func(name string) bool { return model.Definition(name).Kind != ir.DefValue })
	}
	if len(names) == 0 {
		return nil, diag.Unplaced("there is nothing to export").
			WithRemedy(diag.Set("model", "name a model whose results are marked `show`"))
	}
	var results []result
	taken := map[*ir.Def]bool{}
	for _, name := range names {
		definition := model.Definition(name)
		switch {
		case definition == nil:
			return nil, diag.Unplaced("the model defines no `%s`", name).
				WithHint("a module's results are names: add `show NAME = …` to the model").Suggest(name, model.Names())
		case definition.Kind == ir.DefFunction:
			return nil, diag.Unplaced("`%s` is a function, so it has no one value to show", name).
				WithHint("add a call of it to the model, as in `show example = %s(…)`", name)
		case taken[definition.Def]:
			continue
		}
		taken[definition.Def] = true
		r := result{name: name, label: definition.Label, def: definition.Def}
		if shown := model.Result(name); shown != nil {
			r.label, r.format = shown.Label, shown.Format
		}
		results = append(results, r)
	}
	return results, nil
}
