package resolve

// A call names a definition, a repeatable parameter, a built-in function or a function of
// the library, and is looked up in that order. An argument whose name is no parameter
// replaces a definition for the length of the call. The replacements follow the
// arguments in the node, and the linker gives them their meaning.

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
)

func (s *scope) call(node *syntax.Call) *ir.Expr {
	if e := s.definition(node.Callee); e != nil {
		return s.callDefinition(node, e)
	}
	name, isName := node.Callee.(*syntax.Name)
	if !isName {
		fail(diag.Errorf(node.Callee.Where(), "only a definition can be called").WithHint("to multiply, write `*`"))
	}
	l := s.visible[name.Name]
	function, isBuiltin := builtins[name.Name]
	switch {
	case l != nil && l.Repeatable && len(node.Args) == 0:
		return ir.New(ir.OpDraw, node.Span, nil, ir.Local(name.Span, l.Var))
	case l != nil && l.Repeatable:
		fail(diag.Errorf(node.Span, "`%s` is a roll, which takes no arguments", name.Name).WithReplacement(node.Span, name.Name+"()"))
	case isBuiltin && len(node.Args) > 0 || isBuiltin && l == nil:
		return s.callBuiltin(node, name.Name, function)
	case library().names[name.Name] != nil && (l == nil || len(node.Args) > 0):
		return s.callLibrary(node, library().names[name.Name].def)
	case l != nil:
		fail(diag.Errorf(node.Span, "`%s` holds one value, so it cannot be called", name.Name).
			WithHint("for a parameter that can be rolled again and again, write it as `%s()` there too", name.Name))
	}
	if _, isDice := syntax.DiceName(name.Name); isDice {
		fail(diag.Errorf(node.Span, "a die cannot be called").WithHint("write `%s` alone: each mention is a new roll", name.Name).
			WithReplacement(node.Span, name.Name))
	}
	return s.unknownCall(node, s.unknownName(name))
}

func paramNames(def *ir.Def) []string {
	var names []string
	for _, param := range def.Params {
		names = append(names, param.Name)
	}
	return names
}

func usageOf(def *ir.Def) string { return def.Name + "(" + strings.Join(paramNames(def), ", ") + ")" }

// arrange puts a call's arguments in the order of the parameters. It returns apart the named ones that are no parameter.
func arrange(node *syntax.Call, params []string, required int, usage string) (arranged []syntax.Node, others []*syntax.Arg) {
	arranged = make([]syntax.Node, len(params))
	for i, arg := range node.Args {
		if arg.Name != nil {
			i = slices.Index(params, arg.Name.Where().Source())
			if i < 0 {
				others = append(others, arg)
				continue
			}
		} else if i > 0 && node.Args[i-1].Name != nil {
			fail(diag.Errorf(arg.Value.Where(), "an argument with no name cannot follow a named one").WithHint("put it first"))
		}
		switch {
		case i >= len(params) && len(params) == 0:
			fail(diag.Errorf(arg.Value.Where(), "`%s` has no parameters", node.Callee.Where().Source()).
				WithHint("to replace a definition, write `name = value`; to multiply, write `*`; to take an item, write `[…]`"))
		case i >= len(params):
			fail(diag.Errorf(arg.Value.Where(), "this call has too many arguments").WithHint("write `%s`", usage))
		case arranged[i] != nil:
			fail(diag.Errorf(arg.Value.Where(), "`%s` is given twice", params[i]).WithHint("write `%s`", usage))
		}
		arranged[i] = arg.Value
	}
	for len(arranged) > required && arranged[len(arranged)-1] == nil {
		arranged = arranged[:len(arranged)-1]
	}
	return arranged, others
}

func checkComplete(node *syntax.Call, arranged []syntax.Node, params []string, usage string) {
	if i := slices.Index(arranged, nil); i >= 0 {
		fail(diag.Errorf(node.Span, "this call lacks the argument `%s`", params[i]).WithHint("write `%s`", usage))
	}
}

