package resolve

import (
	"maps"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
)

// builtin is a function that every model has, unless it defines that name itself.
type builtin struct {
	op       ir.Op
	params   []parameter
	optional int // how many of the last parameters may be left out
	result   *ir.Type
	rounding num.Rounding
}

type parameter struct {
	name    string
	resolve func(*scope, syntax.Node) *ir.Expr
}

// builtins is filled in by init, as its entries refer back to it through the resolver.
var builtins map[string]builtin

func init() {
	ofKind := func(kind value.Kind) func(string) parameter {
		return func(name string) parameter {
			return parameter{name, func(s *scope, node syntax.Node) *ir.Expr { return s.want(s.value(node), kind) }}
		}
	}
	number, list, text := ofKind(value.KindNumber), ofKind(value.KindList), ofKind(value.KindText)
	asked := func(name string, kind value.Kind) parameter {
		return parameter{name, func(s *scope, node syntax.Node) *ir.Expr {
			e := s.question(node)
			if kind == value.KindNumber && e.Type.Is(value.KindList) {
				err := diag.Errorf(e.Span, "a statistic is of a roll, but this is a list").
					WithHint("write `pick(%s)` to range over its items, or `sum(%[1]s)` for its total", e.Span.Source())
				offerCalls(err, e, "pick", "sum")
				fail(err)
			}
			return s.want(e, kind)
		}}
	}
	x, items, roll := number("x"), list("list"), asked("roll", value.KindNumber)
	die, faces := parameter{"die", (*scope).repeatable}, parameter{"faces", (*scope).value}
	pool, deck := parameter{"pool", (*scope).pool}, parameter{"deck", (*scope).pool}
	function := func(op ir.Op, result *ir.Type, params ...parameter) builtin {
		return builtin{op: op, result: result, params: params}
	}
	rounding := func(mode num.Rounding) builtin {
		return builtin{op: ir.OpRound, params: []parameter{x}, rounding: mode}
	}
	builtins = map[string]builtin{
		"floor":      rounding(num.Floor),
		"ceil":       rounding(num.Ceil),
		"trunc":      rounding(num.Trunc),
		"round":      rounding(num.HalfAway),
		"round_even": rounding(num.HalfEven),
		"clamp":      function(ir.OpClamp, ir.Number, x, number("lo"), number("hi")),
		"abs":        function(ir.OpAbs, ir.Number, x),
		"sign":       function(ir.OpSign, ir.Number, x),
		"sqrt":       function(ir.OpSqrt, ir.Number, x),
		"ln":         function(ir.OpLn, ir.Number, x),
		"log2":       function(ir.OpLog2, ir.Number, x),
		"log10":      function(ir.OpLog10, ir.Number, x),
		"exp":        function(ir.OpExp, ir.Number, x),

		"min":       function(ir.OpSmallest, ir.Number, items),
		"max":       function(ir.OpLargest, ir.Number, items),
		"sum":       function(ir.OpSum, ir.Number, items),
		"product":   function(ir.OpProduct, ir.Number, items),
		"count":     function(ir.OpCount, ir.Number, items),
		"any":       function(ir.OpAny, ir.Bool, items),
		"all":       function(ir.OpAll, ir.Bool, items),
		"len":       function(ir.OpLen, ir.Number, parameter{"list", (*scope).value}),
		"sort":      function(ir.OpSort, nil, items),
		"reverse":   function(ir.OpReverse, nil, items),
		"split":     function(ir.OpSplit, ir.ListOf(ir.Text), text("text"), text("separator")),
		"to_number": function(ir.OpToNumber, ir.Number, parameter{"text", (*scope).value}),
		"join":      function(ir.OpJoin, ir.Text, items, text("separator")),

		"d":              function(ir.OpDice, ir.Number, number("sides")),
		"dice":           function(ir.OpDice, ir.Number, number("n"), number("sides")),
		"uniform":        function(ir.OpUniform, ir.Number, number("lo"), number("hi")),
		"chance":         function(ir.OpChance, ir.Bool, number("p")),
		"binomial":       function(ir.OpBinomial, ir.Number, number("n"), number("p")),
		"pick":           function(ir.OpPick, nil, items),
		"explode":        {op: ir.OpExplode, result: ir.Number, params: []parameter{die, faces, number("limit")}, optional: 2},
		"reroll":         {op: ir.OpReroll, params: []parameter{die, faces, number("times")}, optional: 1},
		"reroll_forever": function(ir.OpRerollForever, nil, die, faces),

		"pool":     function(ir.OpPool, nil, number("n"), die),
		"draw":     function(ir.OpHand, nil, number("n"), deck),
		"deal":     function(ir.OpDeal, nil, number("hands"), number("n"), deck),
		"highest":  function(ir.OpHighest, nil, number("k"), pool),
		"lowest":   function(ir.OpLowest, nil, number("k"), pool),
		"faces":    function(ir.OpFaces, nil, pool),
		"subpools": function(ir.OpSubpools, nil, pool),

		"prob":     function(ir.OpProb, ir.Number, asked("condition", value.KindBool)),
		"mean":     function(ir.OpMean, ir.Number, roll),
		"variance": function(ir.OpVariance, ir.Number, roll),
		"stddev":   function(ir.OpStdDev, ir.Number, roll),
		"least":    function(ir.OpLeast, ir.Number, roll),
		"most":     function(ir.OpMost, ir.Number, roll),
		"quantile": function(ir.OpQuantile, ir.Number, roll, number("q")),
	}
}

