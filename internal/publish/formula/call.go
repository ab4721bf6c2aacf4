package formula

import (
	"slices"
	"sync"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
)

var (
	fences         = map[string][2]string{"floor": {"⌊", "⌋"}, "ceil": {"⌈", "⌉"}, "abs": {"|", "|"}}
	largeOperators = map[string]string{"sum": "∑", "product": "∏"}
	// Setting text compiles a pattern, which other commands should not wait for.
	functions = sync.OnceValue(func() map[string]box {
		return map[string]box{
			"prob": text("P"), "mean": text("E"), "variance": text("Var"), "sign": text("sgn"),
			"log2": text("log").sub(number("2")), "log10": text("log").sub(number("10")),
		}
	})
)

func (s *scope) call(n *syntax.Call) box {
	mention := s.mentions[n.Span]
	if mention == nil {
		return s.builtIn(n)
	}
	if body, ok := s.inline(n, mention); ok {
		return body
	}
	return applied(s.symbol(mention.Def), s.arguments(n, mention.Swapped)...)
}

func (s *scope) arguments(n *syntax.Call, replaced []*ir.Def) (boxes []box) {
	for _, argument := range n.Args {
		given := s.expr(argument.Value)
		if argument.Name != nil {
			name := argument.Name.Where().Source()
			target := word(name)
			if i := slices.IndexFunc(replaced, func(def *ir.Def) bool { return def.Name == name }); i >= 0 {
				target = s.symbol(replaced[i])
			}
			given = row(bindsLoosely, target, sign("←"), given)
		}
		boxes = append(boxes, given)
	}
	return boxes
}

// builtIn uses the usual notation of a function that has one.
func (s *scope) builtIn(n *syntax.Call) box {
	name := n.Callee.Where().Source()
	if len(n.Args) == 1 {
		list, isLoop := n.Args[0].Value.(*syntax.Comprehension)
		switch {
		case fences[name][0] != "":
			return fenced(fences[name][0], s.expr(n.Args[0].Value), fences[name][1])
		case name == "sqrt":
			inside := s.expr(n.Args[0].Value)
			return row(bindsPower, element("msqrt", `\sqrt{`+inside.tex+"}", inside))
		case isLoop && largeOperators[name] != "":
			return row(bindsOpen, s.limits(sign(largeOperators[name]), list), s.expr(list.Item).at(bindsProduct))
		}
	}
	function, isUsual := functions()[name]
	if !isUsual {
		function = word(name)
	}
	return applied(function, s.arguments(n, nil)...)
}

// limits puts under and over a large operator what it ranges over.
func (s *scope) limits(operator box, list *syntax.Comprehension) box {
	first := list.Clauses[0]
	ends, isRange := first.In.(*syntax.Range)
	if !isRange || ends.Step != nil || len(list.Clauses) > 1 || first.Condition != nil {
		under := commas(s.clauses(list)...)
		return element("munder", operator.tex+"_{"+under.tex+"}", operator, under)
	}
	under := row(bindsLoosely, s.variable(first.Names[0].Name), sign("="), s.expr(ends.From))
	over := s.expr(ends.To)
	return element("munderover", operator.tex+"_{"+under.tex+"}^{"+over.tex+"}", operator, under, over)
}

// inline writes a short function out in the place of its call, as a reader would rather see one fraction than a chain
// of calls. That keeps the meaning only if the call replaces nothing and rolls nothing.
func (s *scope) inline(n *syntax.Call, mention *ir.Expr) (box, bool) {
	const mostInlined = 8
	def := mention.Def
	if s.inlined >= mostInlined || len(mention.Swapped) > 0 || s.graph.HasOwnDice(mention) || !isShortArithmetic(def) {
		return box{}, false
	}
	s.inlined++
	inner := s.enter(def)
	for i, argument := range n.Args {
		name := def.Params[i].Name
		if argument.Name != nil {
			name = argument.Name.Where().Source()
		}
		inner.variables[name] = s.expr(argument.Value)
	}
	return inner.expr(s.source(def).Body), true
}

// isShortArithmetic reports whether a function is one short line with no branch, which seldom repeats a parameter.
func isShortArithmetic(def *ir.Def) bool {
	const longestBody, mostRepeats = 100, 2
	reads := 0
	isInvolved := ir.Any(def.Body, func(e *ir.Expr) bool {
		switch e.Op {
		case ir.OpLocal:
			reads++
			return e.Var.Repeatable
		case ir.OpConst:
			return e.Value.Kind() != value.KindNumber
		case ir.OpName, ir.OpCall:
			return e.Def == def
		}
		return e.Op < ir.OpNeg || e.Op > ir.OpExp
	})
	return def.Kind == ir.DefFunction && !isInvolved && reads <= len(def.Params)+mostRepeats && len(def.Body.Span.Source()) <= longestBody
}
