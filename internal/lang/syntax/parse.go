package syntax

// The parser descends recursively, and climbs precedences for operators. A
// mistake unwinds by panic, to the line that it is in (recover.go) or to the entry point.
//
// No word is reserved. A word is a keyword only where it could not be a name,
// which a token or two of lookahead decides, or a look past a pair of brackets.
//
// Line breaks are not tokens. Where the grammar needs more, as after an
// operator, the parser reads on. Where a construct may end, it asks whether
// the next token is on the same line, or else inside round or square brackets.

import (
	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
)

// Reader reads within limits. The one on nesting caps the height of a tree, so that later passes may recurse freely.
type Reader struct{ Limits budget.FileLimits }

// Parse reads a model. Its error is a diag.List of all the mistakes.
func (r Reader) Parse(source *diag.File) (*File, error) {
	recovered := r.Recover(source)
	if len(recovered.Mistakes) > 0 {
		return nil, recovered.Mistakes
	}
	return recovered.File, nil
}

// ParseExpr reads one expression, as typed on a command line. Its error is a *diag.Error for the first mistake.
func (r Reader) ParseExpr(source *diag.File) (_ Node, err error) {
	defer catch(&err)
	return r.newParser(source, nil).wholeExpr(), nil
}

func catch(err *error) {
	switch thrown := recover().(type) {
	case nil:
	case *diag.Error:
		*err = thrown
	default:
		panic(thrown)
	}
}

type parser struct {
	tokens []token
	pos    int
	setting
	maxDepth int
	depth    int // of the node being read
	deepest  int // of any node within it so far

	recovered *Recovered // takes the mistakes, or is nil if the first ends the reading
	parts     []Node     // the whole expressions in the line being read, but for those inside others
}

// setting is the part of the parser's state that brackets save and restore.
type setting struct {
	bracketed bool // line breaks do not count
	inHeader  bool // between `for` and its body
	anchor    int  // the token that continuation lines are indented from
}

func (r Reader) newParser(source *diag.File, recovered *Recovered) *parser {
	limits := r.Limits.OrDefault()
	if int64(len(source.Text)) > limits.Source {
		panic(diag.Errorf(diag.Span{File: source}, "this model is larger than %s", budget.Size(limits.Source)).
			WithHint("move long tables into `data` files").WithRemedy(diag.Raise(budget.Source)))
	}
	return &parser{tokens: scan(source, limits.Nesting, recovered), maxDepth: limits.Nesting, recovered: recovered}
}

// peek returns the token at an offset from the next one, or the nearest that there is.
func (p *parser) peek(offset int) *token {
	return &p.tokens[max(0, min(p.pos+offset, len(p.tokens)-1))]
}

func (p *parser) next() *token { return p.peek(0) }
func (p *parser) last() *token { return p.peek(-1) }

func (p *parser) take() *token {
	t := p.next()
	if !t.placed {
		t.place(p.anchor, false)
	}
	p.pos++
	return t
}

// continues reports whether t belongs to the same line as the token before it.
func (p *parser) continues(t *token) bool {
	return t.kind != endToken && (p.bracketed || !t.startsLine())
}

// sees reports whether the line continues with one of the given words or symbols.
func (p *parser) sees(texts ...string) bool { return p.next().is(texts...) && p.continues(p.next()) }

func (p *parser) accept(text string) bool {
	if !p.sees(text) {
		return false
	}
	p.take()
	return true
}

// leads reports whether the next word must be a keyword, because what follows
// it on its line could not follow a name.
func (p *parser) leads() bool {
	after := p.peek(1)
	if after.startsLine() || after.isJoiningWord() || after.is("for", "if") {
		return false
	}
	if after.is("not") {
		return !p.peek(2).is("in")
	}
	return after.isAtom() || after.spaced && after.is("(", "[")
}

// from returns the span from start to the last token taken.
func (p *parser) from(start diag.Span) diag.Span { return start.To(p.last().Span) }

// name reads a name; what describes it for the error.
func (p *parser) name(what string) *Name {
	if p.next().kind != wordToken {
		panic(p.expected(what))
	}
	t := p.take()
	return &Name{Span: t.Span, Name: t.text}
}

