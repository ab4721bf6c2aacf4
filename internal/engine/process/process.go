// Package process turns a model's `process` into a Markov chain, or with choices an MDP, and solves it exactly.
//
// The turn is sliced down to what can affect the fields that are read, and laid out as a
// control-flow graph of points (layout.go). State that is only added to becomes rewards
// (roles.go, feeds.go), and what is only tested saturates (saturation.go). A node of the chain
// is then a point and the values of the variables that are live there, so states merge in
// mid-turn and a choice sees what was rolled before it (build.go). Package markov settles the
// choices (plan.go) and solves the chain (outcomes.go) for what a use reads of it (questions.go).
//
// A game for two is built in the same way, and package game settles its choices (game.go).
//
// Expressions are the evaluator's business, which it does through a Host.
// Mistakes are raised as the evaluator raises them, by a panic with a *diag.Error.
package process

import (
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
)

// Host compiles expressions, for their values or their distributions.
type Host interface {
	analysis.Evaluator
	Roll(*ir.Expr) func() *dist.Dist
}

// Process is a compiled process. It belongs to one goroutine.
type Process struct {
	host  Host
	meter *budget.Meter

	*layout
	variables  map[*ir.Var]*variable
	counters   []*variable // the first is turns
	feeds      []feed
	capped     *Process // the same with its stakes capped, once that is needed
	goals      []goal
	saturating []*variable // those that the nodes keep only up to a saturation point
	// nests says that it uses another process. If that never ends, a total may become infinite, which the nodes then hold.
	nests bool
}

// Compile prepares a process, whose Dist can then serve any use within the scope.
func Compile(host Host, meter *budget.Meter, e *ir.Expr, scope Scope) *Process {
	p := &Process{host: host, meter: meter, layout: newLayout(e, scope), variables: map[*ir.Var]*variable{}}
	ir.WalkCalls(e, func(node *ir.Expr) { p.nests = p.nests || node != e && node.Op == ir.OpProcess })
	p.assignRoles()
	for i, l := range p.limits {
		p.limits[i].factorValue, p.limits[i].restValue = host.Value(l.factor), host.Value(l.rest)
	}
	for _, at := range p.points {
		p.compilePoint(at)
	}
	for _, at := range p.points {
		at.spread = p.spreadOf(at)
	}
	for i, objective := range e.Args[ir.ProcessObjectives:] {
		p.goals = append(p.goals, p.compileGoal(objective, e.Process.Minimize[i]))
	}
	return p
}

func (p *Process) name() string { return p.source.Span.Source() }

// variable is a variable of the process, or of its turn.
type variable struct {
	*ir.Var
	slot *value.Value
	role
	counter       int // its place among the counters, if it is counted
	saturation    int // its place among the saturating variables, or -1
	compiledTests *analysis.Tests
}

func (p *Process) variable(v *ir.Var) *variable {
	if p.variables[v] == nil {
		p.variables[v] = &variable{Var: v, slot: p.host.Slot(v), role: role{isKept: true}, saturation: -1}
	}
	return p.variables[v]
}

func (p *Process) variablesOf(vars ir.VarSet) []*variable {
	return seqs.Map(vars, p.variable)
}

// compilePoint gives a point its closures, and the variables of its nodes.
func (p *Process) compilePoint(at *point) {
	for _, v := range p.variablesOf(at.live) {
		if v.isKept || p.nests && v.Var != p.source.Process.Turns {
			at.key = append(at.key, v)
		}
	}
	at.saved = slices.Concat(at.key, p.counters)
	if at.target != nil {
		at.variable = p.variable(at.target)
	}
	switch {
	case at.expr == nil, at.kind == choosing:
	case at.expr.Random:
		at.roll, at.reads = p.host.Roll(at.expr), p.variablesOf(at.expr.Free.Within(p.changing))
	default:
		at.value = p.host.Value(at.expr)
	}
	switch at.kind {
	case choosing:
		for _, line := range at.lines {
			line.key, line.variable = at.key, p.variable(line.target)
			line.value, line.isLegal = p.host.Value(line.expr), p.host.Value(line.statement.Args[1])
		}
	case looping:
		at.items = p.variablesOf(at.statement.Vars)
	}
}
