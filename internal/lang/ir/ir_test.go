package ir

import (
	"slices"
	"testing"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
)

var nowhere diag.Span

func read(v *Var) *Expr               { return Local(nowhere, v) }
func node(op Op, args ...*Expr) *Expr { return New(op, nowhere, Number, args...) }
func set(v *Var, to *Expr) *Expr      { return Assign(nowhere, v, to) }
func die() *Expr                      { return node(OpDice, Const(nowhere, value.Int(1)), Const(nowhere, value.Int(6))) }
func variables() (a, b, c *Var) {
	return &Var{Name: "a", Type: Number}, &Var{Name: "b", Type: Number}, &Var{Name: "c", Type: Number}
}

func TestAVariableIsFreeUnlessEveryPathSetsItFirst(t *testing.T) {
	a, b, c := variables()
	branch := node(OpWhen, read(c), node(OpSeq, set(a, die()), set(b, die())), node(OpSeq, set(a, die())))
	block := Annotated(node(OpBlock, branch, node(OpAdd, read(a), read(b))))
	if !slices.Equal(block.Free, VarSet{b, c}) || !block.Random {
		t.Errorf("got %+v", block.Facts)
	}
}

func TestAStatisticIsNotRandom(t *testing.T) {
	if mean := Annotated(node(OpMean, die())); mean.Random || mean.Needs&NeedsChance == 0 {
		t.Errorf("got %+v", mean.Facts)
	}
}

func TestACallThatReplacesADefinitionDoesNotDependOnIt(t *testing.T) {
	bonus := &Def{Body: die()}
	hit := &Def{Body: &Expr{Op: OpName, Def: bonus}}
	fixed := &Def{Body: &Expr{Op: OpCall, Def: hit, Swapped: []*Def{bonus}, Args: []*Expr{Const(nowhere, value.Int(3))}}}
	if g := NewGraph(nil); g.DependsOn(fixed, bonus) || !g.DependsOn(fixed, hit) || !g.DependsOn(hit, bonus) {
		t.Error("the replacement was not followed")
	}
}
