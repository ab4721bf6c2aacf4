// Package plan turns the best plan of a process into rules that a person can follow, rates the options
// in any one situation, and lays both out. It knows nothing of the terminal, so that every front end shows the same thing.
package plan

import (
	"cmp"
	"context"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/engine/process"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/sweep"
)

// Request asks about the query's one expression, which is a process or a call of one.
// It may be left out if the model has only one process.
type Request struct {
	Model   *resolve.Model
	Query   sweep.Query
	Options eval.Options
}

// Plan is a best plan, as rules.
type Plan struct {
	outlook
	decisions []decision
	// IsOpening says that the plan is too large to list, so that its rules are only those of the first choice.
	IsOpening bool
}

// outlook is what a best plan achieves.
type outlook struct {
	subject
	accuracy     num.Accuracy
	means        []num.Num // of the objectives, and then of the turns
	isNearlyBest bool      // the plans of a game only secure the bounds on its value
}

// A plan that is known by bounds is listed only if it has at most this many rules.
const mostBoundedRules = 2000

// Find works out a plan.
func Find(ctx context.Context, r Request) (plan *Plan, err error) {
	machine, name, err := r.start()
	if err != nil {
		return nil, err
	}
	best, err := machine.Plan(ctx, 0)
	if err != nil {
		return nil, err
	}
	about, err := r.subjectOf(ctx, name, best.Process)
	if err != nil {
		return nil, err
	}
	defer catch(best.Process, &err)
	best.Meter.Restart(ctx)
	plan = &Plan{outlook: outlookOf(about, best), IsOpening: !best.IsListed}
	plan.decisions = condenseAll(best, best.Decisions)
	rules := 0
	for _, d := range plan.decisions {
		rules += len(d.rules)
	}
	if best.Opening != nil && !plan.IsOpening && rules > mostBoundedRules {
		plan.decisions, plan.IsOpening = condenseAll(best, best.Opening), true
	}
	return plan, nil
}

// start returns a machine whose query is the process, and that as it was written.
func (r Request) start() (*eval.Machine, string, error) {
	query, processes := r.Query, processesOf(r.Model)
	if len(query.Expressions) == 0 && len(processes) == 1 {
		query.Expressions = processes
	}
	if len(query.Expressions) != 1 {
		hint := "this model has none"
		if len(processes) > 0 {
			hint = "name it: this model has " + diag.Join(processes, "and")
		}
		return nil, "", diag.Unplaced("a plan is for one process").WithHint("%s", hint)
	}
	if r.Options.Samples > 0 {
		return nil, "", diag.Unplaced("a plan cannot be sampled, as it needs every state").WithHint("ask for it without sampling")
	}
	questions, program, err := query.Compile(r.Model, nil)
	if err != nil {
		return nil, "", err
	}
	return eval.New(program, r.Options), questions[0].Expression, nil
}

// evaluate returns the value of an expression in the request's model.
func (r Request) evaluate(ctx context.Context, expression string) (value.Value, error) {
	program, err := r.Model.Compile(resolve.Request{Exprs: []string{expression}, Set: r.Query.Settings})
	if err != nil {
		return value.Value{}, err
	}
	if program.Queries[0].Random {
		return value.Value{}, diag.Unplaced("`%s` is a roll, and not one value", expression).WithHint("write what was rolled")
	}
	result, err := eval.New(program, eval.Options{Limits: r.Options.Limits}).Eval(ctx, 0)
	return result.Value, err
}

func processesOf(model *resolve.Model) []string {
	return slices.DeleteFunc(model.Names(), func(name string) bool {
		definition := model.Definition(name)
		return definition == nil || !definition.IsProcess
	})
}

func condenseAll(best *eval.Plan, decisions []*process.Decision) []decision {
	slices.SortFunc(decisions, inTextOrder)
	return seqs.Map(decisions, func(d *process.Decision) decision {
		best.Meter.Report("merging states", 0, 0)
		return condense(best.Meter, d, best.Referee(d))
	})
}

func inTextOrder(a, b *process.Decision) int {
	return cmp.Or(a.Choose.Index-b.Choose.Index, a.Choose.Span.Start-b.Choose.Span.Start)
}

func catch(process *ir.Expr, err *error) {
	switch cause := recover().(type) {
	case nil:
	case *diag.Error:
		*err = cause
	case *budget.Stop:
		*err = cause.Cause
		if *err == nil {
			*err = diag.Errorf(process.Span, "the plan is too intricate to lay out: %v", cause).WithRemedy(diag.Raise(cause.Limit))
		}
	default:
		panic(cause)
	}
}

func outlookOf(about subject, best *eval.Plan) outlook {
	means := seqs.Map(best.Objectives, func(o process.Objective) num.Num { return o.Mean })
	return outlook{about, best.Accuracy, append(means, best.Turns), best.IsApproximate}
}

// Notes returns what a reader should know beside the rules.
func (p *Plan) Notes() []diag.Note {
	if !p.IsOpening {
		return nil
	}
	return []diag.Note{diag.Notef("the plan is too large to list, so this is only its first choice").With(diag.Set("at", "ask about any situation", p.example()))}
}

// example writes a situation, as it would be typed.
func (p *Plan) example() string {
	if len(p.decisions) == 0 || p.decisions[0].example == "" {
		return "NAME=VALUE"
	}
	return p.decisions[0].example
}

// Accuracy is that of the plan's figures.
func (o outlook) Accuracy() num.Accuracy { return o.accuracy }

// Values returns what the plan achieves: the mean of each objective, and then of the turns unless
// that is one of them. After the first, it leaves out any that bounds do not settle.
func (o outlook) Values(in Wording) (answers []report.Answer) {
	w, hasTurns := o.wordsIn(in), false
	for k, mean := range o.means {
		isTurns := o.text(k) == "turns"
		if k > 0 && !isSettled(mean) || isTurns && hasTurns {
			continue
		}
		hasTurns = hasTurns || isTurns
		answer := o.answer(k, mean)
		if k < len(o.objectives) {
			answer.Description = o.aim(k)
		}
		if w.isEveryday {
			answer.Label, answer.Format = o.objectiveLabel(k), o.format(k)
		}
		answers = append(answers, answer)
	}
	return answers
}

// isSettled reports whether a number is known to a few digits.
func isSettled(x num.Num) bool {
	const relativeWidth = 1e-3
	lo, hasLo := x.Lower()
	hi, hasHi := x.Upper()
	return hasLo && hasHi && hi.Sub(lo).Float64() <= relativeWidth*lo.Abs().Float64()
}

// answer returns an amount of the k-th objective.
func (o outlook) answer(k int, amount num.Num) report.Answer {
	question := report.Question{Expression: "mean(" + o.text(k) + ")"}
	if o.isChance(k) {
		question = report.Question{Expression: "prob(" + o.text(k) + ")", Format: num.Format{Kind: num.Percent, Places: 4}}
	}
	accuracy := o.accuracy
	if !amount.IsExact() { // an exact plan may pass up an option whose worth is only bounded
		accuracy = max(accuracy, num.Bounded)
	}
	return report.Answer{Question: question, Result: eval.Result{Value: value.Number(amount), Accuracy: accuracy}}
}
