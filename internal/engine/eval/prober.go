package eval

// A Prober answers for a whole span of an input at once, with the input as an interval. Bounds on a result speak only
// of the cases that have a result, so it also watches for what may fail in some: an operand that may be out of its
// range, and any unknown value, which is what stands for a failure that the bounds leave open.

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
)

// Prober proves a result for many values of a program's first variable.
type Prober struct{ m *Machine }

// NewProber returns a Prober whose limits hold for each probe.
func NewProber(program *ir.Program, limits budget.Limits) *Prober {
	return &Prober{New(program, Options{Limits: limits, Spans: true, doubt: new(atomic.Bool)})}
}

// Probe returns a query's result, and whether it is proved to hold the result at every number that the span stands for.
// It also returns the work that it took.
func (p *Prober) Probe(ctx context.Context, query int, span num.Num) (result Result, isProved bool, work int64) {
	m := p.m
	m.Set(0, value.Number(span))
	result, err := m.Eval(ctx, query)
	if m.options.doubt.Swap(false) {
		p.m = New(m.program, m.options) // its caches would hide the same doubt the next time
		return result, false, m.Spent()
	}
	return result, err == nil && result.Dist == nil && result.Accuracy <= num.Bounded, m.Spent()
}

// watchedOperand returns the code of e's i-th operand, which notes any doubt that e can take it.
func (m *Machine) watchedOperand(e *ir.Expr, i int, compute scalar) scalar {
	isChance := e.Op == ir.OpChance || e.Op == ir.OpBinomial && i == 1
	isWeights := e.Is(ir.OpWeightedPick, ir.OpWeightedHand) && i == len(e.Args)-1
	return func() value.Value {
		v := compute()
		if v.Kind() == value.KindUnknown || isChance && !isSurelyChance(v) || isWeights && slices.ContainsFunc(v.Items(), mayVanish) {
			m.options.doubt.Store(true)
		}
		return v
	}
}

func (m *Machine) watchedRoll(roll rolling) rolling {
	return func() *dist.Dist {
		d := roll()
		for i := range d.Len() {
			if d.Value(i).Kind() == value.KindUnknown {
				m.options.doubt.Store(true)
			}
		}
		return d
	}
}

func isSurelyChance(v value.Value) bool {
	p, _ := v.Key().Num()
	return !p.MayBeNegative() && !num.Int(1).Sub(p).MayBeNegative()
}

// mayVanish reports whether bounds leave it open if a weight is above 0.
func mayVanish(weight value.Value) bool {
	x, _ := weight.Num()
	return !weight.IsExact() && !x.IsPositive()
}

// mayBeRefused reports whether a primitive that takes these intervals might refuse some of the numbers in them.
func mayBeRefused(e *ir.Expr, args []value.Value) bool {
	number := func(i int) num.Num {
		x, _ := args[i].Key().Num()
		return x
	}
	switch e.Op {
	case ir.OpClamp:
		return number(2).Sub(number(1)).MayBeNegative()
	case ir.OpShares:
		total := num.Int(0)
		for i := range args {
			total = total.Add(number(i))
		}
		isFull := e.Value.IsTrue() || total == num.Int(1) // an `else:` arm takes the rest
		return !isFull || !isSurelyChance(value.Number(total)) || slices.ContainsFunc(args, func(v value.Value) bool { return !isSurelyChance(v) })
	}
	return false
}
