package resolve

import (
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
)

var arithmeticOps = map[string]ir.Op{
	"+": ir.OpAdd, "-": ir.OpSub, "*": ir.OpMul, "/": ir.OpDiv, "mod": ir.OpMod, "^": ir.OpPow,
	"+=": ir.OpAdd, "-=": ir.OpSub,
}

var comparisons = map[string]num.Order{
	"==": num.Equal, "!=": num.Less | num.Greater,
	"<": num.Less, "<=": num.Less | num.Equal,
	">": num.Greater, ">=": num.Greater | num.Equal,
}

const neverEqual = "this can never be %s"

func (s *scope) unary(node *syntax.Unary) *ir.Expr {
	switch node.Op {
	case "not":
		return ir.New(ir.OpNot, node.Span, ir.Bool, s.condition(node.Operand))
	case "-":
		return s.fold(ir.New(ir.OpNeg, node.Span, ir.Number, s.number(node.Operand)))
	}
	return s.arithmetic(ir.OpAdd, node.Span, ir.Const(node.Span, value.Int(0)), s.value(node.Operand))
}

func (s *scope) binary(node *syntax.Binary) *ir.Expr {
	switch node.Op {
	case "and":
		return ir.New(ir.OpAnd, node.Span, ir.Bool, s.condition(node.Left), s.condition(node.Right))
	case "or":
		return ir.New(ir.OpOr, node.Span, ir.Bool, s.condition(node.Left), s.condition(node.Right))
	case "in":
		return s.membership(node)
	case "not in":
		return ir.New(ir.OpNot, node.Span, ir.Bool, s.membership(node))
	case "given":
		fail(diag.Errorf(node.OpSpan, "`given` can stand only in a statistic, or in a whole question").
			WithHint("write `prob(a given b)` or `mean(a given b)`"))
	}
	return s.arithmetic(arithmeticOps[node.Op], node.Span, s.value(node.Left), s.value(node.Right))
}

func (s *scope) arithmetic(op ir.Op, at diag.Span, a, b *ir.Expr) *ir.Expr {
	kind, typ := value.KindNumber, ir.Number
	if op == ir.OpAdd {
		// `+` also joins lists and texts. The first operand whose type is known tells which it is.
		known := comparedAs(a.Type)
		if known == nil {
			known = comparedAs(b.Type)
		}
		switch {
		case known == nil:
			return ir.New(op, at, nil, a, b)
		case known.Kind == value.KindList:
			kind, typ = known.Kind, ir.ListOf(ir.Either(a.Type.Items(), b.Type.Items()))
		case known.Kind == value.KindText:
			kind, typ = known.Kind, ir.Text
			if b.Type.IsNumeric() {
				fail(diag.Errorf(b.Span, "a number cannot be added to a text").WithHint("put it in the text, as in \"level {%s}\"", b.Span.Source()))
			}
		}
	}
	return s.fold(ir.New(op, at, typ, s.want(a, kind), s.want(b, kind)))
}

// comparison resolves a chain such as `a < b <= c`, in which b is evaluated once.
func (s *scope) comparison(node *syntax.Comparison) *ir.Expr {
	operands := s.values(node.Operands)
	var chain *ir.Expr
	var statements []*ir.Expr
	for i, op := range node.Ops {
		if i+1 < len(node.Ops) {
			operands[i+1] = temporary(operands[i+1], &statements)
		}
		a, b := operands[i], ir.Clone(operands[i+1])
		at := node.Operands[i].Where().To(node.Operands[i+1].Where())
		checkComparable(at, a, b.Type)
		if op == "==" || op == "!=" {
			checkChoice(b, a.Type, neverEqual)
			checkChoice(a, b.Type, neverEqual)
		}
		pair := &ir.Expr{Op: ir.OpCompare, Span: at, Type: ir.Bool, Holds: comparisons[op], Args: []*ir.Expr{a, b}}
		if chain == nil {
			chain = pair
		} else {
			chain = ir.New(ir.OpAnd, node.Span, ir.Bool, chain, pair)
		}
	}
	return ir.Block(node.Span, statements, chain)
}

// temporary returns an expression that stands for e's value and can be used twice. It may add a statement that evaluates e.
func temporary(e *ir.Expr, statements *[]*ir.Expr) *ir.Expr {
	if e.Is(ir.OpConst, ir.OpLocal, ir.OpName) {
		return e
	}
	v := &ir.Var{Span: e.Span, Type: e.Type}
	*statements = append(*statements, ir.Assign(e.Span, v, e))
	return ir.Local(e.Span, v)
}

func (s *scope) membership(node *syntax.Binary) *ir.Expr {
	item := s.value(node.Left)
	list := s.want(s.value(node.Right), value.KindList)
	checkComparable(node.Span, item, list.Type.Items())
	if list.Op == ir.OpRange {
		return ir.New(ir.OpInRange, node.Span, ir.Bool, append([]*ir.Expr{item}, list.Args...)...)
	}
	if _, written := node.Right.(*syntax.List); written {
		for _, member := range list.Value.Items() {
			checkChoice(ir.Const(list.Span, member), item.Type, neverEqual)
		}
	}
	return ir.New(ir.OpIn, node.Span, ir.Bool, item, list)
}

// question resolves a statistic's argument or a whole query, the two places where `given` may stand.
func (s *scope) question(node syntax.Node) *ir.Expr {
	if paren, ok := node.(*syntax.Paren); ok {
		return s.question(paren.Inner)
	}
	given, ok := node.(*syntax.Binary)
	if !ok || given.Op != "given" {
		return s.value(node)
	}
	subject, condition := s.question(given.Left), s.condition(given.Right)
	if subject.Op == ir.OpGiven {
		condition = ir.New(ir.OpAnd, given.Span, ir.Bool, subject.Args[1], condition)
		subject = subject.Args[0]
	}
	s.deferred = append(s.deferred, func(graph *ir.Graph) *diag.Error {
		// A roll that the user has fixed for now still counts as shared.
		if graph.ShareRoll(subject, condition) || ir.NewGraph(nil).ShareRoll(subject, condition) {
			return nil
		}
		return diag.Errorf(given.OpSpan, "the two sides of `given` share no roll, so the condition changes nothing").
			WithHint("each die and each call is a new roll; define `roll = …`, and use that name on both sides")
	})
	return ir.New(ir.OpGiven, given.Span, subject.Type, subject, condition)
}
