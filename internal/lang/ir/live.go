package ir

import "slices"

// VarSet is a set of variables, in the order that they were added. Its methods leave it unchanged.
type VarSet []*Var

// Has reports whether v is in the set.
func (s VarSet) Has(v *Var) bool { return slices.Contains(s, v) }

// With returns the union of s and vars.
func (s VarSet) With(vars ...*Var) VarSet {
	union := VarSetBuilder{vars: slices.Clip(s)}
	union.Add(vars...)
	return union.vars
}

// Without returns s less vars.
func (s VarSet) Without(vars ...*Var) VarSet {
	unwanted := VarSetBuilder{vars: vars}
	return slices.DeleteFunc(slices.Clone(s), unwanted.Has)
}

// Within returns the members of s that are also in other.
func (s VarSet) Within(other VarSet) VarSet {
	wanted := VarSetBuilder{vars: other}
	var both VarSet
	for _, v := range s {
		if wanted.Has(v) {
			both = append(both, v)
		}
	}
	return both
}

// VarSetBuilder is a VarSet that changes in place, for loops over long blocks. The zero value is empty.
// It searches its list until that has cost more than an index would, and from then on keeps one.
type VarSetBuilder struct {
	vars     VarSet // with nil where one was removed
	searches int
	index    map[*Var]int
}

func (b *VarSetBuilder) find(v *Var) int {
	const few = 32
	if b.index == nil {
		b.searches++
		if len(b.vars) <= few || b.searches <= few {
			return slices.Index(b.vars, v)
		}
		b.index = make(map[*Var]int, len(b.vars))
		for i, member := range b.vars {
			b.index[member] = i
		}
	}
	if i, found := b.index[v]; found {
		return i
	}
	return -1
}

// Has reports whether v is in the set.
func (b *VarSetBuilder) Has(v *Var) bool { return b.find(v) >= 0 }

// Add puts in those of vars that are new.
func (b *VarSetBuilder) Add(vars ...*Var) {
	for _, v := range vars {
		if b.Has(v) {
			continue
		}
		if b.index != nil {
			b.index[v] = len(b.vars)
		}
		b.vars = append(b.vars, v)
	}
}

// Remove takes vars out.
func (b *VarSetBuilder) Remove(vars ...*Var) {
	for _, v := range vars {
		if i := b.find(v); i >= 0 {
			b.vars[i] = nil
			delete(b.index, v)
		}
	}
}

// Set returns the members, and ends the use of b.
func (b *VarSetBuilder) Set() VarSet {
	return slices.DeleteFunc(b.vars, func(v *Var) bool { return v == nil })
}

// LiveBefore returns the variables whose values matter before the statements,
// given those that matter after them.
func LiveBefore(after VarSet, statements ...*Expr) VarSet {
	live := VarSetBuilder{vars: slices.Clone(after)}
	for _, statement := range slices.Backward(statements) {
		live.Remove(alwaysSet(statement)...)
		live.Add(statement.Free...)
	}
	return live.Set()
}

// alwaysSet returns the variables that a statement sets on every path through it.
func alwaysSet(statement *Expr) VarSet {
	switch statement.Op {
	case OpAssign, OpChoose:
		return VarSet{statement.Var}
	case OpWhen:
		return alwaysSet(statement.Args[1]).Within(alwaysSet(statement.Args[2]))
	case OpSeq, OpAtOnce:
		var set VarSetBuilder
		for _, inner := range statement.Args {
			set.Add(alwaysSet(inner)...)
		}
		return set.Set()
	}
	return nil
}

// Assigned returns the variables that the statements may assign, other than inside their expressions.
func Assigned(statements ...*Expr) VarSet {
	var set VarSetBuilder
	for _, statement := range statements {
		Walk(statement, func(node *Expr) bool {
			if node.Op == OpAssign || node.Op == OpChoose {
				set.Add(node.Var)
			}
			return node.Op.IsStatement()
		})
	}
	return set.Set()
}

// freeVars computes e's Free from that of its operands.
func freeVars(e *Expr) VarSet {
	switch e.Op {
	case OpLocal:
		return VarSet{e.Var}
	case OpSeq, OpBlock, OpAtOnce:
		return LiveBefore(nil, e.Args...)
	case OpCuts:
		return LiveBefore(nil, e.Args...).Without(Hole)
	case OpChoose:
		return e.Args[0].Free.With(e.Args[1].Free.Without(e.Var)...)
	}
	var union VarSetBuilder
	for i, arg := range e.Args {
		if e.Repeats(i) {
			union.Add(arg.Free.Without(e.Vars...)...)
		} else {
			union.Add(arg.Free...)
		}
	}
	free := union.Set()
	if e.Op == OpProcess {
		free = free.Without(e.Process.Fields()...)
		for _, steering := range e.Process.Steering() {
			free = free.With(steering.Free.Without(Hole)...)
		}
	}
	return free
}

// Meets reports whether the sets have a member in common.
func (s VarSet) Meets(other VarSet) bool { return len(s.Within(other)) > 0 }
