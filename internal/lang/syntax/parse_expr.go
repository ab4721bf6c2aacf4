package syntax

import "github.com/savant/savant/internal/base/diag"

type precedence uint8

const (
	givenLevel precedence = iota + 1
	orLevel
	andLevel
	notLevel
	compareLevel
	rangeLevel
	sumLevel
	productLevel
	signLevel
	powerLevel
)

// precedences holds the infix operators. `not` stands for `not in`.
var precedences = map[string]precedence{
	"given": givenLevel,
	"or":    orLevel,
	"and":   andLevel,
	"==":    compareLevel, "!=": compareLevel,
	"<": compareLevel, "<=": compareLevel,
	">": compareLevel, ">=": compareLevel,
	"in": compareLevel, "not": compareLevel,
	"..": rangeLevel,
	"+":  sumLevel, "-": sumLevel,
	"*": productLevel, "/": productLevel, "mod": productLevel,
	"^": powerLevel,
}

// wholeExpr reads an expression that must use up the tokens.
func (p *parser) wholeExpr() Node {
	p.bracketed = true
	node := p.expr()
	if p.next().kind != endToken {
		panic(p.stray("the end of the expression"))
	}
	return node
}

func (p *parser) expr() Node { return p.binary(givenLevel) }

// infix returns the precedence of the operator that continues the line, or 0.
func (p *parser) infix() precedence {
	t := p.next()
	if !p.continues(t) || t.is("not") && !p.peek(1).is("in") {
		return 0
	}
	return precedences[t.text]
}

// binary reads an expression whose operators bind at least as tightly as loosest.
func (p *parser) binary(loosest precedence) Node {
	defer p.ascend(p.descend())
	firstPart := len(p.parts)
	left := p.operand(loosest)
	p.parts = append(p.parts[:firstPart], left)
	for level := p.infix(); level >= loosest; level = p.infix() {
		p.deepen()
		switch level {
		case compareLevel:
			left = p.comparison(left)
		case rangeLevel:
			left = p.rangeFrom(left)
		default:
			left = p.operation(left, level)
		}
	}
	p.parts = append(p.parts[:firstPart], left)
	return left
}

func (p *parser) operation(left Node, level precedence) Node {
	op := p.take()
	rightLevel := level + 1
	if level == powerLevel {
		rightLevel = signLevel
	}
	isFraction := op.is("/") && p.peek(-2).kind == numberToken && p.next().kind == numberToken
	if op.is("^") || isFraction && !op.spaced && !p.next().spaced {
		op.tightBefore, op.tightAfter = true, true
	}
	right := p.binary(rightLevel)
	return &Binary{Span: p.from(left.Where()), Op: op.text, OpSpan: op.Span, Left: left, Right: right}
}

// comparison reads a chain of comparisons, or one `in` or `not in`.
func (p *parser) comparison(left Node) Node {
	var node Node
	if p.sees("in", "not") {
		node = p.membership(left)
	} else {
		chain := &Comparison{Operands: []Node{left}}
		for p.infix() == compareLevel && !p.sees("in", "not") {
			chain.Ops = append(chain.Ops, p.take().text)
			chain.Operands = append(chain.Operands, p.binary(rangeLevel))
		}
		chain.Span = p.from(left.Where())
		node = chain
	}
	if p.infix() == compareLevel {
		panic(diag.Errorf(p.next().Span, "`in` does not chain with other comparisons").
			WithHint("join the tests with `and`, or put one in brackets"))
	}
	return node
}

func (p *parser) membership(left Node) Node {
	first := p.take()
	node := &Binary{Op: "in", Left: left}
	if first.is("not") {
		node.Op = "not in"
		p.take()
	}
	node.OpSpan = p.from(first.Span)
	node.Right = p.binary(rangeLevel)
	node.Span = p.from(left.Where())
	return node
}

func (p *parser) rangeFrom(from Node) Node {
	p.take()
	node := &Range{From: from, To: p.binary(sumLevel)}
	if p.accept("step") {
		node.Step = p.binary(sumLevel)
	}
	if p.sees("..") {
		panic(diag.Errorf(p.next().Span, "a range has only two ends").WithHint("give a step as in `0..10 step 2`"))
	}
	node.Span = p.from(from.Where())
	return node
}

// operand reads what stands between infix operators.
func (p *parser) operand(loosest precedence) Node {
	t, after := p.next(), p.peek(1)
	switch {
	case t.is("-", "+"):
		// Two signs stay apart, or they would read as `--` or `++`.
		t.tightAfter = !after.is("-", "+")
		return p.unary(signLevel)
	case t.is("not") && after.startsOperand():
		if loosest > notLevel {
			// `a == not b` and `1 + not b` can mean only one thing, if `not` reaches no further.
			return p.unary(loosest)
		}
		return p.unary(notLevel)
	case p.seesIf():
		return p.conditional(p.pos, false)
	case t.isJoiningWord() && !t.is("step", "mod") && p.leads():
		panic(p.missingValue())
	}
	return p.suffixes(p.primary())
}

func (p *parser) unary(level precedence) Node {
	op := p.take()
	operand := p.binary(level)
	return &Unary{Span: p.from(op.Span), Op: op.text, Operand: operand}
}

