package resolve

// A block becomes a list of statements and a result. The arms of `if` and the bodies of
// loops share the block's variables, so the scope tracks definite assignment: a variable
// may be read only where every path has set it. Values are immutable, so an assignment
// to an item or a field becomes an assignment of a changed copy to the whole variable.

import (
	"cmp"
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
)

// body resolves a definition's right-hand side. If that is a block, it may assign the parameters.
func (s *scope) body(params []*ir.Var, node syntax.Node) *ir.Expr {
	defer s.nested()()
	s.declare("", params...)
	s.passCaret(node.Where())
	if block, ok := node.(*syntax.Block); ok {
		return s.block(block)
	}
	return s.value(node)
}

// block resolves braces that stand for the value of their last line.
func (s *scope) block(node *syntax.Block) *ir.Expr {
	statements, result := s.ending(node)
	return ir.Block(node.Span, statements, result)
}

// ending resolves what ends a block: the statements that run, and the value that they lead to.
func (s *scope) ending(node syntax.Node) (statements []*ir.Expr, result *ir.Expr) {
	if block, ok := node.(*syntax.Block); ok {
		if len(block.Lines) == 0 {
			fail(diag.Errorf(block.Span, "this block is empty, so it has no value").WithHint("end it with a line that gives its value"))
		}
		last := len(block.Lines) - 1
		statements = s.statements(block.Lines[:last]...)
		more, result := s.ending(block.Lines[last])
		return append(statements, more...), result
	}
	if !hasStatements(node) {
		return nil, s.value(node)
	}
	s.passCaret(node.Where())
	// The arms share the block's scope, so each runs as statements that set the result.
	b := s.branching(node)
	answer := &ir.Var{Span: node.Where()}
	var results []*ir.Expr
	statements = s.branchingStatements(b, func(arm syntax.Node) []*ir.Expr {
		if arm == nil {
			return []*ir.Expr{ir.Assign(answer.Span, answer, b.noArm())}
		}
		statements, result := s.ending(arm)
		results = append(results, result)
		return append(statements, ir.Assign(arm.Where(), answer, result))
	})
	answer.Type = eitherOf(results)
	return statements, ir.Local(answer.Span, answer)
}

// hasStatements reports whether node is an `if`, a `case` or a `pick` with braces or a statement for an arm.
func hasStatements(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.If:
		return isStatement(node.Then) || isStatement(node.Else)
	case *syntax.Case:
		return isStatement(node.Else) || slices.ContainsFunc(node.Arms, func(arm *syntax.Arm) bool { return isStatement(arm.Then) })
	}
	return false
}

func isStatement(node syntax.Node) bool {
	switch node.(type) {
	case *syntax.Block, *syntax.Assign, *syntax.For, *syntax.Choose, *syntax.AtOnce:
		return true
	}
	return hasStatements(node)
}

func notAValue(node syntax.Node) *diag.Error {
	err := diag.Errorf(node.Where(), "a value is needed here, but this is a statement")
	if assign, ok := node.(*syntax.Assign); ok {
		target := assign.Target.Where()
		if assign.Op == "=" {
			err.WithReplacement(target.Between(assign.Value.Where()), " == ")
		}
		return err.WithHint("a block ends with a line that gives its value, such as `%s`; to compare, write `==`", target.Source())
	}
	return err.WithHint("a block ends with a line that gives its value")
}

// statements resolves lines that are run for their effect. A nil line does nothing.
func (s *scope) statements(lines ...syntax.Node) []*ir.Expr {
	var statements []*ir.Expr
	for _, line := range lines {
		if line != nil {
			statements = append(statements, s.attemptStatement(line)...)
		}
	}
	return statements
}

func (s *scope) statement(line syntax.Node) []*ir.Expr {
	switch line := line.(type) {
	case *syntax.Block:
		return s.statements(line.Lines...)
	case *syntax.If, *syntax.Case:
		refuseSplitPlayer(line)
		arm := func(node syntax.Node) []*ir.Expr { return s.statements(node) }
		return s.branchingStatements(s.branching(line), arm)
	case *syntax.Assign:
		return s.assignment(line)
	case *syntax.For:
		return []*ir.Expr{s.loop(line)}
	case *syntax.Choose:
		return s.choose(line)
	case *syntax.AtOnce:
		return s.atOnce(line)
	case *syntax.Bad:
		s.lookInto(line)
		panic(knockOn{})
	}
	panic(unused(line))
}

