package faces

import (
	"slices"

	"github.com/savant/savant/internal/lang/ir"
)

// body is a definition, with its use-def chains and the variables that can hold the result of a roll.
type body struct {
	*program
	def      *ir.Def
	parents  map[*ir.Expr]*ir.Expr
	values   map[*ir.Var][]*ir.Expr // all that statements give a variable
	lists    map[*ir.Var]*ir.Expr   // that a variable is an item of, or is chosen from
	byChance map[*ir.Expr]bool      // the values that are given only if some roll says so
	rolled   map[*ir.Var]bool
	demanded map[*ir.Var]bool // the parameters whose arguments must have their faces
	assumed  map[*ir.Var]bool // to have their faces, while their values are looked at
}

func (p *program) bodyOf(def *ir.Def) *body {
	if p.bodies[def] == nil {
		def.Body = ir.Clone(def.Body) // so that no node has two parents
		p.bodies[def] = &body{program: p, def: def, rolled: map[*ir.Var]bool{}, demanded: map[*ir.Var]bool{}, assumed: map[*ir.Var]bool{}}
		p.bodies[def].scan()
	}
	return p.bodies[def]
}

// scan brings all that is known of the body up to date.
func (b *body) scan() {
	ir.Annotate(b.def.Body)
	for known := -1; known < len(b.rolled); {
		known = len(b.rolled)
		b.parents, b.byChance = map[*ir.Expr]*ir.Expr{}, map[*ir.Expr]bool{}
		b.values, b.lists = map[*ir.Var][]*ir.Expr{}, map[*ir.Var]*ir.Expr{}
		b.visit(b.def.Body, false)
		for v, values := range b.values {
			isByChance := len(values) > 1 && slices.ContainsFunc(values, func(e *ir.Expr) bool { return b.byChance[e] })
			if isByChance || b.isRolled(values...) {
				b.rolled[v] = true
			}
		}
	}
}

func (b *body) visit(e *ir.Expr, byChance bool) {
	switch e.Op {
	case ir.OpAssign:
		b.values[e.Var], b.byChance[e.Args[0]] = append(b.values[e.Var], e.Args[0]), byChance
	case ir.OpChoose:
		b.lists[e.Var], b.rolled[e.Var] = e.Args[0], true
	case ir.OpProcess:
		for _, v := range e.Process.Fields() {
			b.rolled[v] = true
		}
	}
	for _, v := range e.Vars {
		b.lists[v] = e.Args[0]
		if b.isRolled(e.Args[0]) {
			b.rolled[v] = true
		}
	}
	for i, arg := range e.Args {
		b.parents[arg] = e
		isGuarded := i > 0 && e.Is(ir.OpWhen, ir.OpFor) && b.isRolled(e.Args[0])
		b.visit(arg, isGuarded || byChance && e.Op.IsStatement() && arg.Op.IsStatement())
	}
}

// isRolled reports whether any of the expressions can depend on a roll or a choice.
func (b *body) isRolled(exprs ...*ir.Expr) bool {
	return slices.ContainsFunc(exprs, func(e *ir.Expr) bool { return e.Random || b.anyRolled(e.Free) })
}

func (b *body) anyRolled(vars ir.VarSet) bool {
	return slices.ContainsFunc(vars, func(v *ir.Var) bool { return b.rolled[v] })
}

// isSetOnce reports whether one statement gives v the only value that it has.
func (b *body) isSetOnce(v *ir.Var) bool {
	isState := b.def.IsProcess() && b.def.Body.Process.Fields().Has(v)
	return len(b.values[v]) == 1 && b.lists[v] == nil && !isState && !slices.Contains(b.def.Params, v)
}

// origin returns the expression that e only passes on.
func (b *body) origin(e *ir.Expr) *ir.Expr {
	switch {
	case e.Op == ir.OpBlock:
		return b.origin(e.Last())
	case e.Op == ir.OpLocal && b.isSetOnce(e.Var):
		return b.origin(b.values[e.Var][0])
	}
	return e
}

// inline puts a function's body in the place of its call, so that no call has a bearing on another. It reports whether it could.
func (b *body) inline(call *ir.Expr) bool {
	def := call.Def
	if def.IsProcess() || def.Uses(def) || b.allowance == 0 {
		return false
	}
	b.allowance--
	*call = *ir.Inline(def.Params, def.Body, call.Args)
	b.scan()
	return true
}