// BuiltinNames returns the names of the built-in functions, in order.
func BuiltinNames() []string {
	return slices.Sorted(slices.Values(slices.AppendSeq(slices.Clone(library().order), maps.Keys(builtins))))
}

func (b builtin) names() []string {
	names := make([]string, len(b.params))
	for i, param := range b.params {
		names[i] = param.name
	}
	return names
}

func (b builtin) usage(name string) string { return name + "(" + strings.Join(b.names(), ", ") + ")" }

func (s *scope) callBuiltin(node *syntax.Call, name string, function builtin) *ir.Expr {
	if (function.op == ir.OpSmallest || function.op == ir.OpLargest) && len(node.Args) > 1 {
		return s.extreme(node, function.op)
	}
	if function.op == ir.OpRound {
		return s.rounding(node, name, function.rounding)
	}
	if i := slices.IndexFunc(node.Args, isWeights); i >= 0 && (function.op == ir.OpPick || function.op == ir.OpHand) {
		return s.weighted(node, name, i)
	}
	if function.op == ir.OpFaces && len(node.Args) > 0 {
		return s.callOnPools(node, ir.OpFaces)
	}
	if function.op == ir.OpPool && len(node.Args) == 1 {
		return s.callOnPools(node, ir.OpAsPool)
	}
	if takesList := len(function.params) == 1 && function.params[0].name == "list"; takesList && len(node.Args) > 1 && node.Args[1].Name == nil {
		written := node.Args[0].Value.Where().To(node.Args[len(node.Args)-1].Value.Where())
		if second := node.Args[1]; function.op == ir.OpPick && s.value(second.Value).Type.Is(value.KindList) {
			fail(diag.Errorf(written, "`pick` takes one list").WithReplacement(second.Value.Where(), "weights = "+second.Value.Where().Source()))
		}
		fail(diag.Errorf(written, "`%s` takes one list", name).WithHint("write `%s([%s])`", name, written.Source()).
			WithReplacement(written, "["+written.Source()+"]"))
	}
	arranged, others := arrange(node, function.names(), len(function.params)-function.optional, function.usage(name))
	refuseOthers(others, name, function.usage(name))
	checkComplete(node, arranged, function.names(), function.usage(name))
	e := &ir.Expr{Op: function.op, Span: node.Span, Type: function.result}
	for i, arg := range arranged {
		e.Args = append(e.Args, function.params[i].resolve(s, arg))
	}
	if e.Op.IsPooled() {
		e.Type = poolType(e)
	}
	switch e.Op {
	case ir.OpDice:
		if len(e.Args) == 1 {
			e.Args = []*ir.Expr{ir.Const(node.Span, value.Int(1)), e.Args[0]}
		}
	case ir.OpSort, ir.OpReverse:
		e.Type = ir.ListOf(e.Args[0].Type.Items())
	case ir.OpPick:
		e.Type = e.Args[0].Type.Items()
	case ir.OpChance:
		if e.Args[0].Type.Is(value.KindBool) {
			fail(diag.Errorf(node.Span, "`chance` takes a number from 0 to 1, not a condition").
				WithHint("for the chance of a condition, write `prob(%s)`", e.Args[0].Span.Source()).WithReplacement(node.Callee.Where(), "prob"))
		}
	}
	return e
}

func isWeights(arg *syntax.Arg) bool {
	return arg.Name != nil && arg.Name.Where().Source() == "weights"
}

// weighted resolves `pick` or `draw` whose i-th argument gives weights.
func (s *scope) weighted(node *syntax.Call, name string, i int) *ir.Expr {
	even := *node
	even.Args = slices.Delete(slices.Clone(node.Args), i, i+1)
	e := s.callBuiltin(&even, name, builtins[name])
	switch e.Op {
	case ir.OpPick:
		e.Op = ir.OpWeightedPick
	case ir.OpHand:
		e.Op = ir.OpWeightedHand
	default:
		fail(diag.Errorf(node.Args[i].Value.Where(), "`weights` is given twice").WithHint("remove one"))
	}
	e.Args = append(e.Args, s.want(s.value(node.Args[i].Value), value.KindList))
	return e
}

func refuseOthers(others []*syntax.Arg, name, usage string) {
	for _, arg := range others {
		fail(diag.Errorf(arg.Name.Where(), "`%s` has no parameter `%s`", name, arg.Name.Where().Source()).
			WithHint("to compare, write `==`; the call is `%s`", usage).WithReplacement(equalsSign(arg), " == "))
	}
}

// equalsSign returns what stands between a named argument's name and its value.
func equalsSign(arg *syntax.Arg) diag.Span { return arg.Name.Where().Between(arg.Value.Where()) }

// extreme resolves `min` or `max` of several values.
func (s *scope) extreme(node *syntax.Call, ofList ir.Op) *ir.Expr {

	best := s.number(unnamed(node.Args[0]))
	for _, arg := range node.Args[1:] {
		best = ir.New(ofList.Pairwise(), node.Span, ir.Number, best, s.number(unnamed(arg)))
	}
	return best
}

// unnamed returns an argument of a function that takes any number of them.
func unnamed(arg *syntax.Arg) syntax.Node {
	if arg.Name != nil {
		fail(diag.Errorf(arg.Name.Where(), "this argument takes no name").WithHint("to compare, write `==`").WithReplacement(equalsSign(arg), " == "))
	}
	return arg.Value
}
