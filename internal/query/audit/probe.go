package audit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
)

// probe works out one term for any values of some names: exactly, or in floats and with little work for a guess.
type probe struct {
	*auditor
	term         *term
	assumed      []string // the inputs that it depends on, and that keep their defaults
	exact, rough *oracle
	isSampled    bool // some of its answers were estimates

	allowance int64 // the work that each answer may take while a guess is tried, and else 0
	spent     int64 // on that guess
	gaveUp    bool  // it ran out of work
}

// oracle is a machine that keeps its first answers, as planning asks for them again and again.
type oracle struct {
	*eval.Machine
	asked    *value.Table
	answers  []eval.Result
	refusals int // costly ones in a row
}

const (
	answersKept  = 512
	mostRefusals = 2
	guessingSize = 20_000 // states or outcomes
)

// guessingWork bounds one answer to a guess, and all the fruitless guesses at one term together.
var guessingWork = budget.StepsIn(time.Second)

// An answer that takes more than costlyWork is worth avoiding.
var costlyWork = guessingWork / 100

// byDefault stands for no value, which leaves an input at its default.
var byDefault = value.List(nil)

// probeFor returns nil if the names cannot be set.
func (a *auditor) probeFor(t *term, names []string) *probe {
	id := fmt.Sprint(names, t.expression)
	if p, made := a.probes[id]; made {
		return p
	}
	a.probes[id] = nil
	settings := slices.DeleteFunc(slices.Clone(a.settings), func(s resolve.Setting) bool { return slices.Contains(names, s.Name) })
	program, err := a.model.Compile(resolve.Request{Exprs: []string{t.expression}, Set: settings, Vary: names})
	stopIfAborted(err)
	if err != nil {
		return nil
	}
	start := func(options eval.Options) *oracle {
		return &oracle{Machine: eval.New(program, options), asked: value.NewTable(len(names))}
	}
	rough := a.engine
	rough.Float, rough.Limits.States, rough.Limits.Outcomes = true, guessingSize, guessingSize
	p := &probe{auditor: a, term: t, exact: start(a.engine), rough: start(rough)}
	a.walkNames(program.Queries[0], func(name string) bool {
		isSet := slices.Contains(names, name)
		if a.model.Input(name) != nil && !isSet && !a.isSet(name) && !slices.Contains(p.assumed, name) {
			p.assumed = append(p.assumed, name)
		}
		return !isSet
	})
	a.probes[id] = p
	return p
}

// stopIfAborted ends the check if time ran out, where any other error only rules out a meaning.
func stopIfAborted(err error) {
	if budget.IsAbort(err) {
		panic(&budget.Stop{Cause: err})
	}
}

// guess tries a reading in floats, and reports whether that ran out of work. try reports whether the reading is borne out.
func (p *probe) guess(allowance int64, try func() bool) (gaveUp bool) {
	if p.term.wasted >= guessingWork {
		return true
	}
	p.allowance, p.spent, p.gaveUp = allowance, 0, false
	if !try() {
		p.term.wasted += p.spent
	}
	if p.gaveUp {
		p.term.wasted += allowance
	}
	p.allowance = 0
	return p.gaveUp
}

// answer stops the whole check if time runs out, so that no verdict depends on the clock.
// A costly term is worked out in floats for values that are not the page's own.
func (p *probe) answer(values []value.Value, isWhatIf bool) (eval.Result, error) {
	isGuess, o := p.allowance > 0, p.exact
	if isGuess || isWhatIf && p.term.isCostly {
		o = p.rough
		o.LimitWork(cmp.Or(p.allowance, guessingWork))
	}
	if i, ok := o.asked.Find(values); ok {
		return o.answers[i], nil
	}
	if isGuess && p.gaveUp || !isGuess && o.refusals >= mostRefusals {
		return eval.Result{}, diag.Errorf(diag.Span{}, "it was given up after cells before this passed a limit")
	}
	for i, v := range values {
		if value.Same(v, byDefault) {
			o.Unset(i)
		} else {
			o.Set(i, v)
		}
	}
	ctx := p.meter.Context()
	result, err := o.Eval(ctx, 0)
	stop, isLimit := errors.AsType[*budget.Stop](err)
	isCostly := o.Spent() > costlyWork
	p.spent += o.Spent()
	p.term.isCostly = p.term.isCostly || isCostly || isLimit && isGuess
	switch {
	case err != nil && ctx.Err() != nil, isLimit && stop.Limit == budget.Time:
		panic(&budget.Stop{Cause: err})
	case !isLimit:
		o.refusals = 0
	case isGuess:
		p.gaveUp = true
	case isCostly:
		o.refusals++
	}
	if isLimit && o == p.exact {
		p.refusal = err
	}
	p.meter.Spend(int(o.Spent()))
	if err == nil && len(o.answers) < answersKept && (result.Dist == nil || result.Dist.Len() < answersKept) {
		o.asked.Add(values)
		o.answers = append(o.answers, result)
	}
	return result, err
}
