package lua

import (
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
)

// runtimeFunctions holds the operations that are a call of the runtime with their operands.
var runtimeFunctions = map[ir.Op]string{
	ir.OpClamp: "clamp", ir.OpAbs: "abs", ir.OpSign: "sign", ir.OpSqrt: "sqrt",
	ir.OpLn: "ln", ir.OpLog2: "log2", ir.OpLog10: "log10", ir.OpExp: "exp",
	ir.OpLen: "len", ir.OpSort: "sort", ir.OpReverse: "reverse", ir.OpText: "text", ir.OpSplit: "split", ir.OpJoin: "join",
	ir.OpSum: "sum", ir.OpProduct: "product", ir.OpCount: "count", ir.OpAny: "any", ir.OpAll: "all",
	ir.OpSmallest: "min", ir.OpLargest: "max", ir.OpMin: "min", ir.OpMax: "max",
	ir.OpRange: "range", ir.OpInRange: "in_range", ir.OpSetItem: "changed",
}

type operator struct {
	symbol string
	binds  int
}

var operators = map[ir.Op]operator{
	ir.OpAdd: {"+", bindsSum}, ir.OpSub: {"-", bindsSum},
	ir.OpMul: {"*", bindsProduct}, ir.OpDiv: {"/", bindsProduct}, ir.OpMod: {"%", bindsProduct}, ir.OpPow: {"^", bindsPower},
	ir.OpAnd: {"and", bindsAnd}, ir.OpOr: {"or", bindsOr},
}

var comparisons = map[num.Order]string{
	num.Equal: "==", num.Less | num.Greater: "~=",
	num.Less: "<", num.Less | num.Equal: "<=", num.Greater: ">", num.Greater | num.Equal: ">=",
}

// isSupported lists what Lua can do, so that any other operation goes to the engine, or is played.
func isSupported(op ir.Op) bool {
	switch op {
	case ir.OpConst, ir.OpLocal, ir.OpName, ir.OpCall, ir.OpIf, ir.OpBlock, ir.OpEach, ir.OpEachJoin, ir.OpFail,
		ir.OpSeq, ir.OpAssign, ir.OpWhen, ir.OpFor, ir.OpNeg, ir.OpNot, ir.OpCompare, ir.OpRound,
		ir.OpList, ir.OpRecord, ir.OpIn, ir.OpIndex, ir.OpField, ir.OpSetField, ir.OpAdmit:
		return true
	}
	return runtimeFunctions[op] != "" || operators[op].symbol != ""
}

func (f *function) expr(e *ir.Expr) code {
	if table := f.tables[e]; table != nil {
		arguments := []string{quoted(table.name)}
		for _, key := range table.keys {
			arguments = append(arguments, f.read("m", key).text)
		}
		return call("look_up", arguments...)
	}
	switch e.Op {
	case ir.OpConst:
		return f.constant(e)
	case ir.OpLocal:
		return prefix(f.variable(e.Var))
	case ir.OpName, ir.OpCall:
		return f.mention(e)
	case ir.OpIf:
		return f.conditional(e)
	case ir.OpBlock:
		return f.enclosed(e)
	case ir.OpEach:
		return f.comprehension(e)
	case ir.OpEachJoin:
		return call("flatten", f.comprehension(e).text)
	case ir.OpFail:
		return call("fail", quoted(e.Value.Text()))
	case ir.OpAnd, ir.OpOr:
		return operators[e.Op].between(f.condition(e.Args[0]), f.condition(e.Args[1]))
	case ir.OpNot:
		return negated(f.condition(e.Args[0]))
	case ir.OpNeg:
		return code{text: "-" + f.number(e.Args[0]).exact().at(bindsPower), binds: bindsUnary}
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpDiv, ir.OpMod, ir.OpPow:
		return f.arithmetic(e)
	case ir.OpCompare:
		return f.comparison(e)
	case ir.OpRound:
		return call(e.Rounding.Function(), f.operands(e.Args)...)
	case ir.OpAdmit:
		if name := f.inputOf[e.Domain]; name != "" {
			return call("admit", quoted(name), f.expr(e.Args[0]).text)
		}
		return call("truth", f.expr(e.Args[0]).text)
	}
	if !isSupported(e.Op) {
		return f.played(e)
	}
	return f.collection(e)
}

