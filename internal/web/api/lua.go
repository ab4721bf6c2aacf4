package api

import (
	"fmt"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/publish/lua"
)

type luaArgs struct {
	Results []string
	Over    []string
	Title   string
}

type luaReply struct {
	Text    string     `json:"text"`
	LeftOut []omission `json:"left_out"`
	Notes   []string   `json:"notes"`
}

type omission struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// lua writes a module in which the inputs that are set are fixed.
func (a *asker) lua(args luaArgs) (*luaReply, error) {
	request := lua.Request{Over: args.Over, Title: args.Title, ModelName: a.modelName}
	request.Model, request.Query, request.Limits = a.Model, a.For(args.Results...).Query, a.Limits
	if time := request.Limits.Time; time > 0 {
		// A table that is too much work must be left out well before the time for the whole module has gone.
		const tablesInTime = 10
		request.Limits.Work = budget.StepsIn(time) / tablesInTime
	}
	module, err := lua.Export(a.ctx, request)
	if err != nil {
		return nil, err
	}
	out := &luaReply{LeftOut: []omission{}, Notes: []string{}}
	for _, left := range module.LeftOut {
		out.LeftOut = append(out.LeftOut, omission(left))
	}
	if !module.IsEmpty {
		out.Text = module.Text
	}
	if len(out.Text) > lua.LargestPage {
		out.Notes = append(out.Notes, fmt.Sprintf("the module is %d kB, and most wikis save at most %d", len(out.Text)>>10, lua.LargestPage>>10))
	}
	return out, nil
}
