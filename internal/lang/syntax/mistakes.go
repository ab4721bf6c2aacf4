package syntax

// This file words the parser's errors. Guesses about what the author meant are
// made only once parsing has failed, so they never take a name away from a model.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
)

var declarationWords = []string{"use", "data", "group", "input", "show", "alias", "check", "process"}

// foreignWord is a keyword of other languages. ours is what takes its place: "" if it just goes, and noWord if more has to change.
type foreignWord struct{ spellings, ours, hint string }

const noWord = "?"

var foreignWords = []foreignWord{
	{"let var const local set int float double", "", "a name needs no keyword: write `name = value`"},
	{"def function func fn fun define", "", "a function is written `name(a, b) = value`"},
	{"return", "", "there is no `return`: the last line of a block is its value"},
	{"while repeat loop", noWord, "there is no such loop: use `for i in 1..n { … }`, or a `process` with `until`"},
	{"foreach", "for", "write `for x in items { … }`"},
	{"elif elseif elsif", "else if", "write `else if`"},
	{"switch match", noWord, "write `case { x == 1: a, x == 2: b, else: c }`"},
	{"import include require", "use", "write `use \"path\"`"},
	{"print output", noWord, "write `show name = value`"},
	{"assert test", "check", "write `check condition`"},
	{"lambda", noWord, "define a named function, or use a comprehension: `[f(x) for x in items]`"},
}

// foreignWordError reports a word if it is another language's keyword, and otherwise returns nil.
func foreignWordError(word, next *token) *diag.Error {
	i := slices.IndexFunc(foreignWords, func(foreign foreignWord) bool { return word.is(strings.Fields(foreign.spellings)...) })
	if i < 0 {
		return nil
	}
	err := diag.Errorf(word.Span, "`%s` is not a keyword of the language", word.text).WithHint("%s", foreignWords[i].hint)
	switch ours := foreignWords[i].ours; {
	case ours == "" && next.comments == nil:
		err.WithRemoval(word.To(word.Between(next.Span)))
	case ours != "" && ours != noWord:
		err.WithReplacement(word.Span, ours)
	}
	return err
}

// strayWords explain a word that follows a whole expression. ours is what can take its place, or "".
var strayWords = map[string]struct{ ours, hint string }{
	"then":    {"", "`then` needs an `if` before it"},
	"else":    {"", "`else` needs an `if … then …` just before it, with no `;` between"},
	"if":      {"", conditionalHint},
	"for":     {"", "a comprehension goes in square brackets: `sum([f(i) for i in 1..n])`"},
	"step":    {"", "`step` follows a range, as in `0..10 step 2`"},
	"by":      {"step", "give a step as in `0..10 step 2`"},
	"to":      {"..", "a range is written `1..5`"},
	"is":      {"==", "to compare, write `==` or `!=`"},
	"not":     {"", "write `!=`, `not in`, or `and not`"},
	"div":     {"", "to divide and round down, write `floor(a / b)`"},
	"xor":     {"", "for exactly one of two conditions, write `a != b`"},
	"x":       {"*", "an operator is missing; to multiply, write `*`"},
	"end":     {"", "there is no `end`: group statements in braces"},
	"where":   {"", "filter a comprehension with `if`, or name values in a block: `{ a = 1; a + 2 }`"},
	"choose":  {"chooses", "after a player, write `chooses`"},
	"picks":   {"chooses", "after a player, write `chooses`"},
	"chooses": {"", "a choice is a statement, so give it a line of its own in a process's turn"},
	"as":      {"", "a format, such as `percent(1)`, `decimal(2)` or `fraction`, ends a whole question, or goes in `show name as percent = …`"},
	"default": {"=", "a default follows `=`, as in `input level: 1..20 = 1`"},
}

// expected reports that the next token is not what the grammar needs.
func (p *parser) expected(what string) *diag.Error {
	t := p.next()
	if p.pos > 0 && !p.continues(t) && !t.is("}") {
		return diag.Errorf(p.last().Span, "expected %s after %s", what, p.last().describe())
	}
	return diag.Errorf(t.Span, "expected %s, found %s", what, t.describe())
}

// missingValue reports that an expression should have started at the next token.
func (p *parser) missingValue() *diag.Error {
	t, last := p.next(), p.last()
	err := p.expected("a value")
	switch {
	case t.is("else") && (t.startsLine() || last.is(";")) && !last.is("then"):
		return diag.Errorf(t.Span, "this `else` has no `if`").
			WithHint("it must directly follow the `then` branch; put several statements in braces")
	case t.is("=") && last.is("<", ">"):
		return err.WithHint("write `%s=` without a space", last.text).WithReplacement(last.To(t.Span), last.text+"=")
	case t.is("=") && p.pos == 0:
		return err.WithHint("leave out the `=`").WithRemoval(t.Span)
	case t.is("..") || last.is(".."):
		return err.WithHint("a range needs both ends, as in `1..5`")
	case t.is(",") && last.is(","):
		return err.WithHint("remove one comma").WithRemoval(t.Span)
	case last.is("and", "or") && precedences[t.text] == compareLevel:
		return err.WithHint("repeat the left side, or chain the comparisons: `1 < x < 5`")
	}
	return err
}

