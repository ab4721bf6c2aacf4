package editor

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/syntax"
)

// place is a token, or the gap before one, with what leads up to it.
type place struct {
	tokens []syntax.Lexeme // of the text, or of the `{…}` in a quoted text
	index  int
	// before indexes the earlier tokens of its declaration, statement or argument. Of each pair of brackets, it has the opener.
	before []int
	outer  *place // the bracket or the quoted text that it stands in, or nil
}

// placeAt returns the place of the token that touches an offset, or else of the next. A word wins over its neighbour.
func (d Document) placeAt(offset int) *place {
	tokens := syntax.Reader{Limits: d.Source.Reading.Limits}.Lexemes(&diag.File{Name: d.Name, Text: d.Text})
	return locate(tokens, offset, nil)
}

func locate(tokens []syntax.Lexeme, offset int, outer *place) *place {
	index := slices.IndexFunc(tokens, func(t syntax.Lexeme) bool {
		if t.End > offset {
			return true
		}
		if t.Start == t.End { // a closer that is yet to be typed reaches to the end of its line
			return !strings.Contains(t.File.Text[t.End:offset], "\n")
		}
		return t.End == offset && t.Kind != syntax.Symbol
	})
	if index < 0 {
		index = len(tokens)
	}
	p := &place{tokens: tokens, outer: outer}
	for {
		if p.startsItem() {
			p.before = nil
		}
		if p.index >= index {
			break
		}
		if partner := tokens[p.index].Partner; partner >= index {
			p = &place{tokens: tokens, index: p.index + 1, outer: p}
			continue
		}
		p.before = append(p.before, p.index)
		p.index = max(p.index, tokens[p.index].Partner) + 1
	}
	for _, inner := range p.token().Inner {
		if inner[0].Start <= offset && offset <= inner[len(inner)-1].End {
			return locate(inner, offset, p)
		}
	}
	return p
}

func (p *place) startsItem() bool {
	if len(p.before) == 0 {
		return false
	}
	if p.bracket() == "(" || p.bracket() == "[" {
		return p.word(-1) == "," && !p.isNaming()
	}
	isContinued := slices.Contains([]string{"then", "else"}, p.word(0))
	return p.word(-1) == ";" || p.token().StartsLine && p.followsOperand() && !isContinued
}

// at returns the token at a distance from the place, or an empty one.
func (p *place) at(distance int) syntax.Lexeme {
	if i := p.index + distance; 0 <= i && i < len(p.tokens) {
		return p.tokens[i]
	}
	return syntax.Lexeme{}
}

func (p *place) token() syntax.Lexeme     { return p.at(0) }
func (p *place) word(distance int) string { return p.at(distance).Source() }

// leader returns the first word of the declaration or statement, unless that is being defined or is the place's own.
func (p *place) leader() string {
	if len(p.before) == 0 || p.tokens[min(p.before[0]+1, len(p.tokens)-1)].Source() == "=" {
		return ""
	}
	return p.tokens[p.before[0]].Source()
}

// has reports whether a token stands earlier in the declaration or statement, outside brackets.
func (p *place) has(text string) bool {
	return slices.ContainsFunc(p.before, func(i int) bool { return p.tokens[i].Source() == text })
}

// bracket returns the opening bracket that the place stands in, or "".
func (p *place) bracket() string {
	if p.outer == nil || p.outer.token().Partner == 0 {
		return ""
	}
	return p.outer.word(0)
}

func (p *place) isInProcess() bool {
	return p.bracket() == "{" && p.outer.outer == nil && p.outer.leader() == "process"
}

// followsOperand reports whether the token before the place ends a value, so that an operator could follow.
func (p *place) followsOperand() bool {
	if len(p.before) == 0 {
		return false
	}
	last := p.tokens[p.before[len(p.before)-1]]
	if last.Kind != syntax.Word || p.word(-2) == "." {
		return last.Kind != syntax.Symbol || last.Partner > 0
	}
	leading := []section{statements, expressions, operators}
	if len(p.before) == 1 && (p.outer == nil || p.isInProcess()) {
		leading = append(leading, declarations, processParts)
	}
	return last.Source() != "as" && !slices.ContainsFunc(leading, func(s section) bool { return find(words()[s], last.Source()) != nil })
}

// isNaming reports whether a new name is given at the place, so that no known one is wanted.
func (p *place) isNaming() bool {
	switch {
	case p.outer == nil && len(p.before) == 1:
		return slices.Contains([]string{"input", "data", "process"}, p.leader())
	case p.outer == nil && p.leader() == "use":
		return p.word(-1) == "as"
	case p.isInProcess() && len(p.before) == 1:
		return p.leader() == "state"
	case p.bracket() == "(" && p.outer.outer == nil: // the parameters of a declaration
		return len(p.outer.before) == 1 && p.outer.followsOperand() || len(p.outer.before) == 2 && p.outer.leader() == "process"
	}
	distance := -1
	for p.word(distance) == "," && p.at(distance-1).Kind == syntax.Word {
		distance -= 2
	}
	return slices.Contains([]string{"for", "choose", "chooses"}, p.word(distance))
}

// operand returns the text of the name, with its calls, indexes and fields, that ends some tokens before the place.
func (p *place) operand(skipped int) string {
	chain := p.before[:max(0, len(p.before)-skipped)]
	if len(chain) == 0 {
		return ""
	}
	last := chain[len(chain)-1]
	first := len(chain) - 1
	for first > 0 {
		t, earlier := p.tokens[chain[first]], p.tokens[chain[first-1]]
		isSuffix := t.Partner > 0 && t.Start == p.tokens[chain[first]-1].End && (earlier.Kind == syntax.Word || earlier.Partner > 0)
		if !isSuffix && t.Source() != "." && earlier.Source() != "." {
			break
		}
		first--
	}
	return p.tokens[chain[first]].To(p.tokens[max(last, p.tokens[last].Partner)].Span).Source()
}

// isSuffix reports whether the place is a bracket that makes a call or an index.
func (p *place) isSuffix() bool { return !p.token().StartsLine && p.followsOperand() }

func find(items []Item, name string) *Item {
	for i := range items {
		if items[i].Name == name {
			return &items[i]
		}
	}
	return nil
}
