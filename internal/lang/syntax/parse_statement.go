package syntax

import "github.com/savant/savant/internal/base/diag"

// statement reads a statement, or an expression with no operator looser than loosest.
func (p *parser) statement(loosest precedence) Node {
	switch {
	case p.seesBinder("for"):
		return p.loop()
	case p.seesBinder("choose"):
		return p.choose(nil)
	case p.seesAtOnce():
		return p.atOnce()
	case p.next().is("chooses") && p.leads() && p.peek(1).kind == wordToken && p.peek(2).is("in"):
		panic(diag.Errorf(p.next().Span, "`chooses` needs a player before it").
			WithHint("write `\"me\" chooses …`, or `choose …` in a process with no `players`"))
	}
	target := p.binary(loosest)
	if p.sees("chooses") {
		return p.choose(target)
	}
	if !p.next().isAssignment() || !p.continues(p.next()) {
		return target
	}
	if !isTarget(target) {
		panic(p.badTarget(target))
	}
	defer p.ascend(p.descend())
	op := p.take()
	value := p.binary(loosest)
	return &Assign{Span: p.from(target.Where()), Op: op.text, Target: target, Value: value}
}

func isTarget(node Node) bool {
	switch node := node.(type) {
	case *Index:
		return isTarget(node.Of)
	case *Field:
		return isTarget(node.Of)
	case *Name:
		return true
	}
	return false
}

// seesBinder reports whether the next token is `for` or `choose` as a keyword.
func (p *parser) seesBinder(keyword string) bool {
	if !p.next().is(keyword) {
		return false
	}
	name := p.peek(1)
	return p.leads() || name.kind == wordToken && !name.startsLine() && p.peek(2).is("in", ",")
}

func (p *parser) block() *Block {
	start := p.next().Span
	node := &Block{}
	p.bracedLines(func() { node.Lines = append(node.Lines, p.statement(givenLevel)) }, func(bad *Bad) { node.Lines = append(node.Lines, bad) })
	node.Span = p.from(start)
	return node
}

// expectBody checks that braces come next, on this line or the one below.
func (p *parser) expectBody(example string) {
	if !p.next().is("{") {
		panic(p.expected("`{`").WithHint("write `%s`", example))
	}
	p.next().place(p.anchor, true)
}

func (p *parser) loop() Node {
	defer p.ascend(p.descend())
	start, outer := p.next().Span, p.setting
	node := &For{}
	p.take()
	p.anchor, p.inHeader = p.pos-1, true
	node.Names, node.In = p.loopHeader()
	if t := p.next(); p.continues(t) && !t.is("{", ":", "do", "if") && p.guessStray(&diag.Error{}) != nil {
		panic(p.stray("`{`"))
	}
	p.expectBody("for x in items { … }")
	node.Body = p.block()
	node.Span = p.from(start)
	p.setting = outer
	return node
}

// loopHeader reads `a, b in items`, after `for`.
func (p *parser) loopHeader() (names []*Name, in Node) {
	const hint = "write `for i in 1..n`, or `for a, b in pairs`"
	for more := true; more; more = p.accept(",") {
		if p.next().kind != wordToken {
			panic(p.expected("a name").WithHint(hint))
		}
		names = append(names, p.name("a name"))
	}
	if !p.accept("in") {
		panic(p.expected("`in`").WithHint(hint))
	}
	return names, p.binary(orLevel)
}

// choose reads a choice from its keyword on. The player is nil for a plain `choose`.
func (p *parser) choose(player Node) Node {
	defer p.ascend(p.descend())
	keyword := p.take()
	start := keyword.Span
	if player != nil {
		start = player.Where()
	}
	if p.next().kind != wordToken || !p.peek(1).is("in") {
		panic(diag.Errorf(keyword.Span, "`%s` needs one name and its options", keyword.text).
			WithHint("write `%s move in [\"swing\", \"cast\"]`", OneLine(p.from(start).Source())))
	}
	node := &Choose{Keyword: keyword.Span, Player: player, Name: p.name("a name")}
	p.take()
	node.In = p.binary(orLevel)
	if p.accept("if") {
		node.Condition = p.condition()
	}
	node.Span = p.from(start)
	return node
}

func (p *parser) seesAtOnce() bool {
	return p.next().is("at") && p.peek(1).is("once") && !p.peek(1).startsLine()
}

func (p *parser) atOnce() Node {
	defer p.ascend(p.descend())
	outer := p.anchor
	start := p.take().Span
	p.anchor = p.pos - 1
	p.take()
	p.expectBody(`at once { "me" chooses a in …; "rival" chooses b in … }`)
	node := &AtOnce{Body: p.block()}
	node.Span = p.from(start)
	p.anchor = outer
	return node
}

