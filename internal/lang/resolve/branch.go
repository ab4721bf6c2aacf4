package resolve

import (
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
)

// branches is an `if`, a `case` or a `pick` as conditions that are tested in turn.
type branches struct {
	node       syntax.Node
	setup      []*ir.Expr // statements that the conditions need
	conditions []*ir.Expr
	arms       []syntax.Node
	otherwise  syntax.Node // or nil
}

func (s *scope) branching(node syntax.Node) branches {
	b := branches{node: node}
	switch node := node.(type) {
	case *syntax.If:
		b.conditions = []*ir.Expr{s.condition(node.Condition)}
		b.arms = []syntax.Node{node.Then}
		b.otherwise = node.Else
	case *syntax.Case:
		b.otherwise = node.Else
		for _, arm := range node.Arms {
			b.arms = append(b.arms, arm.Then)
			if !node.Pick {
				b.conditions = append(b.conditions, s.condition(arm.When))
			}
		}
		if node.Pick {
			s.rollArms(&b, node)
		}
	}
	return b
}

// rollArms gives each arm of a pick a roll of its own, with the arm's share of the chance that is left.
func (s *scope) rollArms(b *branches, node *syntax.Case) {
	shares := ir.New(ir.OpShares, node.Span, ir.ListOf(ir.Number))
	shares.Value = value.Bool(node.Else != nil)
	for _, arm := range node.Arms {
		chance := s.value(arm.When)
		if chance.Type.Is(value.KindBool) {
			fail(diag.Errorf(chance.Span, "an arm of `pick` starts with a chance, not a condition").WithHint("for conditions, write `case`").
				WithReplacement(diag.Span{File: node.File, Start: node.Start, End: node.Start + len("pick")}, "case"))
		}
		if chance.Type.Is(value.KindText) {
			fail(diag.Errorf(chance.Span, "an arm of `pick` starts with its chance").
				WithReplacement(arm.When.Where().To(arm.Then.Where()), arm.Then.Where().Source()+": "+chance.Span.Source()))
		}
		shares.Args = append(shares.Args, s.want(chance, value.KindNumber))
	}
	shares = temporary(s.fold(shares), &b.setup)
	var written []value.Value
	for _, arm := range node.Arms {
		written = append(written, armText(arm.When.Where().Source(), arm.Then))
	}
	if last := len(b.arms) - 1; node.Else != nil {
		written = append(written, armText("else", node.Else))
	} else if last >= 0 {
		b.arms, b.otherwise = b.arms[:last], b.arms[last]
	}
	for i := range b.arms {
		at := node.Arms[i].When.Where()
		share := ir.New(ir.OpIndex, at, ir.Number, ir.Clone(shares), ir.Const(at, value.Int(int64(i+1))))
		if shares.Op == ir.OpConst {
			share = ir.Const(at, shares.Value.Items()[i])
		}
		taken := ir.New(ir.OpChance, at, ir.Bool, share)
		taken.Value = value.List(written[i : i+1])
		if i == len(b.arms)-1 {
			taken.Value = value.List(written[i:])
		}
		b.conditions = append(b.conditions, taken)
	}
}

// armText is how a play tells that an arm of a pick was taken.
func armText(chance string, arm syntax.Node) value.Value {
	const longest = 30
	source := arm.Where().Source()
	text := diag.Shorten(syntax.OneLine(source[:min(len(source), 100*longest)]), longest)
	return value.Text(syntax.OneLine(chance) + " → " + text)
}

// noArm returns what happens when a value is needed and no arm applies.
func (b branches) noArm() *ir.Expr {
	at := b.node.Where()
	if _, isIf := b.node.(*syntax.If); isIf {
		fail(diag.Errorf(at, "this `if` has no value when its condition is false").WithHint("add `else` and a value"))
	}
	return &ir.Expr{Op: ir.OpFail, Span: at, Value: value.Text("no arm of this `case` applies, and it has no `else:` arm")}
}

func (s *scope) branchingValue(b branches) *ir.Expr {
	var result *ir.Expr
	if b.otherwise == nil {
		result = b.noArm()
	}
	arms := s.values(b.arms)
	typ := eitherOf(arms)
	if b.otherwise != nil {
		result = s.value(b.otherwise)
		typ = eitherOf(append(arms, result))
	}
	for i, arm := range slices.Backward(arms) {
		result = ir.New(ir.OpIf, b.node.Where(), typ, b.conditions[i], arm, result)
	}
	return ir.Block(b.node.Where(), b.setup, result)
}

// branchingStatements resolves each arm with arm, which gets nil for a missing `else`.
// Afterwards a variable counts as set only if every arm sets it.
func (s *scope) branchingStatements(b branches, arm func(syntax.Node) []*ir.Expr) []*ir.Expr {
	var bodies []*ir.Expr
	setters := map[*local]int{}
	var set []*local
	for _, node := range append(slices.Clip(b.arms), b.otherwise) {
		set = s.mayNotRun(func() { bodies = append(bodies, ir.New(ir.OpSeq, b.node.Where(), nil, arm(node)...)) })
		for _, l := range set {
			setters[l]++
		}
	}
	for _, l := range set {
		if setters[l] == len(bodies) {
			s.markSet(l)
		}
	}
	rest := bodies[len(b.arms)]
	for i, condition := range slices.Backward(b.conditions) {
		rest = ir.New(ir.OpSeq, b.node.Where(), nil, ir.New(ir.OpWhen, b.node.Where(), nil, condition, bodies[i], rest))
	}
	return append(b.setup, rest.Args...)
}
