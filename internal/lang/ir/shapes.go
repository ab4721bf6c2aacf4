package ir

// Kinds of node that several passes look for.

import (
	"slices"

	"github.com/savant/savant/internal/base/value"
)

// IsTrue reports whether e is the constant true.
func IsTrue(e *Expr) bool { return e.Op == OpConst && e.Value.IsTrue() }

// IsSquare reports whether e is written `x^2`.
func IsSquare(e *Expr) bool {
	return e.Op == OpPow && e.Args[1].Op == OpConst && value.Same(e.Args[1].Value, value.Int(2))
}

// RollsItself reports whether the linked node is a roll or calls one, whatever its operands do.
func RollsItself(e *Expr) bool { return e.Op.IsRoll() || e.Op == OpCall && e.Def.Random }

// Is reports whether e does one of some operations.
func (e *Expr) Is(ops ...Op) bool { return slices.Contains(ops, e.Op) }

// IsRead reports whether e is a read of v.
func (e *Expr) IsRead(v *Var) bool { return e.Op == OpLocal && e.Var == v }

// IsBareCall reports whether e is a call with no arguments, as a mention of a definition becomes.
func (e *Expr) IsBareCall() bool { return e.Op == OpCall && len(e.Args) == 0 }

// CallsProcess reports whether e is a call of a process.
func (e *Expr) CallsProcess() bool { return e.Op == OpCall && e.Def.IsProcess() }

// IsRandom reports whether e rolls something.
func IsRandom(e *Expr) bool { return e.Random }

// SoleRandom returns the position of e's only random operand, or -1 if it has none or several.
func (e *Expr) SoleRandom() int {
	i := slices.IndexFunc(e.Args, IsRandom)
	if slices.ContainsFunc(e.Args[i+1:], IsRandom) {
		return -1
	}
	return i
}

// ConstInt returns the value of a constant that is a small whole number.
func (e *Expr) ConstInt() (n int64, ok bool) {
	n, ok = e.Value.Int()
	return n, ok && e.Op == OpConst
}

// Chooses reports whether there is a `choose` in e.
func Chooses(e *Expr) bool { return Any(e, func(node *Expr) bool { return node.Op == OpChoose }) }
