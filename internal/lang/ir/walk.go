package ir

import (
	"iter"
	"slices"

	"github.com/savant/savant/internal/base/value"
)

// Walk calls visit on e and, where visit returns true, on the operands.
func Walk(e *Expr, visit func(*Expr) bool) {
	if visit(e) {
		for _, arg := range e.Args {
			Walk(arg, visit)
		}
	}
}

// Any reports whether test holds for e or for a node in it.
func Any(e *Expr, test func(*Expr) bool) bool {
	return test(e) || slices.ContainsFunc(e.Args, func(arg *Expr) bool { return Any(arg, test) })
}

// Height counts the nodes on the longest way down from e.
func Height(e *Expr) (height int) {
	for _, arg := range e.Args {
		height = max(height, Height(arg))
	}
	return height + 1
}

// WalkShared calls visit on each node that shares e's named rolls, which is all but the enclosed ones.
func WalkShared(e *Expr, visit func(*Expr)) {
	visit(e)
	for i, arg := range e.Args {
		if !e.Encloses(i) {
			WalkShared(arg, visit)
		}
	}
}

// Map returns a copy of e whose operands are f of e's.
func (e *Expr) Map(f func(*Expr) *Expr) *Expr {
	changed := *e
	changed.Args = make([]*Expr, len(e.Args))
	for i, arg := range e.Args {
		changed.Args[i] = f(arg)
	}
	return &changed
}

// Clone returns a deep copy of e, with the same variables.
func Clone(e *Expr) *Expr { return e.Map(Clone) }

// Bound returns the variables that are set anywhere inside e.
func Bound(e *Expr) VarSet {
	var bound VarSet
	for node := range Nodes(e) {
		if node.Op == OpAssign || node.Op == OpChoose {
			bound = bound.With(node.Var)
		}
		bound = bound.With(node.Vars...)
	}
	return bound
}

// ByTextOrder sorts variables as the text introduces them, with those that it does not name last.
func ByTextOrder(a, b *Var) int {
	if (a.Name == "") != (b.Name == "") {
		return len(b.Name) - len(a.Name)
	}
	return a.Span.Start - b.Span.Start
}

// Rename returns a copy of e in which each of vars is a new variable, and those new variables.
func Rename(e *Expr, vars []*Var) (*Expr, []*Var) {
	fresh := make([]*Var, len(vars))
	for i, v := range vars {
		twin := *v
		fresh[i] = &twin
	}
	renamed := func(v *Var) *Var {
		if i := slices.Index(vars, v); i >= 0 {
			return fresh[i]
		}
		return v
	}
	copied := Clone(e)
	for node := range Nodes(copied) {
		node.Var, node.Vars = renamed(node.Var), slices.Clone(node.Vars)
		for i, v := range node.Vars {
			node.Vars[i] = renamed(v)
		}
	}
	return copied, fresh
}

// Inline returns a block that does what a call of the given body with these
// arguments does. The body must not be a process.
func Inline(params []*Var, body *Expr, args []*Expr) *Expr {
	body, fresh := Rename(body, VarSet(params).With(Bound(body)...))
	statements := make([]*Expr, len(args))
	for i, arg := range args {
		statements[i] = Assign(arg.Span, fresh[i], arg)
	}
	return Block(body.Span, statements, body)
}

// SameCode reports whether two expressions are written alike.
func SameCode(a, b *Expr) bool {
	return a.Op == b.Op && a.Var == b.Var && a.Def == b.Def && a.Index == b.Index && a.Marks == b.Marks && a.Holds == b.Holds && a.Rounding == b.Rounding &&
		a.Shape == b.Shape && a.Domain == b.Domain && value.Same(a.Value, b.Value) && slices.Equal(a.Vars, b.Vars) && slices.EqualFunc(a.Args, b.Args, SameCode)
}

// WalkCalls calls visit on each node of e, and of the definitions that it uses, directly or not.
func WalkCalls(e *Expr, visit func(*Expr)) {
	seen := map[*Def]bool{}
	var enter func(node *Expr) bool
	enter = func(node *Expr) bool {
		visit(node)
		if node.Def != nil && !seen[node.Def] {
			seen[node.Def] = true
			Walk(node.Def.Body, enter)
		}
		return true
	}
	Walk(e, enter)
}

// Nodes yields e and every node in it, each before its operands.
func Nodes(e *Expr) iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) {
		Any(e, func(node *Expr) bool { return !yield(node) })
	}
}

// Fresh returns a copy of e that shares none of its own variables with it.
func Fresh(e *Expr) *Expr {
	copied, _ := Rename(e, Bound(e))
	return copied
}