// stray reports that the next token cannot follow the expression before it.
func (p *parser) stray(wanted string) *diag.Error { return p.strayOr(wanted, "") }

// strayOr is stray, with the hint to give when there is no better one.
func (p *parser) strayOr(wanted, hint string) *diag.Error {
	err := p.expected(wanted).WithHint("%s", hint)
	if !p.continues(p.next()) {
		return err
	}
	if other := p.strayMistake(); other != nil {
		return other
	}
	if p.guessStray(err) == nil {
		err.Hint = cmp.Or(hint, p.gapHint())
	}
	return err
}

// strayMistake returns an error if the real mistake is not just an unexpected token.
func (p *parser) strayMistake() *diag.Error {
	t := p.next()
	for _, i := range []int{p.pos - 1, p.anchor} {
		word, after := &p.tokens[i], &p.tokens[i+1]
		err := foreignWordError(word, after)
		if err != nil && (after.isAtom() || after.spaced && after.is("(", "{")) {
			return err
		}
	}
	switch {
	case t.is("elif", "elseif", "elsif"):
		return foreignWordError(t, p.peek(1))
	case t.is("="):
		return p.assignmentForComparison()
	case p.last().is(declarationWords...) && t.isAtom():
		return p.ranOnInto(p.pos - 1)
	case t.isAssignment():
		return diag.Errorf(t.Span, "`%s` makes a statement, and has no value", t.text).WithHint("give it a line of its own in a block")
	case p.seesDigitGroup():
		return diag.Errorf(t.Span, "a number cannot hold a comma").
			WithHint("write `%s%s` or `%[1]s_%[2]s`; between two numbers, put a space after the comma", p.last().text, p.peek(1).text).
			WithRemoval(t.Span).WithFix("Put a space after the comma", t.Append(" "))
	}
	return nil
}

// guessStray gives err a guess at what was meant by the next token, or returns nil.
func (p *parser) guessStray(err *diag.Error) *diag.Error {
	t, last := p.next(), p.last()
	_, isDice := DiceName(t.text)
	lower := &token{text: strings.ToLower(t.text)}
	offer := func(hint string, at diag.Span, text string) *diag.Error {
		return err.WithHint("%s `%s`", hint, text).WithReplacement(at, text)
	}
	switch {
	case isDice && isDigits(last.text), last.is("d") && t.kind == numberToken:
		return offer("write dice without a space:", last.To(t.Span), last.text+t.text)
	case isDice && (last.kind == wordToken || last.isCloser()), t.is("d"):
		return err.WithHint("for a computed number of dice, write `dice(n, sides)`")
	case strings.HasSuffix(last.text, "%") && t.kind == numberToken:
		return err.WithHint("for a remainder, write `a mod b`").WithReplacement(last.Span, strings.TrimSuffix(last.text, "%")+" mod")
	case t.kind == numberToken && t.text[0] == '.' && !t.spaced:
		return offer("to take an item of a list, write", t.Span, "["+t.text[1:]+"]")
	case t.is(",") && p.seesCommaInNumber():
		return offer("a decimal is written with a point:", last.To(p.peek(1).Span), last.text+"."+p.peek(1).text)
	case last.is("case") && t.kind == wordToken:
		return err.WithHint("`case` is followed directly by its arms, each with a whole condition: `case { %s == 1: a, else: b }`", t.text)
	case last.is("case", "pick"):
		return err.WithHint("`%s` is followed directly by its arms, in braces", last.text)
	case t.kind == wordToken && !t.is(lower.text) && (lower.isOperator() || lower.is("then", "else")):
		return offer("keywords are in lower case:", t.Span, lower.text)
	case last.is("If", "IF", "Not", "NOT", "For", "FOR"):
		return offer("keywords are in lower case:", last.Span, strings.ToLower(last.text))
	}
	stray, isKnown := strayWords[t.text]
	if !isKnown {
		return nil
	}
	if stray.ours != "" && !p.peek(1).is("not") {
		err.WithReplacement(t.Span, stray.ours)
	}
	return err.WithHint("%s", stray.hint)
}

// gapHint suggests what is missing between the last token and the next.
func (p *parser) gapHint() string {
	switch t := p.next(); {
	case t.is(",") && p.bracketed:
		return "a list is written in square brackets: `[a, b]`"
	case t.is(","):
		return "separate statements with `;` or a new line; a list is `[a, b]`, and a record `{a: 1, b: 2}`"
	case t.is(";") && p.bracketed:
		return "separate items with commas; statements go in braces: `{ a = d6; a + a }`"
	case t.is(":") && p.bracketed:
		return "an argument is named with `=`, a range is `1..5`, and a record is `{a: 1}`"
	case t.is(":"):
		return "for alternatives, put `case` or `pick` before the braces"
	case t.startsOperand() && t.startsLine():
		return "a comma may be missing at the end of the line above"
	case t.startsOperand() && p.bracketed:
		return "an operator or a comma is missing before it"
	case t.startsOperand():
		return "an operator is missing before it, or a new line"
	}
	return ""
}

