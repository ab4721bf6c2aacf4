package audit

import (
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

// probe works out one term for any values of some names: exactly, or in floats and with little work while it is guessing.
type probe struct {
	*auditor
	term         *term
	assumed      []string // the inputs that it depends on, and that keep their defaults
	exact, rough *oracle

	isCostly   bool
	isGuessing bool
	spent      int64 // on the guess under way
	gaveUp     bool  // the guess ran out of work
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
	if err != nil {
		return nil
	}
	start := func(options eval.Options) *oracle {
		return &oracle{Machine: eval.New(program, options), asked: value.NewTable(len(names))}
	}
	rough := a.engine
	rough.Float, rough.Limits.Work = true, guessingWork
	rough.Limits.States, rough.Limits.Outcomes = guessingSize, guessingSize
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

// endGuess returns to exact answers, and reports whether a guess ran out of work.
func (p *probe) endGuess(wasFruitful bool) (gaveUp bool) {
	if !wasFruitful {
		p.term.wasted += p.spent
	}
	gaveUp = p.gaveUp
	p.isGuessing, p.spent, p.gaveUp = false, 0, false
	return gaveUp
}

// answer stops the whole check if time runs out, so that no verdict depends on the clock.
// A costly term is worked out in floats for values that are not the page's own.
func (p *probe) answer(values []value.Value, isWhatIf bool) (eval.Result, error) {
	o := p.exact
	if p.isGuessing || isWhatIf && p.isCostly {
		o = p.rough
	}
	if i, ok := o.asked.Find(values); ok {
		return o.answers[i], nil
	}
	p.gaveUp = p.isGuessing && p.term.wasted >= guessingWork
	if p.gaveUp || o.refusals == mostRefusals {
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
	p.isCostly = p.isCostly || o.Spent() > costlyWork
	if p.isGuessing {
		p.spent += o.Spent()
	}
	stop, isLimit := errors.AsType[*budget.Stop](err)
	switch {
	case err != nil && ctx.Err() != nil, isLimit && stop.Limit == budget.Time:
		panic(&budget.Stop{Cause: err})
	case !isLimit:
		o.refusals = 0
	case p.isGuessing:
		p.gaveUp, p.term.wasted = true, guessingWork
	case o == p.exact:
		p.refusal = err
	}
	if isLimit && o.Spent() > costlyWork {
		o.refusals++
	}
	p.meter.Spend(int(o.Spent()))
	if err == nil && len(o.answers) < answersKept && (result.Dist == nil || result.Dist.Len() < answersKept) {
		o.asked.Add(values)
		o.answers = append(o.answers, result)
	}
	return result, err
}
