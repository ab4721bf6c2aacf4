package api

import (
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/table/write"
)

type planReply struct {
	*tableReply
	Achieves []achievement `json:"achieves"`
}

type achievement struct {
	Label string `json:"label"` // as an expression
	Title string `json:"title"` // in words
	figure
}

func (a *asker) plan(args struct {
	presentation
	Process string
}) (*planReply, error) {
	if a.Samples > 0 { // a plan cannot be sampled, so it takes the next quickest method
		a.Samples, a.Float = 0, true
	}
	best, err := a.For(args.Process).Guide(a.ctx)
	if err != nil {
		return nil, err
	}
	out := &planReply{}
	for _, answer := range best.Values() {
		out.Achieves = append(out.Achieves, achievement{answer.Expression, answer.Label, a.figureOf(answer)})
	}
	out.tableReply, err = args.present(func(write.Audience) (*write.Table, error) {
		table := best.Table(a.Style)
		if args.Format == "" {
			table.Caption = ""
		}
		if a.Float {
			args.markInexact(table.Results[max(len(table.Results)-1, 0):], num.Float)
		}
		return table, nil
	})
	return out, err
}