// condition reads an expression after which `=` can only be a mistake for `==`.
func (p *parser) condition() Node {
	node := p.expr()
	if p.sees("=") {
		panic(p.assignmentForComparison())
	}
	return node
}

func (p *parser) seesIf() bool {
	return p.next().is("if") && p.peek(1).startsOperand() && p.continues(p.peek(1))
}

// seesBranch reports whether `then` or `else` comes next, even on a new line.
// `else:` is an arm of a case, and `else = 1` a definition.
func (p *parser) seesBranch(keyword string) bool {
	after := p.peek(1)
	return p.next().is(keyword) && !after.is(":") && !after.isAssignment()
}

// conditional reads an `if`. Each `else` of a chain lines up with the line of
// the first `if`, at index head, or hangs below it.
func (p *parser) conditional(head int, hanging bool) Node {
	outer, at := p.setting, p.pos
	keyword := p.take()
	p.anchor = at
	node := &If{Condition: p.condition()}
	if !p.seesBranch("then") {
		panic(p.missingThen())
	}
	if at == head {
		body := p.peek(1)
		ownLines := body.startsLine() || body.is("{") && p.peek(2).startsLine()
		hanging = !keyword.startsLine() && (p.next().startsLine() || !ownLines)
	}
	p.takeBranch(at)
	node.Then = p.statement(orLevel)
	if p.seesBranch("else") {
		p.next().place(head, !hanging)
		p.takeBranch(at)
		node.Else = p.otherwise(head, hanging)
	}
	node.Span = p.from(keyword.Span)
	p.setting = outer
	return node
}

// takeBranch takes `then` or `else`. The branch is indented from that word if
// it starts a line, and otherwise from its `if`, at the given index.
func (p *parser) takeBranch(ifIndex int) {
	p.anchor = ifIndex
	if p.take().startsLine() {
		p.anchor = p.pos - 1
	}
}

func (p *parser) otherwise(head int, hanging bool) Node {
	if !p.seesIf() || p.next().startsLine() {
		return p.statement(orLevel)
	}
	defer p.ascend(p.descend())
	return p.conditional(head, hanging)
}

// seesCase reports whether `case {` or `pick {` comes next. In `for x in pick { … }`
// the braces are the loop's body, unless they hold arms.
func (p *parser) seesCase() bool {
	brace := p.peek(1)
	if !p.next().is("case", "pick") || !brace.is("{") || !p.continues(brace) {
		return false
	}
	return !p.inHeader || p.findOutsideBrackets(p.pos+2, brace.closer, ":")
}

// findOutsideBrackets reports whether symbol is among the tokens from index
// start up to end, apart from those in brackets.
func (p *parser) findOutsideBrackets(start, end int, symbol string) bool {
	for i := start; i < end; i++ {
		if p.tokens[i].is(symbol) {
			return true
		}
		i = max(i, p.tokens[i].closer)
	}
	return false
}

func (p *parser) caseArms() Node {
	keyword := p.take()
	node := &Case{Pick: keyword.is("pick")}
	example := "case { x > 9: a, else: b }"
	if node.Pick {
		example = "pick { 70%: a, else: b }"
	}
	p.entries(func() {
		if node.Else != nil {
			p.refuseLeadingOperator()
			panic(diag.Errorf(p.next().Span, "this arm comes after `else`, so it is never reached").
				WithHint("put `else` last"))
		}
		if p.next().is("else") && p.peek(1).is(":") {
			p.take()
			p.take()
			node.Else = p.statement(orLevel)
			return
		}
		node.Arms = append(node.Arms, p.arm(example))
	})
	node.Span = p.from(keyword.Span)
	if len(node.Arms) == 0 && node.Else == nil {
		panic(diag.Errorf(node.Span, "this `%s` has no arms", keyword.text).WithHint("write `%s`", example))
	}
	return node
}

func (p *parser) arm(example string) *Arm {
	before, first := p.last(), p.next()
	if first.is("else") {
		p.take()
		panic(p.expected("`:`").WithHint("write `%s`", example))
	}
	// An arm may start with a sign: its colon shows that it continues nothing.
	if !first.is("-", "+") {
		p.refuseLeadingOperator()
	}
	when := p.condition()
	if !p.accept(":") {
		if first.startsLine() && first.is("-", "+") {
			panic(leadingOperator(before, first))
		}
		panic(p.strayOr("`:`", "write `"+example+"`"))
	}
	return &Arm{When: when, Then: p.statement(orLevel)}
}
