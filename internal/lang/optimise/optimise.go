// Package optimise rewrites a linked program into the form that the evaluator runs, and keeps its meaning.
//
//  1. The rolls in variables move down to their uses (sink.go, parts.go, separate.go, totals.go).
//  2. Lists get their possible faces (package faces), and the uses of each pool are fused into one pass over those (package fuse).
//  3. Random comprehensions become loops (lower.go), and repeatable rolls become functions.
//  4. Each call of a process learns what is read of its outcome (process.go).
//
// The passes decide by what package analysis finds, and never by how a model spells a thing.
package optimise

import (
	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/faces"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/link"
	"github.com/savant/savant/internal/lang/optimise/fuse"
)

type optimiser struct {
	*ir.Program
	meter  *budget.Meter
	errors diag.List
}

// Link returns the optimised program for the queries, in which variables can be set at run time.
func Link(meter *budget.Meter, graph *ir.Graph, queries, variables []*ir.Def) (_ *ir.Program, err error) {
	defer budget.CatchStop(&err)
	program, err := link.Bind(graph, queries, variables)
	if err != nil {
		return nil, err
	}
	o := &optimiser{Program: program, meter: meter}
	o.rewrite(sinkRolls)
	changed, err := faces.Keep(o.Defs)
	if err != nil {
		return nil, err
	}
	if changed {
		ir.AnnotateAll(o.Defs)
	}
	if fuse.Pools(meter, o.Defs, o.Queries) {
		ir.AnnotateAll(o.Defs)
	}
	o.rewrite(o.lower)
	o.rewrite(sinkRolls) // loops that have become sums can move now
	o.liftRepeatables()
	o.prepareProcesses()
	if len(o.errors) > 0 {
		return nil, o.errors[:1]
	}
	ir.AnnotateAll(o.Defs)
	return program, nil
}

// rewrite gives every definition a new body. Each is made from the old ones, which pass must leave unchanged.
func (o *optimiser) rewrite(pass func(*ir.Expr) *ir.Expr) {
	bodies := make([]*ir.Expr, len(o.Defs))
	for i, def := range o.Defs {
		bodies[i] = pass(def.Body)
	}
	for i, def := range o.Defs {
		def.Body = bodies[i]
	}
	ir.AnnotateAll(o.Defs)
}

// liftRepeatables makes each repeatable roll a function of the variables that it reads.
func (o *optimiser) liftRepeatables() {
	var defs []*ir.Def
	var lift func(e *ir.Expr)
	lift = func(e *ir.Expr) {
		for _, arg := range e.Args {
			lift(arg)
		}
		if e.Op != ir.OpRepeat {
			return
		}
		roll := e.Args[0]
		e.Def = &ir.Def{Kind: ir.DefFunction, Name: roll.Span.Source(), Span: roll.Span, Params: roll.Free, Body: roll, Type: roll.Type}
		e.Def.Origin, e.Def.Facts, e.Args = e.Def, roll.Facts, nil
		for _, v := range roll.Free {
			e.Args = append(e.Args, e.NewRead(v))
		}
		defs = append(defs, e.Def)
	}
	for _, def := range o.Defs {
		lift(def.Body)
		defs = append(defs, def)
	}
	o.Defs = defs
}
