package ir

// Kinds of node that several passes look for.

import "github.com/savant/savant/internal/base/value"

// IsTrue reports whether e is the constant true.
func IsTrue(e *Expr) bool { return e.Op == OpConst && e.Value.IsTrue() }

// IsSquare reports whether e is written `x^2`.
func IsSquare(e *Expr) bool {
	return e.Op == OpPow && e.Args[1].Op == OpConst && value.Same(e.Args[1].Value, value.Int(2))
}

// RollsItself reports whether the linked node is a roll or calls one, whatever its operands do.
func RollsItself(e *Expr) bool { return e.Op.IsRoll() || e.Op == OpCall && e.Def.Random }