// suffixes reads calls, indexes and fields. A bracket that starts a line is never a suffix.
func (p *parser) suffixes(node Node) Node {
	for {
		t := p.next()
		if !p.sees(".") && (!t.is("(", "[") || t.startsLine()) {
			return node
		}
		p.deepen()
		refuseSuffix(node, t)
		t.tightBefore = true
		switch t.text {
		case "(":
			node = p.call(node)
		case "[":
			node = p.index(node)
		default:
			node = p.field(node)
		}
	}
}

func (p *parser) call(callee Node) Node {
	node := &Call{Callee: callee}
	p.commaList(func(int) {
		arg := &Arg{Value: p.expr()}
		if p.sees("=") && isPath(arg.Value) {
			p.take()
			arg.Name, arg.Value = arg.Value, p.expr()
		}
		node.Args = append(node.Args, arg)
	})
	node.Span = p.from(callee.Where())
	return node
}

// isPath reports whether node is a name, perhaps with fields.
func isPath(node Node) bool {
	if field, ok := node.(*Field); ok {
		return isPath(field.Of)
	}
	_, ok := node.(*Name)
	return ok
}

func (p *parser) index(of Node) Node {
	opener, outer := p.open()
	index := p.expr()
	if p.sees(",") {
		panic(diag.Errorf(p.next().Span, "an index is one value").
			WithHint("for a list of lists, write `grid[row][column]`; between two lists, add a comma"))
	}
	p.close(opener, outer)
	return &Index{Span: p.from(of.Where()), Of: of, Index: index}
}

func (p *parser) field(of Node) Node {
	p.take()
	name := p.name("the name of a field")
	return &Field{Span: p.from(of.Where()), Of: of, Name: name}
}

func (p *parser) primary() Node {
	switch t := p.next(); {
	case p.seesCase():
		return p.caseArms()
	case t.kind == wordToken:
		return p.name("a name")
	case t.kind == numberToken:
		return p.take().literal
	case t.kind == textToken:
		return p.text()
	case t.is("("):
		return p.paren()
	case t.is("["):
		return p.list()
	case t.is("{") && p.peek(1).isAtom() && p.peek(2).is(":"):
		return p.record()
	case t.is("{"):
		return p.block()
	}
	panic(p.missingValue())
}

// text reads a *Text or a *Template.
func (p *parser) text() Node {
	t := p.take()
	switch {
	case len(t.parts) == 0:
		return &Text{Span: t.Span}
	case len(t.parts) == 1 && t.parts[0].tokens == nil:
		return &Text{Span: t.Span, Value: t.parts[0].value}
	}
	node := &Template{Span: t.Span}
	for _, part := range t.parts {
		if part.tokens == nil {
			node.Parts = append(node.Parts, &Text{Span: part.Span, Value: part.value})
			continue
		}
		inner := &parser{tokens: part.tokens, maxDepth: p.maxDepth, depth: p.depth, deepest: p.deepest}
		node.Parts = append(node.Parts, inner.wholeExpr())
		p.deepest = inner.deepest
	}
	return node
}

func (p *parser) paren() Node {
	start := p.next().Span
	afterIf := p.last().is("if")
	opener, outer := p.open()
	inner := p.expr()
	if p.sees(",") && !p.seesDigitGroup() {
		err := diag.Errorf(p.next().Span, "round brackets hold one value")
		if afterIf {
			panic(err.WithHint(conditionalHint))
		}
		panic(err.WithHint("a list is written in square brackets: `[a, b]`"))
	}
	p.close(opener, outer)
	return &Paren{Span: p.from(start), Inner: inner}
}

// list reads a *List or a *Comprehension.
func (p *parser) list() Node {
	start := p.next().Span
	var items []Node
	var clauses []*Clause
	p.commaList(func(opener int) {
		items = append(items, p.expr())
		for p.sees("for") {
			clauses = append(clauses, p.clause(opener))
		}
		if len(clauses) > 0 && len(items) > 1 {
			panic(diag.Errorf(items[1].Where(), "a list with `for` has one item, which it repeats").
				WithHint("join lists with `+`, or make pairs with `[[a, b] for …]`"))
		}
	})
	if len(clauses) > 0 {
		return &Comprehension{Span: p.from(start), Item: items[0], Clauses: clauses}
	}
	return &List{Span: p.from(start), Items: items}
}

func (p *parser) clause(opener int) *Clause {
	p.deepen()
	p.startItem(opener)
	p.take()
	clause := &Clause{}
	clause.Names, clause.In = p.loopHeader()
	if p.sees("if") {
		p.startItem(opener)
		p.take()
		clause.Condition = p.expr()
	}
	return clause
}

func (p *parser) record() Node {
	opener := p.next()
	node := &Record{}
	p.entries(func() {
		p.refuseLeadingOperator()
		if t := p.next(); t.kind != wordToken && t.isAtom() {
			panic(diag.Errorf(t.Span, "a field is named by a plain word").
				WithHint("write a record as `{hp: 3}`; for alternatives, put `case` or `pick` before the braces"))
		}
		name := p.name("the name of a field")
		if !p.accept(":") {
			panic(p.expected("`:`").WithHint("a field is written `%s: value`", name.Name))
		}
		node.Values = append(node.Values, p.expr())
		node.Names = append(node.Names, name)
	})
	opener.tightAfter, p.last().tightBefore = true, true
	node.Span = p.from(opener.Span)
	return node
}
