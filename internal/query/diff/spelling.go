package diff

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"sync"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/lang/syntax"
)

// token is a piece of a declaration's tree, written out in order.
type token struct {
	text   string
	isName bool
}

// speller writes out a tree without what has no bearing on its meaning: layout, comments,
// spare brackets, the way that a number is written, and how a result is shown.
type speller struct {
	model  *resolve.Model
	tokens []token
}

func spell(model *resolve.Model, decl syntax.Decl) []token {
	s := speller{model: model}
	s.addFields(reflect.ValueOf(decl).Elem(), "Name")
	return s.tokens
}

func (s *speller) add(v reflect.Value) {
	if v.IsZero() {
		s.tokens = append(s.tokens, token{})
		return
	}
	switch node := v.Interface().(type) {
	case *syntax.Paren:
		s.add(reflect.ValueOf(node.Inner))
		return
	case *syntax.Block:
		if len(node.Lines) == 1 {
			s.add(reflect.ValueOf(node.Lines[0]))
			return
		}
	case *syntax.Name:
		s.tokens = append(s.tokens, token{node.Name, true})
		return
	case *syntax.Field:
		if of, ok := node.Of.(*syntax.Name); ok && s.model.Definition(of.Name+"."+node.Name.Name) != nil {
			s.tokens = append(s.tokens, token{of.Name + "." + node.Name.Name, true})
			return
		}
	case *syntax.Number:
		s.tokens = append(s.tokens, token{text: numberText(node)})
		return
	}
	s.addParts(v)
}

func (s *speller) addParts(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		s.addParts(v.Elem())
	case reflect.Struct:
		s.addFields(v, "")
	case reflect.Slice:
		s.tokens = append(s.tokens, token{text: fmt.Sprint("list of ", v.Len())})
		for i := range v.Len() {
			s.add(v.Index(i))
		}
	default:
		s.tokens = append(s.tokens, token{text: fmt.Sprintf("%#v", v.Interface())})
	}
}

func (s *speller) addFields(node reflect.Value, except string) {
	s.tokens = append(s.tokens, token{text: node.Type().Name()})
	for field, content := range node.Fields() {
		switch field.Name {
		case except, "Doc", "Show", "Format", "Path":
		default:
			if field.IsExported() && field.Type != reflect.TypeFor[diag.Span]() {
				s.add(content)
			}
		}
	}
}

func numberText(node *syntax.Number) string {
	text := node.Digits
	if node.Percent {
		text += "%"
	}
	if x, err := num.Parse(text); err == nil {
		return x.String()
	}
	return text
}

// ruleText returns what a rule says, on one line. It has the rule's name only where parameters follow that.
func ruleText(rule resolve.Rule) string {
	span := rule.Decl.Where()
	switch decl := rule.Decl.(type) {
	case *syntax.Input:
		span.Start = decl.Domain.Where().Start
	case *syntax.Data:
		span.Start = decl.Name.End
	case *syntax.Definition:
		span.Start = decl.Name.Start
		if !decl.IsFunction {
			span = decl.Body.Where()
		}
	}
	return strings.Replace(syntax.OneLine(span.Source()), "{, ", "{ ", 1)
}

// words matches a quoted text, a field, or a name that may be qualified.
var words = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(\\.|[^"\\])*"|\.\.|\.?[\pL_][\pL\pN\pM_]*(\.[\pL_][\pL\pN\pM_]*)?`)
})

// translate puts a side's own names in an expression.
func (c *comparison) translate(side Side, expression string) string {
	return words().ReplaceAllStringFunc(expression, func(word string) string {
		if own := c.names.on(side, word); own != word {
			return own
		}
		name, _, _ := strings.Cut(word, ".")
		return c.names.on(side, name) + word[len(name):]
	})
}

// isLiteral reports whether a setting's value is a file, a choice or a text, and so has no names in it.
func (c *comparison) isLiteral(side Side, setting resolve.Setting) bool {
	def := c.Models[side].Definition(setting.Name).Def
	if def.Domain == nil {
		return def.Kind == ir.DefData
	}
	_, isChoice := def.Domain.Match(setting.Value)
	return isChoice || def.Domain.Kind == ir.DomainText
}