func (f *function) collection(e *ir.Expr) code {
	operands := e.Args
	switch e.Op {
	case ir.OpList:
		return prefix("list" + braced(f.operands(operands)))
	case ir.OpRecord:
		return recordOf(e.Shape, f.operands(operands))
	case ir.OpField:
		return prefix(member(f.expr(operands[0]).at(bindsPrefix), e.Value.Text()))
	case ir.OpSetField:
		return call("changed", f.expr(operands[0]).text, quoted(e.Value.Text()), f.expr(operands[1]).text)
	case ir.OpIn:
		return call("contains", f.expr(operands[1]).text, f.expr(operands[0]).text)
	case ir.OpIndex:
		index := f.expr(operands[1])
		if e.Type == nil || e.Type.IsRow() { // a plain number would be a position, even where it should be a key
			index = index.exact()
		}
		return prefix(f.expr(operands[0]).at(bindsPrefix) + "[" + index.text + "]")
	case ir.OpMin, ir.OpMax:
		for operands[0].Op == e.Op && operands[0].Span == e.Span {
			operands = append([]*ir.Expr{operands[0].Args[0], operands[0].Args[1]}, operands[1:]...)
		}
	case ir.OpRange, ir.OpInRange:
		if step, ok := e.Last().ConstInt(); ok && step == 1 {
			operands = operands[:len(operands)-1]
		}
	}
	const mostArguments = 50 // a function has only 250 registers
	parts := f.operands(operands)
	switch {
	case len(parts) <= mostArguments:
		return call(runtimeFunctions[e.Op], parts...)
	case e.Op == ir.OpText:
		return call("join", braced(parts), `""`)
	}
	return call(runtimeFunctions[e.Op], braced(parts))
}

func (f *function) operands(args []*ir.Expr) []string {
	parts := make([]string, len(args))
	for i, arg := range args {
		parts[i] = f.expr(arg).text
	}
	return parts
}

// constant goes back to the source for a number, as the resolver has already worked out `100 * 1.15`.
func (f *function) constant(e *ir.Expr) code {
	if e.Value.Kind() == value.KindNumber {
		node, err := (syntax.Reader{}).ParseExpr(&diag.File{Text: "(" + e.Span.Source() + ")"})
		if err == nil {
			c, x, ok := asWritten(node)
			if ok && fitsDoubles(x) && value.Same(value.Number(x), e.Value) {
				return c
			}
		}
	}
	c, _ := literal(e.Value, f.tableOf) // what cannot be written fails when it is used
	return c
}

// asWritten returns the code and the value of arithmetic on literal numbers, if every step of it is exact in Lua.
func asWritten(node syntax.Node) (c code, x num.Num, ok bool) {
	switch node := node.(type) {
	case *syntax.Paren:
		return asWritten(node.Inner)
	case *syntax.Binary:
		a, x, leftOK := asWritten(node.Left)
		b, y, rightOK := asWritten(node.Right)
		quotient, err := x.Div(y)
		step, known := map[string]struct {
			op     ir.Op
			result num.Num
		}{"+": {ir.OpAdd, x.Add(y)}, "-": {ir.OpSub, x.Sub(y)}, "*": {ir.OpMul, x.Mul(y)}, "/": {ir.OpDiv, quotient}}[node.Op]
		return operators[step.op].onNumbers(a, b), step.result, leftOK && rightOK && known && err == nil && fitsDoubles(step.result)
	}
	x, err := num.Parse(node.Where().Source())
	c, _ = numberLiteral(x)
	return c, x, err == nil && fitsDoubles(x)
}

// onNumbers sees that one operand is the runtime's, so that Lua does not use its own arithmetic.
func (o operator) onNumbers(a, b code) code {
	if b.isPlain {
		a = a.exact()
	}
	return o.between(a, b)
}

func (o operator) between(a, b code) code {
	left, right := o.binds, o.binds+1
	if o.binds == bindsPower {
		left, right = right, bindsUnary
	}
	return code{text: a.at(left) + " " + o.symbol + " " + b.at(right), binds: o.binds}
}

