package api

import (
	"cmp"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/lang/syntax"
	"github.com/savant/savant/internal/query/plan"
	"github.com/savant/savant/internal/table/write"
)

// planInfo is a process with choices, or a call of one.
type planInfo struct {
	resultInfo
	Process    string   `json:"process"`
	Parameters []string `json:"parameters"`
}

// describePlans lists each process with choices. One with parameters is listed as the model calls it,
// or by its bare name if no call can be made from outside.
func (a *asker) describePlans() []planInfo {
	plans := []planInfo{}
	for _, name := range a.model.Names() {
		process := a.model.Definition(name)
		if process == nil || !process.IsProcess || !chooses(process.Def.Body) {
			continue
		}
		for _, info := range a.waysToPlan(process) {
			plans = append(plans, planInfo{info, name, append([]string{}, process.Params...)})
		}
	}
	return plans
}

func (a *asker) waysToPlan(process *resolve.Definition) (ways []resultInfo) {
	const mostCalls = 12
	expressions := []string{process.Name}
	if len(process.Params) > 0 {
		expressions = a.callsOf(process.Def)
	}
	for _, expression := range expressions {
		// A call whose arguments are a function's own variables does not compile here.
		if found, err := a.describeResults([]string{expression}); err == nil && len(ways) < mostCalls {
			if arguments := strings.TrimPrefix(expression, process.Name); arguments != "" && process.Label != "" {
				found[0].Label = process.Label + " " + arguments
			}
			ways = append(ways, found[0])
		}
	}
	if ways != nil {
		return ways
	}
	bare := resultInfo{
		Name: process.Name, Label: cmp.Or(process.Label, process.Name), Help: process.Help,
		Random: true, Inputs: []string{}, Processes: []string{process.Name},
	}
	for _, input := range a.model.Inputs { // which of them matter is not known without arguments
		bare.Inputs = append(bare.Inputs, input.Name)
	}
	return []resultInfo{bare}
}

// callsOf returns the different calls of a definition in the model, as they are written.
func (a *asker) callsOf(callee *ir.Def) (calls []string) {
	for _, name := range a.model.Names() {
		if caller := a.model.Definition(name); caller != nil {
			ir.Walk(caller.Def.Body, func(e *ir.Expr) bool {
				if e.Op == ir.OpCall && e.Def == callee {
					if call := syntax.OneLine(e.Span.Source()); !slices.Contains(calls, call) {
						calls = append(calls, call)
					}
				}
				return true
			})
		}
	}
	return calls
}

func chooses(body *ir.Expr) (found bool) {
	ir.Walk(body, func(e *ir.Expr) bool {
		found = found || e.Op == ir.OpChoose
		return !found
	})
	return found
}

type planReply struct {
	*tableReply
	Achieves []achievement `json:"achieves"`
}

type achievement struct {
	Label string `json:"label"`
	figure
}

func (a *asker) plan(args struct {
	presentation
	Process string
}) (*planReply, error) {
	if a.options.Samples > 0 { // a plan cannot be sampled, so it takes the next quickest method
		a.options.Samples, a.options.Float = 0, true
	}
	best, err := plan.Find(a.ctx, a.model, a.query(args.Process), a.options)
	if err != nil {
		return nil, err
	}
	out := &planReply{}
	for _, answer := range best.Values() {
		out.Achieves = append(out.Achieves, achievement{answer.Expression, a.figureOf(answer)})
	}
	out.tableReply, err = args.present(func(write.Audience) (*write.Table, error) {
		table := best.Table(a.style)
		if args.Format == "" {
			table.Caption = ""
		}
		if a.options.Float {
			args.markInexact(table.Results[max(len(table.Results)-1, 0):], num.Float)
		}
		return table, nil
	})
	return out, err
}
