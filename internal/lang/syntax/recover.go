package syntax

// A model is read to its end, whatever its mistakes. After one, the parser skips to the next
// line that starts afresh: a declaration, a statement, a part of a process, an arm or a field.
// The scanner likewise skips what it cannot read, and supplies missing brackets (scan_recover.go).
//
// What was skipped or patched up is recorded as damage. A later mistake that touches damage
// is probably its consequence, so it is not reported, either here or by the resolver.

import (
	"errors"
	"slices"

	"github.com/savant/savant/internal/base/diag"
)

// MostMistakes is where reading gives up.
const MostMistakes = 200

var errTooMany = diag.Unplaced("there are too many mistakes to read on")

// Recovered is as much of a model as could be read.
type Recovered struct {
	*File
	Mistakes diag.List // in the order of the text
	Damage   []*Bad
	// IsPartial means that it may define any other name too: a `use` could not be read, or reading gave up.
	IsPartial bool
}

// Bad is text that could not be read as it stands. It takes the place of a declaration or a statement.
type Bad struct {
	diag.Span
	Doc    Doc
	Names  []*Name // those that it may have been meant to define
	Params []*Name // those in round brackets after the first name
	Parts  []Node  // the whole expressions in it, before the mistake
}

func (*Bad) decl() {}
func (*Bad) node() {}

// Recover reads a model that may have mistakes.
func (r Reader) Recover(source *diag.File) *Recovered {
	recovered, _ := r.read(source)
	return recovered
}

// read also returns the tokens, in which the parser has noted their layout.
func (r Reader) read(source *diag.File) (recovered *Recovered, tokens []token) {
	recovered = &Recovered{}
	var fatal error
	func() {
		defer catch(&fatal)
		p := r.newParser(source, recovered)
		recovered.File, tokens = p.file(source), p.tokens
	}()
	if fatal != nil {
		recovered.File, recovered.IsPartial = &File{Source: source}, true
	}
	if !errors.Is(fatal, errTooMany) {
		recovered.Mistakes.Add(fatal)
	}
	slices.SortStableFunc(recovered.Mistakes, func(a, b *diag.Error) int { return a.Span.Start - b.Span.Start })
	return recovered, tokens
}

// IsDamaged reports whether a span touches text that could not be read.
func (r *Recovered) IsDamaged(at diag.Span) bool {
	return slices.ContainsFunc(r.Damage, func(bad *Bad) bool { return bad.Touches(at) })
}

func (r *Recovered) report(err *diag.Error) {
	if !r.IsDamaged(err.Span) {
		r.Mistakes = append(r.Mistakes, err)
	}
}

// damage records some, and gives up if there is too much. A mistake may do damage in both the scanner and the parser.
func (r *Recovered) damage(bad *Bad) {
	r.Damage = append(r.Damage, bad)
	if len(r.Damage) > 2*MostMistakes {
		panic(errTooMany)
	}
}

// attempt reads one item of a sequence. If that fails, it skips the item, and returns what stands for it.
func (p *parser) attempt(item func()) *Bad {
	if p.recovered == nil {
		item()
		return nil
	}
	start, outer, depth, firstPart := p.pos, p.setting, p.depth, len(p.parts)
	var err error
	func() {
		defer catch(&err)
		item()
	}()
	parts := p.parts[firstPart:]
	p.parts = p.parts[:firstPart]
	if err == nil {
		return nil
	}
	if errors.Is(err, errTooMany) {
		panic(errTooMany)
	}
	if !p.next().is(unreadable) {
		p.recovered.report(diag.All(err)[0])
	}
	p.setting, p.depth, p.deepest = outer, depth, depth
	reached := p.last().Span
	p.pos = p.nextItem(start)
	if p.next().Start < reached.End { // it ran on, and what it took of the next line may be in the tree
		p.recovered.damage(&Bad{Span: p.next().To(reached)})
	}
	bad := p.skipped(start)
	bad.Parts = slices.Clone(parts)
	p.recovered.damage(bad)
	return bad
}

// nextItem returns the index at which to read on, after a mistake at the next token in the item that began at start.
// That may be the start of the mistake's own line, if the item ran on into it.
func (p *parser) nextItem(start int) int {
	failedLine := min(p.pos, len(p.tokens)-1)
	for failedLine > start && !p.tokens[failedLine].startsLine() {
		failedLine--
	}
	indent := indentation(p.tokens[start].Span)
	for i := start; ; {
		i = max(i, p.tokens[i].closer) + 1
		switch t := &p.tokens[i]; {
		case t.kind == endToken || t.isCloser() || t.is(";") && i >= p.pos:
			return i
		case t.startsLine() && i >= failedLine && indentation(t.Span) <= indent && p.startsAfresh(i):
			return i
		}
	}
}

// startsAfresh reports whether the line that starts at index i seems to continue nothing.
func (p *parser) startsAfresh(i int) bool {
	t, before := &p.tokens[i], &p.tokens[i-1]
	ahead := &parser{tokens: p.tokens, pos: i}
	switch {
	case ahead.seesDefinition() || t.is(declarationWords...) || t.is(processParts...) || t.kind == wordToken && ahead.peek(1).isAssignment():
		return true
	case t.isJoiningWord():
		return ahead.peek(1).is(":")
	}
	return (t.isAtom() || t.is("(", "[")) && !before.isOperator() && !before.isJoiningWord() && !before.isAssignment()
}

// skipped describes the tokens from index start up to the next.
func (p *parser) skipped(start int) *Bad {
	tokens, first := p.tokens[start:p.pos], &p.tokens[start]
	bad := &Bad{Span: p.from(first.Span), Doc: docAbove(first)}
	if start > 0 && (first.kind == symbolToken && !first.isOpener() || first.isJoiningWord()) {
		bad.Start = p.tokens[start-1].Start // it was meant to continue the line above
	}
	if first.is("use", "import", "include", "require") {
		p.recovered.IsPartial = true
	}
	heading := 0 // the words that open it
	for heading < len(tokens) && tokens[heading].kind == wordToken && !tokens[heading].is("check", "alias", "if", "until", "as", "from") {
		heading++
	}
	for i := range tokens {
		t := &tokens[i]
		isAssigned := p.tokens[start+i+1].is("=", "in", "as") || first.is("input") && p.tokens[start+i+1].is(":")
		if t.kind == wordToken && (isAssigned || i < heading && !t.is(declarationWords...)) {
			bad.Names = append(bad.Names, t.asName())
		}
	}
	if heading > 1 && !tokens[heading-2].is(declarationWords...) { // as in `max hp = 3`
		a, b := &tokens[heading-2], &tokens[heading-1]
		bad.Names = append(bad.Names, &Name{Span: a.To(b.Span), Name: a.text + "_" + b.text})
	}
	if heading < len(tokens) && tokens[heading].is("(") {
		for _, t := range p.tokens[start+heading : tokens[heading].closer] {
			if t.kind == wordToken {
				bad.Params = append(bad.Params, t.asName())
			}
		}
	}
	return bad
}

func (t *token) asName() *Name { return &Name{Span: t.Span, Name: t.text} }
