package lua

import (
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// kinds is the set of things that a value may be. Lua's operators serve only
// where it is known: elsewhere `true + 1` would fail and `"1" + "2"` be 3.
type kinds uint8

const (
	numbers kinds = 1 << iota
	booleans
	texts
	lists
	records
	anything = numbers | booleans | texts | lists | records
)

func (k kinds) within(allowed kinds) bool { return k&^allowed == 0 }

func kindsOfType(t *ir.Type) kinds {
	if t == nil {
		return anything
	}
	return map[value.Kind]kinds{
		value.KindNumber: numbers, value.KindBool: booleans, value.KindText: texts, value.KindList: lists, value.KindRecord: records,
	}[t.Kind]
}

// inference follows values into parameters and replacements, of which the resolver's types know nothing.
type inference struct {
	plan    *plan
	vars    map[*ir.Var]kinds
	defs    map[*ir.Def]kinds
	changed bool
}

func infer(p *plan, defs []*ir.Def) *inference {
	in := &inference{plan: p, vars: map[*ir.Var]kinds{}, defs: map[*ir.Def]kinds{}}
	for in.changed = true; in.changed; {
		in.changed = false
		for _, def := range defs {
			if def.Domain != nil {
				widen(in, in.defs, def, kindsOfType(def.Domain.Type()))
			} else {
				widen(in, in.defs, def, in.of(p.graph.Body(def)))
			}
			p.walk(def, in.follow)
		}
	}
	return in
}

func widen[K comparable](in *inference, known map[K]kinds, key K, more kinds) {
	if !more.within(known[key]) {
		known[key], in.changed = known[key]|more, true
	}
}

func (in *inference) follow(e *ir.Expr) {
	switch {
	case in.plan.tables[e] != nil:
	case e.Op == ir.OpAssign:
		widen(in, in.vars, e.Var, in.of(e.Args[0]))
	case e.Op == ir.OpCall:
		for i, param := range e.Def.Params {
			widen(in, in.vars, param, in.of(e.Args[i]))
		}
		for i, target := range e.Swapped {
			widen(in, in.defs, target, in.of(e.Args[len(e.Def.Params)+i]))
		}
	}
	for _, v := range e.Vars {
		widen(in, in.vars, v, kindsOfType(v.Type))
	}
}

func (in *inference) of(e *ir.Expr) kinds {
	if in.plan.tables[e] != nil {
		if e.Op.IsStatistic() {
			return numbers
		}
		return anything
	}
	switch e.Op {
	case ir.OpLocal:
		return in.vars[e.Var]
	case ir.OpName, ir.OpCall:
		return in.defs[e.Def]
	case ir.OpIf:
		return in.of(e.Args[1]) | in.of(e.Args[2])
	case ir.OpBlock:
		return in.of(e.Last())
	case ir.OpFail:
		return 0
	case ir.OpAdd:
		return addable(in.of(e.Args[0])) & addable(in.of(e.Args[1]))
	}
	return kindsOfType(e.Type)
}

// addable returns what a sum may be, given one of its terms. A record may be a row, which stands for its key.
func addable(term kinds) kinds {
	if term&records != 0 {
		term |= numbers | texts
	}
	if term&booleans != 0 {
		term |= numbers
	}
	return term & (numbers | texts | lists)
}
