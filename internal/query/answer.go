package query

// Questions that set each input once: values, their working, real rolls, plans and a model's own checks.

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/plan"
	"github.com/savant/savant/internal/query/report"
)

// Eval works out each expression, and stops at the first that fails.
func (r Request) Eval(ctx context.Context) ([]report.Answer, error) {
	questions, program, err := r.Compile(r.Model, nil)
	if err != nil {
		return nil, err
	}
	machine, answers := r.Start(program), make([]report.Answer, len(questions))
	for i, question := range questions {
		answers[i].Question = question
		if answers[i].Result, err = machine.Eval(ctx, i); err != nil {
			return nil, err
		}
	}
	return answers, nil
}

// Patience is the work, in steps, after which a result is left out. Zero is no limit.
type Patience struct {
	Each int64
	All  int64 // for the results together
}

// Attempt is one expression's answer, or why it has none.
type Attempt struct {
	report.Answer
	Err error
	// Costly is the limit that it passed, or "". It is never time, so it is the same on every machine.
	Costly budget.Limit
}

// Attempt works out each expression on its own, so that one that fails leaves the others standing.
// Results tend to be costly together, so once patience has run out, it tries the rest only briefly.
func (r Request) Attempt(ctx context.Context, patience Patience) ([]Attempt, error) {
	const briefly = 16
	questions, program, err := r.Compile(r.Model, nil)
	if err != nil {
		return nil, err
	}
	r.Limits.Work = patience.Each
	machine, attempts := r.Start(program), make([]Attempt, len(questions))
	var spent int64
	for i, question := range questions {
		attempt := &attempts[i]
		attempt.Question = question
		attempt.Result, attempt.Err = machine.Eval(ctx, i)
		stop, stopped := errors.AsType[*budget.Stop](attempt.Err)
		if stopped && stop.Limit != budget.Time {
			attempt.Costly = stop.Limit
		}
		spent += machine.Spent()
		if attempt.Costly != "" || patience.All > 0 && spent > patience.All {
			machine.LimitWork(patience.Each / briefly)
		}
	}
	return attempts, ctx.Err()
}

// Overview is Eval for someone who may have named no expression, and so may not want the costly results.
// It leaves those out with a note, unless that would leave nothing.
func (r Request) Overview(ctx context.Context) (answers []report.Answer, notes []diag.Note, err error) {
	if len(r.Expressions) > 0 || len(r.Model.Results) < 2 {
		answers, err = r.Eval(ctx)
		return answers, nil, err
	}
	patience := Patience{Each: budget.StepsIn(5 * time.Second)}
	if r.Limits.Time != 0 {
		patience.Each = max(budget.StepsIn(r.Limits.Time)/4, 0) // so that it runs out well before the time does
	}
	attempts, err := r.Attempt(ctx, patience)
	if err != nil {
		return nil, nil, err
	}
	var leftOut []string
	var remedies []diag.Remedy
	for _, attempt := range attempts {
		switch {
		case attempt.Costly != "":
			leftOut = append(leftOut, attempt.Expression)
			remedies = append(remedies, diag.All(attempt.Err)[0].Remedies...)
		case attempt.Err != nil:
			return nil, nil, attempt.Err
		default:
			answers = append(answers, attempt.Answer)
		}
	}
	switch {
	case len(answers) == 0:
		answers, err = r.Eval(ctx)
	case len(leftOut) > 0:
		note := diag.Notef("left out as too costly: %s", diag.Join(leftOut, "and")).With(diag.Advise("ask for one by name"))
		if i := slices.IndexFunc(remedies, func(r diag.Remedy) bool { return r.Kind == diag.UseMethod }); i >= 0 {
			note = note.With(remedies[i])
		}
		notes = append(notes, note)
	}
	return answers, notes, err
}

