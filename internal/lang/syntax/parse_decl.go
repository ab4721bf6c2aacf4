package syntax

import "github.com/savant/savant/internal/base/diag"

func (p *parser) file(source *diag.File) *File {
	file := &File{Source: source}
	first := p.next()
	var isAttached bool
	file.Doc, isAttached = openingDoc(first)
	if isAttached && (p.seesDefinition() || first.is("input", "show", "process")) {
		file.Doc, isAttached = Doc{}, false
	}
	p.lines(margin, func() {
		doc := docAbove(p.next())
		if p.next() == first && isAttached {
			doc = Doc{}
		}
		file.Decls = append(file.Decls, p.declaration(doc))
	}, func(bad *Bad) { file.Decls = append(file.Decls, bad) })
	return file
}

func (p *parser) declaration(doc Doc) Decl {
	if p.seesDefinition() {
		return p.definition(doc)
	}
	switch p.next().text {
	case "use":
		return p.use()
	case "data":
		return p.data(doc)
	case "group":
		return p.group()
	case "input":
		return p.input(doc)
	case "show":
		return p.show(doc)
	case "alias":
		return p.alias()
	case "check":
		return p.check(doc)
	case "process":
		return p.process(doc)
	}
	panic(p.notDeclaration())
}

// seesDefinition reports whether `name =` or `name(…) =` comes next.
func (p *parser) seesDefinition() bool {
	after := p.peek(1)
	if p.next().kind != wordToken || after.startsLine() {
		return false
	}
	if !after.is("(") {
		return after.is("=")
	}
	// `check (a + b) = 3` is a check with a slip in it.
	if p.next().is("check") && after.spaced {
		for _, t := range p.tokens[p.pos+1 : after.closer] {
			if t.kind != wordToken && !t.is("(", ")", ",") {
				return false
			}
		}
	}
	return p.tokens[after.closer+1].is("=")
}

func (p *parser) definition(doc Doc) Decl {
	node := &Definition{Doc: doc, Name: p.name("a name")}
	node.Params, node.IsFunction = p.params()
	p.refuseLeadingOperator()
	p.take()
	node.Body = p.expr()
	node.Span = p.from(node.Name.Span)
	return node
}

// params reads a list of parameters, if one comes next.
func (p *parser) params() (params []*Param, found bool) {
	if !p.sees("(") {
		return nil, false
	}
	p.next().tightBefore = true
	p.commaList(func(int) {
		if p.next().kind != wordToken {
			panic(p.expected("the name of a parameter").WithHint("to treat some values apart, use `if` or `case` in the body"))
		}
		param := &Param{Name: p.name("a name")}
		if p.sees("(") && p.peek(1).is(")") {
			p.next().tightBefore = true
			p.close(p.open())
			param.Repeatable = true
		}
		if p.sees("=", ":") {
			panic(diag.Errorf(p.next().Span, "a parameter has no type or default").
				WithHint("write only its name; a value with a default can be an `input`, which any call may replace"))
		}
		params = append(params, param)
	})
	return params, true
}

// declaredName reads the name after a keyword, on the same line.
func (p *parser) declaredName(example string) *Name {
	if t := p.next(); t.kind != wordToken || t.startsLine() {
		panic(p.expected("a name").WithHint("write `%s`", example))
	}
	return p.name("a name")
}

// plainText reads a text with nothing interpolated.
func (p *parser) plainText(what, example string) *Text {
	if p.next().kind != textToken {
		panic(p.expected(what+" in quotes").WithHint("write `%s`", example))
	}
	node := p.text()
	text, ok := node.(*Text)
	if !ok {
		panic(diag.Errorf(node.Where(), "%s cannot be computed", what).WithHint(plainBraceHint))
	}
	return text
}

func (p *parser) use() Decl {
	const example = `use "rules.savant" as rules`
	start := p.take().Span
	node := &Use{Path: p.plainText("a path", example)}
	if p.accept("as") {
		node.As = p.declaredName(example)
	}
	node.Span = p.from(start)
	return node
}

func (p *parser) data(doc Doc) Decl {
	const example = `data Armour from "armour.csv"`
	start := p.take().Span
	node := &Data{Doc: doc, Name: p.declaredName(example)}
	if !p.accept("from") {
		panic(p.expected("`from`").WithHint("write `%s`", example))
	}
	node.Path = p.plainText("a path", example)
	for {
		switch {
		case node.Key == nil && p.accept("key"):
			node.Key = p.fieldNames()
		case node.Label == nil && p.accept("label"):
			node.Label = p.fieldNames()
		default:
			node.Span = p.from(start)
			return node
		}
	}
}

// fieldNames reads the names after `key` or `label`.
func (p *parser) fieldNames() (names []*Name) {
	for more := true; more; more = p.accept(",") {
		names = append(names, p.declaredName(`data Items from "items.json" key id label name, version`))
	}
	return names
}

func (p *parser) group() Decl {
	start := p.take().Span
	node := &Group{Title: p.plainText("a title", `group "Armour"`)}
	node.Folded = p.accept("folded")
	if p.sees("{", ":") {
		panic(p.expected("the end of the line").WithHint("a group needs no brackets: it heads the inputs below it"))
	}
	node.Span = p.from(start)
	return node
}

func (p *parser) input(doc Doc) Decl {
	start := p.take().Span
	node := &Input{Doc: doc, Name: p.declaredName("input level: 1..20 = 1")}
	if !p.accept(":") {
		panic(p.missingDomain(node.Name))
	}
	node.Domain = p.expr()
	if p.accept("=") {
		node.Default = p.expr()
	}
	node.Span = p.from(start)
	return node
}

func (p *parser) show(doc Doc) Decl {
	const example = "show win as percent(1) = …"
	start := p.take().Span
	node := &Definition{Doc: doc, Show: true, Name: p.declaredName(example)}
	if p.seesShownExpression() {
		panic(diag.Errorf(node.Name.Span, "a result needs a name of its own").WithHint("write `show name = expression`"))
	}
	node.Params, node.IsFunction = p.params()
	if p.accept("as") {
		node.Format = p.suffixes(p.declaredName(example))
	}
	if p.accept("=") {
		node.Body = p.expr()
		if p.sees("as") {
			panic(p.lateFormat(node).WithHint("write `%s`", example))
		}
	}
	node.Span = p.from(start)
	return node
}

// seesShownExpression reports whether the word after `show` only starts an expression.
func (p *parser) seesShownExpression() bool {
	if p.sees("(") {
		return !p.lineHas("=")
	}
	return p.sees(".", "[") || p.infix() != 0
}

func (p *parser) alias() Decl {
	const example = `alias xl: "Level", "Experience level"`
	start := p.take().Span
	node := &Alias{Name: p.declaredName(example)}
	if !p.accept(":") {
		panic(p.expected("`:`").WithHint("write `%s`", example))
	}
	for more := true; more; more = p.accept(",") && p.next().kind == textToken {
		node.Spellings = append(node.Spellings, p.plainText("a spelling", example))
	}
	node.Span = p.from(start)
	return node
}

func (p *parser) check(doc Doc) Decl {
	start := p.take().Span
	if !p.continues(p.next()) {
		panic(p.expected("a condition").WithHint("write `check mean(2d6) == 7`"))
	}
	condition := p.condition()
	return &Check{Span: p.from(start), Doc: doc, Condition: condition}
}
