package api

import (
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/query"
	"github.com/savant/savant/internal/query/plan"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/table/write"
)

type planArgs struct {
	presentation
	Process string
}

type planReply struct {
	*tableReply
	Achieves  []achievement `json:"achieves"`
	Moves     []plan.Move   `json:"moves,omitempty"`
	IsOpening bool          `json:"opening_only,omitempty"`
}

type achievement struct {
	Label string `json:"label"` // as an expression
	Title string `json:"title"` // in words
	figure
}

// planning returns the request for a plan, which cannot be sampled and need not be.
func (a *asker) planning(process string) query.Request {
	a.Samples = 0
	return a.For(process)
}

func (a *asker) plan(args planArgs) (*planReply, error) {
	best, err := a.planning(args.Process).Plan(a.ctx)
	if err != nil {
		return nil, err
	}
	out, err := a.presentPlan(args.presentation, best)
	if err == nil {
		out.IsOpening = best.IsOpening
	}
	return out, err
}

func (a *asker) forms(args planArgs) (map[string][]plan.Form, error) {
	forms, err := a.planning(args.Process).Forms(a.ctx)
	return map[string][]plan.Form{"forms": forms}, err
}

func (a *asker) situation(args struct {
	planArgs
	Choice string
	Values map[string]string
}) (*planReply, error) {
	advice, err := a.planning(args.Process).Advise(a.ctx, plan.Situation{Choice: args.Choice, Values: args.Values, UsesExamples: true})
	if err != nil {
		return nil, err
	}
	out, err := a.presentPlan(args.presentation, advice)
	if err == nil {
		out.Moves = advice.Moves(plan.Wording{Style: a.Style})
	}
	return out, err
}

// presentPlan gives the page a sheet for each choice, and a file one table for them all.
func (a *asker) presentPlan(p presentation, best plan.View) (out *planReply, err error) {
	in := plan.Wording{Style: a.Style}
	out = &planReply{tableReply: &tableReply{Notes: []string{}}}
	out.Achieves = seqs.Map(best.Values(in), func(answer report.Answer) achievement {
		return achievement{answer.Expression, answer.Label, a.figureOf(answer)}
	})
	if p.Format != "" {
		out.tableReply, err = p.present(func(write.Audience) (*write.Table, error) {
			table := best.Table(in)
			p.markInexact(table.Results[max(len(table.Results)-1, 0):], best.Accuracy())
			return table, nil
		})
		return out, err
	}
	sections := best.Sections(in)
	for _, section := range sections {
		first := len(out.Sheets)
		if err := out.addSheets(write.Texts(section.Header, section.Rows), p.look()); err != nil {
			return nil, err
		}
		if len(sections) > 1 {
			out.Sheets[first].Title = section.Heading
		}
	}
	return out, nil
}