func negated(c code) code { return code{text: "not " + c.at(bindsPower), binds: bindsUnary} }

// number returns an operand that Lua's arithmetic can take.
func (f *function) number(e *ir.Expr) code {
	if f.kinds.of(e).within(numbers) {
		return f.expr(e)
	}
	return call("N", f.expr(e).text)
}

func (f *function) condition(e *ir.Expr) code {
	if f.kinds.of(e).within(booleans) {
		return f.expr(e)
	}
	return call("truth", f.expr(e).text)
}

func (f *function) arithmetic(e *ir.Expr) code {
	if e.Op == ir.OpAdd && !f.kinds.of(e).within(numbers) {
		a, b := f.expr(e.Args[0]), f.expr(e.Args[1])
		both := f.kinds.of(e.Args[0]) | f.kinds.of(e.Args[1])
		switch both {
		case texts:
			return operator{"..", bindsConcatenation}.between(a, b)
		case lists:
			return operators[e.Op].between(a, b)
		}
		return call("plus", a.text, b.text)
	}
	return operators[e.Op].onNumbers(f.number(e.Args[0]), f.number(e.Args[1]))
}

func (f *function) comparison(e *ir.Expr) code {
	is := operator{comparisons[e.Holds], bindsComparison}
	both := f.kinds.of(e.Args[0]) | f.kinds.of(e.Args[1])
	isEquality := is.symbol == "==" || is.symbol == "~="
	if !isEquality && both.within(numbers|booleans) {
		return is.between(f.number(e.Args[0]).exact(), f.number(e.Args[1]).exact())
	}
	a, b := f.expr(e.Args[0]), f.expr(e.Args[1])
	switch {
	case !isEquality:
		return is.between(call("compare", a.text, b.text), prefix("0"))
	case both == texts || both == booleans:
		return is.between(a, b)
	case is.symbol == "==":
		return call("equal", a.text, b.text)
	}
	return negated(call("equal", a.text, b.text))
}

// conditional writes a short `if` with Lua's `and` and `or`, which serve unless the first arm may be false.
func (f *function) conditional(e *ir.Expr) code {
	if f.kinds.of(e.Args[1])&booleans != 0 || e.Args[2].Op == ir.OpIf {
		return f.enclosed(e)
	}
	first := operators[ir.OpAnd].between(f.condition(e.Args[0]), f.expr(e.Args[1]).exact())
	return operators[ir.OpOr].between(first, f.expr(e.Args[2]).exact())
}

// mention writes a use of a definition, in a model with the call's replacements.
func (f *function) mention(e *ir.Expr) code {
	model, arguments := "m", e.Arguments()
	if len(e.Swapped) > 0 {
		var replacements []string
		for i, target := range e.Swapped {
			key := strings.TrimPrefix(member("", f.names[target]), ".")
			replacements = append(replacements, key+" = "+f.replacement(target, e.Args[len(arguments)+i]))
		}
		model = call("with", "m", braced(replacements)).text
	}
	name := f.names[e.Def]
	switch {
	case f.isRolledAgain(e) && f.reachesAny(e, f.open):
		return f.read(call("roll.afresh", model).text, e.Def)
	case f.hasPlays && f.isRolledAgain(e):
		return call("roll.again", model, quoted(name))
	case e.Def.Kind != ir.DefFunction:
		return f.read(model, e.Def)
	case isIdentifier(name):
		return call(model+":"+name, f.operands(arguments)...)
	}
	return call("apply", append([]string{model, quoted(name)}, f.operands(arguments)...)...)
}

// replacement writes a definition's new value. A function's new body sees the caller's model, and not the one that it is put in.
func (f *function) replacement(target *ir.Def, e *ir.Expr) string {
	if target.Kind != ir.DefFunction {
		return f.expr(e).text
	}
	return f.closure(append([]string{"_"}, f.declare(target.Params)...), func() { f.result(e) })
}

func (f *function) read(model string, def *ir.Def) code {
	if f.isDeep[def] {
		return call("value_of", model, quoted(f.names[def]))
	}
	return prefix(member(model, f.names[def]))
}
