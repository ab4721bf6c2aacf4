package api

import (
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/syntax"
	"github.com/savant/savant/internal/query"
)

type testReply struct {
	Passed   int       `json:"passed"`
	Problems []problem `json:"problems"`
}

// test runs the model's `check` lines.
func (a *asker) test(struct{}) (*testReply, error) {
	verdicts, err := a.Test(a.ctx)
	out := &testReply{Problems: []problem{}}
	messages := map[query.Outcome]string{query.Failed: "this check fails", query.Undecided: "this check cannot be decided"}
	for _, v := range verdicts {
		if v.Outcome == query.Passed {
			out.Passed++
			continue
		}
		if v.Err == nil {
			v.Err = &diag.Error{Span: v.Span, Message: messages[v.Outcome], Hint: v.Detail}
		}
		out.Problems = append(out.Problems, failureOf(v.Err, v.Span.File.Name).Problems[0])
	}
	return out, err
}

type textReply struct {
	Text string `json:"text"`
}

func (*asker) tidy(args struct{ Text string }) (textReply, error) {
	text, err := syntax.Reader{}.Format(&diag.File{Name: "model", Text: args.Text})
	return textReply{text}, err
}
