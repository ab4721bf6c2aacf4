package syntax

import (
	"strings"

	"github.com/savant/savant/internal/base/diag"
)

func (p *parser) missingDomain(name *Name) *diag.Error {
	if t := p.next(); t.kind == wordToken && p.peek(1).is(":") && p.continues(t) {
		return spacedName(name.Span, t)
	}
	return diag.Errorf(name.Span, "input `%s` needs a domain: the values that it can take", name.Name).
		WithHint("write `input %s: 0..10 = 3`; a domain is a range, a list, `bool`, `integer`, `number` or `text`", name.Name)
}

func spacedName(first diag.Span, second *token) *diag.Error {
	return diag.Errorf(first.To(second.Span), "a name is one word").WithReplacement(first.To(second.Span), first.Source()+"_"+second.text)
}

// notDeclaration explains a top-level line that declares nothing.
func (p *parser) notDeclaration() *diag.Error {
	t, after := p.next(), p.peek(1)
	if after.startsLine() {
		if after.is("=") {
			return leadingOperator(t, after)
		}
		after = &token{}
	}
	if err := foreignWordError(t, after); err != nil && after.startsOperand() {
		return err
	}
	if t.is("else", "then") {
		return diag.Errorf(t.Span, "this `%s` has no `if`", t.text).WithHint(conditionalHint)
	}
	if t.is(processParts...) && after.startsOperand() || t.is("choose") {
		return diag.Errorf(t.Span, "`%s` belongs inside a process", t.text).WithHint("write `process name { … }` around it")
	}
	if t.is("if", "for") || t.kind == wordToken && (after.isAssignment() || after.is("[", ".") && p.lineHas("=")) {
		return diag.Errorf(t.Span, "a statement cannot stand at the top level, where each name is defined once").
			WithHint("write `name = if … then … else …`, or put the steps in a block: `name = { … }`")
	}
	err := diag.Errorf(t.Span, "expected a definition, found %s", t.describe())
	if t.kind == wordToken {
		if guess := p.misspeltDeclaration(err, after); guess != nil {
			return guess
		}
	}
	if !t.startsOperand() {
		return err
	}
	return diag.Errorf(t.Span, "an expression cannot stand alone in a model").
		WithHint("name it with `name = …`, present it with `show name = …`, or test it with `check …`")
}

// misspeltDeclaration guesses at a top-level line that starts with a word, or returns nil.
func (p *parser) misspeltDeclaration(err *diag.Error, after *token) *diag.Error {
	t := p.next()
	keyword := diag.Nearest(strings.ToLower(t.text), declarationWords)
	switch {
	case keyword != "" && after.isAtom() && !after.isOperator():
		return err.WithHint("did you mean `%s`?", keyword).WithReplacement(t.Span, keyword)
	case after.kind == wordToken && p.peek(2).is("="):
		return spacedName(t.Span, after)
	case after.is("-") && p.peek(2).kind == wordToken && p.peek(3).is("="):
		return spacedName(t.Span, p.peek(2))
	case after.is(":"):
		return err.WithHint("define it with `%s = …`, or declare an input with `input %[1]s: …`", t.text)
	case after.is(",") && p.lineHas("="):
		return err.WithHint("define one name on each line")
	case after.is("=="):
		return err.WithHint("define it with a single `=`, or test it with `check %s == …`", t.text).
			WithReplacement(after.Span, "=").WithFix("Write `check`", t.Prepend("check "))
	case after.is("(") && p.tokens[after.closer+1].is("{", ":"):
		return err.WithHint("a function is written `%s(…) = value`", t.text).
			WithReplacement(p.tokens[after.closer+1].Span, " = "+strings.TrimPrefix(p.tokens[after.closer+1].text, ":"))
	}
	return nil
}

// lineHas reports whether symbol stands in the rest of the line, outside brackets.
func (p *parser) lineHas(symbol string) bool {
	end := max(p.pos, p.next().closer) + 1
	for p.continues(&p.tokens[end]) {
		end = max(end, p.tokens[end].closer) + 1
	}
	return p.findOutsideBrackets(p.pos, end, symbol)
}

// lateFormat reports the `as` that comes next, after a result's value.
func (p *parser) lateFormat(result *Definition) *diag.Error {
	value := p.last()
	as := p.take()
	err := diag.Errorf(as.Span, "the format goes before the `=`")
	if result.Format != nil || p.next().kind != wordToken || p.next().startsLine() {
		return err
	}
	format := p.suffixes(p.name("a format")).Where()
	return err.WithFix("Move the format", result.Name.Append(" as "+format.Source()), value.Between(format).To(format).Replace(""))
}
