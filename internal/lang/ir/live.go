package ir

import "slices"

// VarSet is a small set of variables, in the order that they were added. Its methods leave it unchanged.
type VarSet []*Var

// Has reports whether v is in the set.
func (s VarSet) Has(v *Var) bool { return slices.Contains(s, v) }

// With returns the union of s and vars.
func (s VarSet) With(vars ...*Var) VarSet {
	s = slices.Clip(s)
	for _, v := range vars {
		if !s.Has(v) {
			s = append(s, v)
		}
	}
	return s
}

// Without returns s less vars.
func (s VarSet) Without(vars ...*Var) VarSet {
	return slices.DeleteFunc(slices.Clone(s), VarSet(vars).Has)
}

// Within returns the members of s that are also in other.
func (s VarSet) Within(other VarSet) VarSet {
	var both VarSet
	for _, v := range s {
		if other.Has(v) {
			both = append(both, v)
		}
	}
	return both
}

// LiveBefore returns the variables whose values matter before the statements,
// given those that matter after them.
func LiveBefore(after VarSet, statements ...*Expr) VarSet {
	for _, statement := range slices.Backward(statements) {
		after = after.Without(alwaysSet(statement)...).With(statement.Free...)
	}
	return after
}

// alwaysSet returns the variables that a statement sets on every path through it.
func alwaysSet(statement *Expr) VarSet {
	var set VarSet
	switch statement.Op {
	case OpAssign, OpChoose:
		set = VarSet{statement.Var}
	case OpWhen:
		set = alwaysSet(statement.Args[1]).Within(alwaysSet(statement.Args[2]))
	case OpSeq:
		for _, inner := range statement.Args {
			set = set.With(alwaysSet(inner)...)
		}
	}
	return set
}

// Assigned returns the variables that the statements may assign, other than inside their expressions.
func Assigned(statements ...*Expr) VarSet {
	var set VarSet
	for _, statement := range statements {
		Walk(statement, func(node *Expr) bool {
			if node.Op == OpAssign || node.Op == OpChoose {
				set = set.With(node.Var)
			}
			return node.Op.IsStatement()
		})
	}
	return set
}

// freeVars computes e's Free from that of its operands.
func freeVars(e *Expr) VarSet {
	switch e.Op {
	case OpLocal:
		return VarSet{e.Var}
	case OpSeq, OpBlock:
		return LiveBefore(nil, e.Args...)
	case OpChoose:
		return e.Args[0].Free.With(e.Args[1].Free.Without(e.Var)...)
	}
	var free VarSet
	for i, arg := range e.Args {
		if e.Repeats(i) {
			free = free.With(arg.Free.Without(e.Vars...)...)
		} else {
			free = free.With(arg.Free...)
		}
	}
	if e.Op == OpProcess {
		free = free.Without(e.Process.States...).Without(e.Process.Turns)
		for _, cutoff := range e.Process.Cutoffs {
			free = free.With(cutoff.Free...)
		}
	}
	return free
}