func (s *scope) callDefinition(node *syntax.Call, e *entry) *ir.Expr {
	def := e.def
	if _, isName := node.Callee.(*syntax.Name); isName && def.Kind != ir.DefFunction && len(node.Args) > 0 && node.Args[0].Name == nil {
		// A value takes no arguments, so `count = 3` need not keep a model from `count(list)`.
		if function, ok := builtins[def.Name]; ok {
			return s.callBuiltin(node, def.Name, function)
		}
		if function := library().names[def.Name]; function != nil {
			return s.callLibrary(node, function.def)
		}
	}
	names := paramNames(def)
	arranged, replacements := arrange(node, names, len(names), usageOf(def))
	var swapped []*ir.Def
	for _, arg := range replacements {
		target := s.replaced(arg.Name, e, names)
		if slices.Contains(swapped, target) {
			fail(diag.Errorf(arg.Name.Where(), "`%s` is replaced twice", target.Name).WithHint("remove one"))
		}
		swapped = append(swapped, target)
	}
	checkComplete(node, arranged, names, usageOf(def))
	args := s.arguments(def, arranged)
	for i, arg := range replacements {
		args = append(args, s.replacement(swapped[i], arg.Value, false))
	}
	call := s.mention(ir.OpCall, node.Span, e, swapped)
	call.Args = args
	for i, table := range swapped {
		if table.Kind == ir.DefData {
			s.deferred = append(s.deferred, func(graph *ir.Graph) *diag.Error { return checkRowsFollow(graph, call, i, e.module) })
		}
	}
	if len(swapped) > 0 {
		call.Type = call.Type.Loose()
	}
	return call
}

func (s *scope) arguments(def *ir.Def, arranged []syntax.Node) []*ir.Expr {
	var args []*ir.Expr
	for i, arg := range arranged {
		if def.Params[i].Repeatable {
			args = append(args, s.repeatable(arg))
		} else {
			args = append(args, s.value(arg))
		}
	}
	return args
}

// repeatable resolves an argument that is rolled afresh each time it is used.
func (s *scope) repeatable(node syntax.Node) *ir.Expr {
	if name, ok := node.(*syntax.Name); ok {
		if l := s.visible[name.Name]; l != nil && l.Repeatable {
			return ir.Local(name.Span, l.Var)
		}
	}
	roll := s.value(node)
	if roll.Op == ir.OpDraw {
		return roll.Args[0]
	}
	return ir.New(ir.OpRepeat, roll.Span, nil, roll)
}

// replaced returns the definition that a named argument replaces. The name is the callee's if it has one, or else the caller's.
func (s *scope) replaced(name syntax.Node, callee *entry, params []string) *ir.Def {
	at, spelled := name.Where(), name.Where().Source()
	e := callee.module.find(spelled)
	if e == nil {
		e = s.module.find(spelled)
	}
	if e == nil {
		fail(diag.Errorf(at, "`%s` is neither a parameter of `%s` nor a definition", spelled, callee.def.Name).
			WithHint("to compare, write `==`").Suggest(spelled, slices.Concat(params, callee.module.qualifiedNames())))
	}
	e = e.input()
	s.define(e)
	s.deferred = append(s.deferred, func(graph *ir.Graph) *diag.Error {
		if graph.DependsOn(callee.def, e.def) || ir.NewGraph(nil).DependsOn(callee.def, e.def) {
			return nil
		}
		if err := checkRowsAreRead(graph, at, callee, e.def); err != nil {
			return err
		}
		return diag.Errorf(at, "`%s` does not depend on `%s`, so replacing it changes nothing", callee.def.Name, spelled).
			WithHint("remove it, or replace a definition that `%s` uses", callee.def.Name)
	})
	return e.def
}

// replacement resolves the new body of a definition. That of a function may use its parameters, or name another function.
func (s *scope) replacement(target *ir.Def, node syntax.Node, holdToRange bool) *ir.Expr {
	if target.Kind == ir.DefFunction {
		if other := s.definition(node); other != nil && other.def.Kind == ir.DefFunction && len(other.def.Params) == len(target.Params) {
			call := s.mention(ir.OpCall, node.Where(), other, nil)
			for i, param := range target.Params {
				if param.Repeatable != other.def.Params[i].Repeatable {
					fail(diag.Errorf(node.Where(), "`%s` takes other kinds of parameter than `%s`", other.def.Name, target.Name))
				}
				call.Args = append(call.Args, ir.Local(node.Where(), param))
			}
			return call
		}
		return s.body(target.Params, node)
	}
	e := s.value(node)
	switch {
	case target.Domain != nil:
		return s.admit(target.Domain, e, holdToRange)
	case target.Type.Is(value.KindBool) && !e.Type.Is(value.KindBool):
		return s.admit(&ir.Domain{Kind: ir.DomainBool, Input: target.Name}, e, false)
	case target.Type.IsNumeric():
		return s.want(e, value.KindNumber)
	}
	return e
}
