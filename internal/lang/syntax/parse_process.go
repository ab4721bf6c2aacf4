package syntax

import "github.com/savant/savant/internal/base/diag"

var processParts = []string{"players", "state", "until", "turn", "maximize", "minimize"}

func (p *parser) process(doc Doc) Decl {
	const example = "process fight { … }"
	start := p.take().Span
	node := &Process{Doc: doc, Name: p.declaredName(example)}
	node.Params, node.IsFunction = p.params()
	p.expectBody(example)
	var skipped []Node
	p.bracedLines(func() { p.processPart(node) }, func(bad *Bad) { skipped = append(skipped, bad) })
	node.Span = p.from(start)
	node.Docs = p.docsWithin(node.Span)
	if node.Until == nil || node.Turn == nil || skipped != nil {
		p.completeProcess(node, skipped)
	}
	return node
}

// completeProcess gives a process the parts that it lacks, so that the others can still be checked.
// The parts that were skipped go to the start of its turn.
func (p *parser) completeProcess(node *Process, skipped []Node) {
	name := node.Name
	var lacking diag.List
	if node.Until == nil {
		lacking.Add(diag.Errorf(name.Span, "process `%s` has no `until`", name.Name).WithHint("say when it ends, as in `until hp <= 0`"))
		node.Until = &Bad{Span: name.Span}
	}
	if node.Turn == nil {
		lacking.Add(diag.Errorf(name.Span, "process `%s` has no `turn`", name.Name).WithHint("say what happens each turn, as in `turn { hp -= d6 }`"))
		node.Turn = &Block{Span: name.Span}
	}
	if !p.recovered.IsDamaged(node.Span) {
		p.recovered.Mistakes = append(p.recovered.Mistakes, lacking...)
	}
	p.recovered.damage(&Bad{Span: name.Span})
	node.Turn.Lines = append(skipped, node.Turn.Lines...)
}

func (p *parser) processPart(node *Process) {
	switch t := p.next(); t.text {
	case "players":
		if p.peek(1).isAssignment() {
			panic(p.notProcessPart())
		}
		if node.Players != nil {
			panic(repeatedPart(t, node.Players.Names[0]).WithHint("name both in one line, as in `%s`", playersExample))
		}
		node.Players = p.players()
	case "state":
		node.States = append(node.States, p.state())
	case "until":
		if node.Until != nil {
			panic(repeatedPart(t, node.Until).WithHint("join the conditions with `or`"))
		}
		p.take()
		node.Until = p.condition()
	case "turn":
		if node.Turn != nil {
			panic(repeatedPart(t, node.Turn).WithHint("put all the statements in one"))
		}
		p.take()
		p.expectBody("turn { … }")
		node.Turn = p.block()
	case "maximize", "minimize":
		p.take()
		node.Objectives = append(node.Objectives, p.objective(t, docAbove(t)))
		for p.accept(",") && !p.seesEndOfPart() {
			node.Objectives = append(node.Objectives, p.objective(t, docAbove(p.next())))
		}
	default:
		panic(p.notProcessPart())
	}
}

const playersExample = `players "me", "rival"`

func (p *parser) players() *Players {
	start := p.take().Span
	if !p.continues(p.next()) || !p.next().startsOperand() || p.next().is("{") {
		panic(p.expected("the two players").WithHint("write `%s`", playersExample))
	}
	node := &Players{Names: []Node{p.expr()}}
	for p.accept(",") && !p.seesEndOfPart() {
		node.Names = append(node.Names, p.expr())
	}
	node.Span = p.from(start)
	return node
}

func (p *parser) objective(keyword *token, doc Doc) *Objective {
	start := p.next().Span
	node := &Objective{Doc: doc, Keyword: keyword.Span, Minimize: keyword.is("minimize"), Value: p.condition()}
	if p.accept("as") {
		node.Format = p.suffixes(p.name("a format"))
	}
	node.Span = p.from(start)
	return node
}

// seesEndOfPart reports whether the comma just taken was a trailing one.
func (p *parser) seesEndOfPart() bool {
	t := p.next()
	if t.is("players") {
		return t.startsLine() && p.leads() && p.peek(1).isAtom()
	}
	return t.is("}", ";") || t.startsLine() && t.is(processParts...) && (p.leads() || p.peek(1).is("{"))
}

func (p *parser) state() *State {
	keyword := p.take()
	node := &State{Doc: docAbove(keyword), Name: p.declaredName("state hp = 40")}
	if p.accept("as") {
		node.Format = p.suffixes(p.name("a format"))
	}
	if !p.accept("=") {
		panic(p.expected("`=`").WithHint("give its starting value, as in `state %s = 0`", node.Name.Name))
	}
	node.Start = p.expr()
	if p.sees("as") {
		panic(diag.Errorf(p.next().Span, "the format goes before the `=`").WithHint("write `state %s as grouped = 0`", node.Name.Name))
	}
	node.Span = p.from(keyword.Span)
	return node
}

func repeatedPart(keyword *token, first Node) *diag.Error {
	return diag.Errorf(keyword.Span, "a process has only one `%s`", keyword.text).WithNote(first.Where(), "the first is here")
}

func (p *parser) notProcessPart() *diag.Error {
	t := p.next()
	err := diag.Errorf(t.Span, "expected `players`, `state`, `until`, `turn`, `maximize` or `minimize`, found %s", t.describe())
	switch {
	case p.peek(1).is("="):
		return err.WithHint("write `state %s = …`, or move the line into `turn { … }` or out of the process", t.text).
			WithFix("Write `state`", t.Prepend("state "))
	case p.peek(1).is("maximize", "minimize", "maximizes", "minimizes"):
		return err.WithHint("write one `maximize` or `minimize` line, with no player: the first of the `players` aims at it, and the second against it")
	case t.is("while"):
		return err.WithHint("say when the process ends, with `until`")
	case t.is("if", "for", "choose") || p.peek(1).isAssignment() || p.peek(1).is("chooses") || p.seesAtOnce():
		return err.WithHint("statements go inside `turn { … }`")
	}
	return err.Suggest(t.text, processParts)
}