// Explain returns the working of the one expression.
func (r Request) Explain(ctx context.Context) (report.Question, report.Step, error) {
	if len(r.Questions(r.Model)) != 1 {
		return report.Question{}, report.Step{}, mistake("explain takes one expression").
			WithRemedy(diag.Ask("list", "see the model's results", "MODEL"))
	}
	questions, program, err := r.Compile(r.Model, nil)
	if err != nil {
		return report.Question{}, report.Step{}, err
	}
	step, err := r.Start(program).Explain(ctx, 0)
	if err != nil {
		return report.Question{}, report.Step{}, err
	}
	return questions[0], report.Working(step), nil
}

// Play rolls the one expression for real, count times. Only a single play keeps its rolls and turns.
func (r Request) Play(ctx context.Context, count int) (*report.Plays, error) {
	const mostPlays = 1_000_000
	switch {
	case len(r.Expressions) != 1:
		return nil, mistake("give one expression to roll").WithHint("write dice such as `3d6`, or name a model's process")
	case count > mostPlays:
		return nil, mistake("no more than %d plays can be listed", mostPlays).WithRemedy(diag.Ask("eval", "estimate from more plays"))
	}
	questions, program, err := r.Compile(r.Model, nil)
	if err != nil {
		return nil, err
	}
	machine, plays := r.Start(program), &report.Plays{Question: questions[0], Seed: r.Seed}
	for i := range count {
		play, err := machine.Play(ctx, 0, uint64(i))
		if err != nil {
			return nil, diag.WithoutMethod(err, diag.Sample)
		}
		if count > 1 {
			play = eval.Play{Value: play.Value}
		}
		plays.All = append(plays.All, play)
	}
	return plays, nil
}

// Plan finds the best plan of the one expression, which is a process or a call of one.
// It may be left out if the model has only one process.
func (r Request) Plan(ctx context.Context) (*plan.Plan, error) {
	best, err := plan.Find(ctx, r.planning())
	return best, withoutSampling(err)
}

// Advise rates the options in one situation of the process that Plan would take.
func (r Request) Advise(ctx context.Context, at plan.Situation) (*plan.Advice, error) {
	advice, err := plan.Advise(ctx, r.planning(), at)
	return advice, withoutSampling(err)
}

// Forms says what makes a situation, at each choice of that process.
func (r Request) Forms(ctx context.Context) ([]plan.Form, error) {
	forms, err := plan.Forms(ctx, r.planning())
	return forms, withoutSampling(err)
}

func (r Request) planning() plan.Request {
	return plan.Request{Model: r.Model, Query: r.Query, Options: r.Options()}
}

func withoutSampling(err error) error {
	if _, stopped := errors.AsType[*budget.Stop](err); stopped {
		return diag.WithoutMethod(err, diag.Sample)
	}
	return err
}

// Outcome is how one of a model's `check` lines came out.
type Outcome string

// The outcomes.
const (
	Passed    Outcome = "passed"
	Failed    Outcome = "failed"
	Undecided Outcome = "undecided"
	Errored   Outcome = "error"
)

var outcomes = map[eval.Outcome]Outcome{eval.Passed: Passed, eval.Failed: Failed, eval.Undecided: Undecided}

// Verdict is a `check` line and its outcome.
type Verdict struct {
	*resolve.Check
	Outcome Outcome
	Detail  string // why it did not pass
	Err     error  // if it could not be run
}

// Test runs the model's `check` lines with the request's settings. It goes on past one that cannot be run.
func (r Request) Test(ctx context.Context) ([]Verdict, error) {
	model, err := r.Model.WithData(r.Settings)
	if err != nil {
		return nil, err
	}
	program, err := model.Compile(resolve.Request{Checks: model.Checks, Set: r.Settings})
	if err != nil {
		return nil, err
	}
	r.Printed = 0 // a check compares values, and prints none
	machine, verdicts := r.Start(program), make([]Verdict, len(model.Checks))
	for i, check := range model.Checks {
		verdict, err := machine.Check(ctx, i)
		verdicts[i] = Verdict{check, outcomes[verdict.Outcome], verdict.Detail, nil}
		if err != nil {
			verdicts[i] = Verdict{check, Errored, diag.All(err)[0].Message, err}
		}
	}
	return verdicts, ctx.Err()
}
