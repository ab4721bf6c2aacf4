package audit

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
)

// probe works out one expression for any values of some names.
type probe struct {
	machine *eval.Machine
	assumed []string // the inputs that it depends on, and that keep their defaults
	current []value.Value
	isGuess bool
	refusal error // of the last answer that passed a limit
	// costlyRefusals counts those in a row that were of time or memory, each of which may take seconds.
	costlyRefusals int
	// The first answers are kept, as planning asks for them again and again.
	asked   *value.Table
	answers []eval.Result
}

const (
	answersKept        = 512
	mostCostlyRefusals = 2
)

// byDefault stands for no value, which leaves an input at its default.
var byDefault = value.List(nil)

// A result that needs more outcomes or states than this is too much work for a guess.
const guessingSize = 1000

// probeFor returns nil if the names cannot be set.
func (a *auditor) probeFor(expression string, names []string, isGuess bool) *probe {
	id := fmt.Sprint(isGuess, names, expression)
	if p, made := a.probes[id]; made {
		return p
	}
	a.probes[id] = nil
	settings := slices.DeleteFunc(slices.Clone(a.settings), func(s resolve.Setting) bool { return slices.Contains(names, s.Name) })
	program, err := a.model.Compile(resolve.Request{Exprs: []string{expression}, Set: settings, Vary: names})
	if err != nil {
		return nil
	}
	engine := a.engine
	if isGuess {
		engine.Limits.Outcomes, engine.Limits.States = guessingSize, guessingSize
	}
	p := &probe{isGuess: isGuess, machine: eval.New(program, engine), current: slices.Repeat([]value.Value{byDefault}, len(names)), asked: value.NewTable(len(names))}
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

func (p *probe) answer(ctx context.Context, values []value.Value) (eval.Result, error) {
	if i, ok := p.asked.Find(values); ok {
		return p.answers[i], nil
	}
	if p.costlyRefusals == mostCostlyRefusals {
		return eval.Result{}, diag.Errorf(diag.Span{}, "it was given up after cells before this passed a limit")
	}
	for i, v := range values {
		switch {
		case value.Same(v, p.current[i]):
		case value.Same(v, byDefault):
			p.machine.Unset(i)
		default:
			p.machine.Set(i, v)
		}
		p.current[i] = v
	}
	result, err := p.machine.Eval(ctx, 0)
	switch stop, isLimit := errors.AsType[*budget.Stop](err); {
	case !isLimit:
		p.costlyRefusals = 0
	case stop.Limit == budget.Digits || stop.Limit == budget.Recursion || p.isGuess:
		p.refusal = err
	default:
		p.refusal = err
		p.costlyRefusals++
	}
	if err == nil && len(p.answers) < answersKept && (result.Dist == nil || result.Dist.Len() < answersKept) {
		p.asked.Add(values)
		p.answers = append(p.answers, result)
	}
	return result, err
}

// refusal returns the error of a result that was surely asked for and passed a limit, or nil.
func (a *auditor) refusal() error {
	for _, id := range slices.Sorted(maps.Keys(a.probes)) {
		if p := a.probes[id]; p != nil && !p.isGuess && p.refusal != nil {
			return p.refusal
		}
	}
	return nil
}