// open takes an opening bracket, and returns what close needs.
func (p *parser) open() (opener int, outer setting) {
	opener, outer = p.pos, p.setting
	p.setting = setting{bracketed: !p.take().is("{"), anchor: opener}
	return opener, outer
}

// close takes the partner of an opening bracket, to be indented like the line of anchor.
func (p *parser) close(anchor int, outer setting) {
	if !p.next().isCloser() {
		panic(p.stray("the closing bracket"))
	}
	p.take().place(anchor, true)
	p.setting = outer
}

// startItem notes that the next token begins an item of a sequence that hangs from anchor.
func (p *parser) startItem(anchor int) {
	p.next().place(anchor, false)
	p.anchor = p.pos
}

// commaList reads round or square brackets that hold items between commas.
// Each call of item is told the index of the opening bracket.
func (p *parser) commaList(item func(opener int)) {
	opener, outer := p.open()
	for !p.next().isCloser() {
		p.startItem(opener)
		item(opener)
		if !p.next().isCloser() {
			p.comma("`,` or `" + closers[p.tokens[opener].text] + "`")
		}
	}
	p.close(opener, outer)
}

// entries reads braces that hold items between commas or line breaks.
func (p *parser) entries(entry func()) {
	opener, outer := p.open()
	for !p.next().isCloser() {
		p.attempt(func() {
			p.startItem(opener)
			entry()
			if t := p.next(); t.is(",") || !t.is(";") && !t.isCloser() && !t.startsLine() {
				p.comma("`,`, a new line or `}`")
			}
		})
		if p.next().is(";") && !p.last().is(",") {
			p.take()
		}
	}
	p.close(opener, outer)
}

// comma takes the comma between two items; wanted is what else could have come.
func (p *parser) comma(wanted string) {
	// `[1,000]` would quietly be two numbers.
	if !p.next().is(",") || p.seesDigitGroup() && p.peek(1).text[0] == '0' {
		panic(p.stray(wanted))
	}
	p.take()
}

// lines reads items between semicolons or line breaks, up to a closer or the end. It passes those that it has to skip to keep.
func (p *parser) lines(anchor int, line func(), keep func(*Bad)) {
	for first := true; ; first = false {
		for p.next().is(";") {
			p.take().place(anchor, false)
		}
		if p.next().kind == endToken || p.next().isCloser() {
			return
		}
		bad := p.attempt(func() {
			if !first {
				p.refuseLeadingOperator()
			}
			p.startItem(anchor)
			line()
			if t := p.next(); p.continues(t) && !t.is(";", "}") {
				panic(p.stray("the end of the line"))
			}
		})
		if bad != nil {
			keep(bad)
		}
	}
}

// bracedLines reads lines in braces. They are indented from the statement that
// the braces belong to, even if that has run on to another line.
func (p *parser) bracedLines(line func(), keep func(*Bad)) {
	anchor := p.anchor
	if p.next().startsLine() {
		anchor = p.pos
	}
	_, outer := p.open()
	p.lines(anchor, line, keep)
	p.close(anchor, outer)
}

// descend starts a node below the current one, and returns what ascend needs.
func (p *parser) descend() (deepest int) {
	deepest, p.deepest = p.deepest, p.depth
	p.depth++
	p.deepen()
	return deepest
}

func (p *parser) ascend(deepest int) {
	p.depth--
	p.deepest = max(p.deepest, deepest)
}

// deepen accounts for a new parent above all that was read since descend, as in `a + b + c`.
func (p *parser) deepen() {
	p.deepest++
	if p.deepest > p.maxDepth {
		panic(tooDeep(p.next().Span, p.maxDepth))
	}
}

func tooDeep(at diag.Span, maxDepth int) *diag.Error {
	return diag.Errorf(at, "this is nested or chained more than %d levels deep", maxDepth).
		WithHint("split it into several definitions, use a list, `sum` or `case`").WithRemedy(diag.Raise(budget.Nesting))
}
