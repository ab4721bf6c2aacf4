package fuse

import "github.com/savant/savant/internal/lang/ir"

// flows says where each value in a program goes.
type flows struct {
	parents map[*ir.Expr]*ir.Expr
	owners  map[*ir.Expr]*ir.Def
	reads   map[*ir.Var][]*ir.Expr
	calls   map[*ir.Def][]*ir.Expr
	// values holds all that a variable is ever given, with nil for what is not an expression.
	values map[*ir.Var][]*ir.Expr
	// shown holds the queries and the states of processes, which are seen whole.
	shown map[any]bool
	walks []*ir.Expr
}

// newFlows gives the definitions copies of their bodies, so that no node has two parents.
func newFlows(defs, queries []*ir.Def) *flows {
	f := &flows{
		parents: map[*ir.Expr]*ir.Expr{}, owners: map[*ir.Expr]*ir.Def{}, reads: map[*ir.Var][]*ir.Expr{}, calls: map[*ir.Def][]*ir.Expr{},
		values: map[*ir.Var][]*ir.Expr{}, shown: map[any]bool{},
	}
	for _, query := range queries {
		f.shown[query] = true
	}
	for _, def := range defs {
		def.Body = ir.Clone(def.Body)
		f.owners[def.Body] = def
		ir.Walk(def.Body, func(e *ir.Expr) bool {
			f.record(e)
			return true
		})
	}
	return f
}

func (f *flows) record(e *ir.Expr) {
	for _, arg := range e.Args {
		f.parents[arg] = e
	}
	for _, v := range e.Vars {
		f.values[v] = append(f.values[v], nil)
	}
	switch e.Op {
	case ir.OpLocal:
		f.reads[e.Var] = append(f.reads[e.Var], e)
	case ir.OpAssign:
		f.values[e.Var] = append(f.values[e.Var], e.Args[0])
	case ir.OpChoose:
		f.values[e.Var] = append(f.values[e.Var], nil)
	case ir.OpCall:
		f.calls[e.Def] = append(f.calls[e.Def], e)
		for i, arg := range e.Args {
			f.values[e.Def.Params[i]] = append(f.values[e.Def.Params[i]], arg)
		}
	case ir.OpBlock:
		if e.IsFused() {
			f.walks = append(f.walks, e)
		}
	case ir.OpProcess:
		for _, v := range e.Process.States {
			f.shown[v] = true
		}
	}
}

// fixed returns every value that e can have, as expressions that need no variable, or nil if there is no such list.
func (f *flows) fixed(e *ir.Expr, depth int) (values []*ir.Expr) {
	const deepest = 8
	switch {
	case e == nil || depth > deepest, e.Random, e.Needs&ir.NeedsChance != 0:
		return nil
	case len(e.Free) == 0:
		return []*ir.Expr{e}
	case e.Op == ir.OpLocal:
		for _, given := range f.values[e.Var] {
			more := f.fixed(given, depth+1)
			if values = append(values, more...); more == nil || len(values) > mostCuts {
				return nil
			}
		}
		return values
	}
	var with []*ir.Expr
	for _, v := range e.Free {
		if values = f.fixed(ir.Annotated(ir.Local(e.Span, v)), depth+1); len(values) != 1 || ir.Bound(e).Has(v) {
			return nil
		}
		with = append(with, values[0])
	}
	return []*ir.Expr{ir.Annotated(substitute(e, e.Free, with))}
}
