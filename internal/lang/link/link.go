// Package link makes a Program from the resolver's definitions. It is where
// replacement and the rules of chance get their meaning, so that the evaluator
// sees only pure functions and independent rolls:
//
//  1. Each definition is copied for each set of replacements that it is called under (instance.go).
//  2. Randomness spreads through the copies, and its misuses are reported (chance.go, repeated.go).
//  3. Each named roll becomes a local variable, set once, above all its uses (named.go).
//     The rolls in other variables move down to their uses too (sink.go, parts.go, separate.go, totals.go).
//  4. Lists get their possible faces (package faces), and the uses of each pool are fused into one pass over those (package fuse).
//  5. Random comprehensions become loops, and repeatable rolls become functions (lower.go, repeated.go).
//  6. Each call of a process learns what is read of its outcome (process.go, demand.go, cutoff.go).
package link

import (
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/faces"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/optimise/fuse"
)

type linker struct {
	graph     *ir.Graph
	variables []*ir.Def
	instances map[instanceKey]*ir.Def
	swaps     map[swapKey]*swap
	defs      []*ir.Def       // the instances, each after those that it uses, recursion aside
	rank      map[*ir.Def]int // higher than that of any definition that it mentions bare
	errors    diag.List
}

// Check reports the mistakes in defs that show only once they are linked.
func Check(graph *ir.Graph, defs []*ir.Def) error {
	l, _ := instantiate(graph, defs, nil)
	return l.errors.Err()
}

// Link returns the program for the queries, in which variables can be set at run time.
func Link(graph *ir.Graph, queries, variables []*ir.Def) (*ir.Program, error) {
	l, roots := instantiate(graph, queries, variables)
	if len(l.errors) > 0 {
		return nil, l.errors
	}
	l.bindNamedRolls(roots)
	l.rewrite(sinkRolls)
	if changed, err := faces.Keep(l.defs); err != nil {
		return nil, err
	} else if changed {
		l.annotate()
	}
	if fuse.Pools(l.defs, roots) {
		l.annotate()
	}
	l.rewrite(l.lower)
	l.rewrite(sinkRolls) // loops that have become sums can move now
	l.liftRepeatables()
	l.prepareProcesses(roots)
	if len(l.errors) > 0 {
		return nil, l.errors
	}
	l.annotate()
	program := &ir.Program{Queries: roots}
	for _, def := range variables {
		program.Variables = append(program.Variables, def.Name)
	}
	return program, nil
}

func instantiate(graph *ir.Graph, roots, variables []*ir.Def) (*linker, []*ir.Def) {
	l := &linker{
		graph:     graph,
		variables: variables,
		instances: map[instanceKey]*ir.Def{},
		swaps:     map[swapKey]*swap{},
		rank:      map[*ir.Def]int{},
	}
	instances := make([]*ir.Def, len(roots))
	for i, root := range roots {
		instances[i] = l.instance(root, nil)
	}
	l.annotate()
	for _, def := range l.defs {
		l.checkRepeated(def.Body)
	}
	l.checkCycles()
	l.checkChance()
	return l, instances
}

// rewrite gives every definition a new body. Each is made from the old ones, which pass must leave unchanged.
func (l *linker) rewrite(pass func(*ir.Expr) *ir.Expr) {
	bodies := make([]*ir.Expr, len(l.defs))
	for i, def := range l.defs {
		bodies[i] = pass(def.Body)
	}
	for i, def := range l.defs {
		def.Body = bodies[i]
	}
	l.annotate()
}

// annotate brings all Facts up to date. Only recursion needs more than one pass to settle.
func (l *linker) annotate() {
	for changed := true; changed; {
		changed = false
		for _, def := range l.defs {
			ir.Annotate(def.Body)
			body := def.Body.Facts
			changed = changed || body.Random != def.Random || body.Needs != def.Needs
			def.Facts = ir.Facts{Random: body.Random, Needs: body.Needs, Cost: body.Cost}
		}
	}
}

// report records a mistake once, however many instances share it.
func (l *linker) report(err *diag.Error) {
	if !slices.ContainsFunc(l.errors, func(known *diag.Error) bool { return known.Span == err.Span }) {
		l.errors = append(l.errors, err)
	}
}
