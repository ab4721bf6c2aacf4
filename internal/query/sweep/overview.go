package sweep

import (
	"context"
	"errors"
	"time"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/report"
)

// How long an overview waits for a result. Results tend to be costly together, so after one has been left out it waits less.
const (
	firstPatience = 5 * time.Second
	laterPatience = 300 * time.Millisecond
)

// Overview is Answer for someone who has named no expression, and so may not want
// the costly results. It leaves out and names those, unless that would leave nothing.
func (q Query) Overview(ctx context.Context, model *resolve.Model, options eval.Options) (answers []report.Answer, leftOut []string, err error) {
	questions, program, err := q.Compile(model, nil)
	if err != nil {
		return nil, nil, err
	}
	newMachine := func(patience time.Duration) *eval.Machine {
		hasty := options
		if options.Limits.Time == 0 {
			hasty.Limits.Time = patience
		}
		return eval.New(program, hasty)
	}
	machine := newMachine(firstPatience)
	for i := 0; len(q.Expressions) == 0 && len(questions) > 1 && i < len(questions); i++ {
		result, err := machine.Eval(ctx, i)
		switch _, tooCostly := errors.AsType[*budget.Stop](err); {
		case tooCostly:
			leftOut, machine = append(leftOut, questions[i].Expression), newMachine(laterPatience)
		case err != nil:
			return nil, nil, err
		default:
			answers = append(answers, report.Answer{Question: questions[i], Result: result})
		}
	}
	if len(answers) == 0 {
		answers, err = answerAll(ctx, questions, eval.New(program, options))
		return answers, nil, err
	}
	return answers, leftOut, nil
}
