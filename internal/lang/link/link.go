// Package link makes a Program from the resolver's definitions. It is where
// replacement and the rules of chance get their meaning, so that the evaluator
// sees only pure functions and independent rolls:
//
//  1. Each definition is copied for each set of replacements that it is called under (instance.go).
//  2. Randomness spreads through the copies, and its misuses are reported (chance.go, repeated.go).
//  3. Each named roll becomes a local variable, set once, above all its uses (named.go).
//
// Package optimise then readies the program for the evaluator.
package link

import (
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/ir"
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

// Bind returns the program for the queries, in which variables can be set at run time.
func Bind(graph *ir.Graph, queries, variables []*ir.Def) (*ir.Program, error) {
	l, roots := instantiate(graph, queries, variables)
	if len(l.errors) > 0 {
		return nil, l.errors
	}
	l.bindNamedRolls(roots)
	program := &ir.Program{Queries: roots, Defs: l.defs}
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
	ir.AnnotateAll(l.defs)
	for _, def := range l.defs {
		l.checkRepeated(def.Body)
	}
	l.checkCycles()
	l.checkChance()
	return l, instances
}

// report records a mistake once, however many instances share it.
func (l *linker) report(err *diag.Error) {
	if !slices.ContainsFunc(l.errors, func(known *diag.Error) bool { return known.Span == err.Span }) {
		l.errors = append(l.errors, err)
	}
}