// seesCommaInNumber reports whether the next token is a comma that touches digits on both sides.
func (p *parser) seesCommaInNumber() bool {
	comma, after := p.next(), p.peek(1)
	return comma.is(",") && !comma.spaced && isDigits(p.last().text) && after.kind == numberToken && !after.spaced
}

// seesDigitGroup reports whether the next token is the comma of a number such as `1,000`.
func (p *parser) seesDigitGroup() bool {
	if !p.seesCommaInNumber() {
		return false
	}
	before := p.last().text
	group, _, _ := strings.Cut(p.peek(1).text, ".")
	return len(before) <= 3 && before[0] != '0' && len(group) == 3 && isDigits(group)
}

// assignmentForComparison reports the `=` that comes next, where no assignment can be.
func (p *parser) assignmentForComparison() *diag.Error {
	if err := p.unfinishedLine(); err != nil {
		return err
	}
	return diag.Errorf(p.next().Span, "`=` gives a name its value, and cannot be used here").
		WithHint("to compare, write `==`").WithReplacement(p.next().Span, "==")
}

// unfinishedLine returns an error if the assignment that comes next was meant
// to start a line, but the line above ran on into it.
func (p *parser) unfinishedLine() *diag.Error {
	start := p.pos - 1
	for i := start; p.last().is(")") && i > 0 && !p.tokens[i].startsLine(); i-- {
		if p.tokens[i].closer == p.pos-1 {
			start = i - 1
		}
	}
	return p.ranOnInto(start)
}

// ranOnInto returns an error if the token at index start opens a line, and yet
// was read as the rest of the line above.
func (p *parser) ranOnInto(start int) *diag.Error {
	if p.bracketed || start <= p.anchor || !p.tokens[start].startsLine() {
		return nil
	}
	end := &p.tokens[start-1]
	return diag.Errorf(end.Span, "expected a value after %s", end.describe()).
		WithHint("finish this line: as it is, it runs on into the next")
}

func (p *parser) badTarget(target Node) *diag.Error {
	if err := p.unfinishedLine(); err != nil {
		return err
	}
	err := diag.Errorf(target.Where(), "only a name, an item or a field can be assigned")
	if p.next().is("=") {
		err.WithHint("to compare, write `==`").WithReplacement(p.next().Span, "==")
	}
	if _, ok := target.(*Call); ok {
		err.WithHint("define functions at the top level of the file; to compare, write `==`")
	}
	return err
}

// refuseLeadingOperator fails if the next token starts a line with an operator.
func (p *parser) refuseLeadingOperator() {
	t := p.next()
	if !t.startsLine() {
		return
	}
	if t.isAssignment() || t.is(".") || t.isOperator() && (t.kind == symbolToken || p.leads()) {
		panic(leadingOperator(p.last(), t))
	}
}

// leadingOperator reports the operator t, which starts the line after the one that ends in last.
func leadingOperator(last, t *token) *diag.Error {
	err := diag.Errorf(t.Span, "a line cannot start with `%s`", t.text).
		WithHint("to continue the line above, move `%s` up to its end", t.text)
	if t.is("-") {
		err.Hint += "; for a negative value, write `(-x)`"
	}
	if last.isAtom() || last.isCloser() {
		err.WithFix("Move `"+t.text+"` up", last.Append(" "+t.text), t.Replace(""))
	}
	return err
}

// refuseSuffix fails if the bracket or dot t cannot apply to node.
func refuseSuffix(node Node, t *token) {
	switch node.(type) {
	case *Number, *Dice:
		if !t.is("(") {
			panic(diag.Errorf(t.Span, "a number has no items or fields").WithHint("an operator or a comma is missing before it"))
		}
	case *Paren:
	default:
		return
	}
	if t.is("(") {
		panic(diag.Errorf(t.Span, "an operator is missing before `(`").WithHint("to multiply, write `*`").
			WithReplacement(node.Where().Between(t.Span), " * "))
	}
}

func (p *parser) missingThen() *diag.Error {
	if p.next().isOperator() || p.next().isAssignment() {
		p.refuseLeadingOperator()
	}
	if p.sees("{", ":", "do") {
		t := p.next()
		err := p.expected("`then`").WithHint("write `if condition then …`")
		if t.is("{") {
			return err.WithFix("Write `then`", p.last().Append(" then"))
		}
		return err.WithReplacement(t.Span, setApart(t.Span, "then"))
	}
	if p.next().is("else", "if", "for", "x") {
		return p.expected("`then`").WithHint(conditionalHint)
	}
	return p.strayOr("`then`", conditionalHint)
}
