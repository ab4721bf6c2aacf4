package api

import (
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/lang/syntax"
)

type testReply struct {
	Passed   int       `json:"passed"`
	Problems []problem `json:"problems"`
}

// test runs the model's `check` lines.
func (a *asker) test(struct{}) (*testReply, error) {
	program, err := a.model.Compile(resolve.Request{Checks: a.model.Checks})
	if err != nil {
		return nil, err
	}
	out, machine := &testReply{Problems: []problem{}}, eval.New(program, a.options)
	for i, check := range a.model.Checks {
		verdict, err := machine.Check(a.ctx, i)
		if err == nil && verdict.Outcome == eval.Passed {
			out.Passed++
			continue
		}
		if err == nil {
			message := "this check fails"
			if verdict.Outcome == eval.Undecided {
				message = "this check cannot be decided"
			}
			err = &diag.Error{Span: check.Span, Message: message, Hint: verdict.Detail}
		}
		out.Problems = append(out.Problems, failureOf(err, check.Span.File.Name).Problems[0])
	}
	return out, nil
}

type textReply struct {
	Text string `json:"text"`
}

func (*asker) tidy(args struct{ Text string }) (textReply, error) {
	text, err := syntax.Reader{}.Format(&diag.File{Name: "model", Text: args.Text})
	return textReply{text}, err
}