func unused(node syntax.Node) *diag.Error {
	err := diag.Errorf(node.Where(), "this value is never used")
	if comparison, ok := node.(*syntax.Comparison); ok && comparison.Ops[0] == "==" {
		return err.WithHint("to assign, write `=`, not `==`").
			WithReplacement(comparison.Operands[0].Where().Between(comparison.Operands[1].Where()), " = ")
	}
	return err.WithHint("assign it to a name; only the last line of a block gives the block's value")
}

func (s *scope) loop(node *syntax.For) *ir.Expr {
	list := s.want(s.value(node.In), value.KindList)
	first := len(s.locals)
	vars := s.loopVariables(node.Names, list)
	body := ir.New(ir.OpSeq, node.Body.Span, nil)
	s.mayNotRun(func() { body.Args = s.statements(node.Body) })
	s.forget(s.locals[first : first+len(vars)])
	return &ir.Expr{Op: ir.OpFor, Span: node.Span, Vars: vars, Args: []*ir.Expr{list, body}}
}

// assignment resolves `x = e`, `x += e`, and either on a part of x, which makes a changed copy of x.
func (s *scope) assignment(node *syntax.Assign) []*ir.Expr {
	var statements []*ir.Expr
	to := s.value(node.Value)
	name, isWhole := node.Target.(*syntax.Name)
	if !isWhole || node.Op != "=" {
		var part *ir.Expr
		name, part = s.target(node.Target, &statements)
		if node.Op != "=" {
			to = s.arithmetic(arithmeticOps[node.Op], node.Span, ir.Clone(part), to)
		}
		for ; part.Op != ir.OpLocal; part = part.Args[0] {
			to = changed(part, to)
		}
	}
	return append(statements, ir.Assign(node.Span, s.assignable(name, to.Type.Loose()), to))
}

// target returns the variable that an assignment changes, and the read of the part that it changes.
func (s *scope) target(node syntax.Node, statements *[]*ir.Expr) (*syntax.Name, *ir.Expr) {
	switch node := node.(type) {
	case *syntax.Index:
		name, list := s.target(node.Of, statements)
		return name, s.index(node.Span, list, temporary(s.value(node.Index), statements))
	case *syntax.Field:
		name, record := s.target(node.Of, statements)
		return name, s.field(node.Span, record, node.Name)
	case *syntax.Name:
		if l := s.visible[node.Name]; l != nil {
			return node, readVariable(node.Span, l)
		}
		if s.module.names[node.Name] != nil {
			fail(diag.Errorf(node.Span, "`%s` is a definition, which cannot be changed", node.Name).
				WithHint("copy it to a variable of this block, or to a `state` of this process, and change that"))
		}
		fail(s.unknownName(node).WithHint("give it a starting value first, as in `%s = 0`", node.Name))
	}
	panic(diag.Errorf(node.Where(), "only a variable, or a part of one, can be assigned"))
}

// changed returns the list or record that part is read from, with that part set.
func changed(part, to *ir.Expr) *ir.Expr {
	whole := ir.Clone(part)
	whole.Op = ir.OpSetField
	whole.Type = part.Args[0].Type
	whole.Args = append(whole.Args, to)
	if part.Op == ir.OpIndex {
		whole.Op = ir.OpSetItem
	}
	if part.Type == nil || !to.Type.Is(part.Type.Kind) {
		whole.Type = nil
	}
	return whole
}

// assignable returns the variable that a name is about to be given a value of this type in, which is new if there is none.
func (s *scope) assignable(name *syntax.Name, typ *ir.Type) *ir.Var {
	l := s.visible[name.Name]
	switch {
	case l == nil:
		s.declare("", &ir.Var{Name: name.Name, Span: name.Span, Type: typ})
		return s.locals[len(s.locals)-1].Var
	case l.fixed != "" || l.Repeatable:
		fail(diag.Errorf(name.Span, "`%s` cannot be assigned: it is %s", name.Name, cmp.Or(l.fixed, "a roll that can be repeated")).
			WithHint("copy it to another name, and change that"))
	case l.index < s.owned:
		fail(diag.Errorf(name.Span, "this block is used as a value, so it cannot assign `%s`, which is outside it", name.Name).
			WithHint("assign the block's value instead, or use another name inside it"))
	}
	s.markSet(l)
	l.Type = ir.Either(l.Type, typ)
	return l.Var
}
