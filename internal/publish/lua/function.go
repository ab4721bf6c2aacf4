package lua

import (
	"fmt"
	"slices"
	"strings"

	"github.com/savant/savant/internal/lang/ir"
)

// A Lua function may have 200 locals, and an inner one may use 60 from outside it, the runtime's included.
const (
	mostLocals          = 150
	mostLocalsWithInner = 12
	spillTable          = "locals"
)

// function writes one definition's body.
type function struct {
	*writer
	lines    []string
	depth    int
	locals   map[*ir.Var]string
	comments []comment // those of the source that are still to come
	hasInner bool
	spills   bool // its variables are too many, and live in a table
}

// body returns the parameters of a definition's Lua function, and the lines inside it.
func (w *writer) body(def *ir.Def, e *ir.Expr) (params []string, lines string) {
	var f *function
	for _, spills := range []bool{false, true} {
		f = &function{writer: w, locals: map[*ir.Var]string{}, comments: commentsIn(def, e), spills: spills}
		params = append([]string{"m"}, f.declare(def.Params)...)
		if spills {
			f.line("local %s = {}", spillTable)
		}
		f.result(e)
		lines = strings.Join(f.lines, "\n")
		if len(f.locals) <= mostLocals && (!f.hasInner || len(f.locals) <= mostLocalsWithInner) {
			break
		}
	}
	return params, lines
}

func (f *function) line(format string, args ...any) {
	f.heedDeadline()
	margin := strings.Repeat("\t", f.depth)
	f.lines = append(f.lines, margin+strings.ReplaceAll(fmt.Sprintf(format, args...), "\n", "\n"+margin))
}

func (f *function) nested(write func()) {
	f.depth++
	write()
	f.depth--
}

// commentOn writes the comments that the source has up to the end of the line on which e ends.
func (f *function) commentOn(e *ir.Expr) {
	for len(f.comments) > 0 && e.Span.File == f.comments[0].file && f.comments[0].lineStart < e.Span.End {
		f.line("%s", asComment(f.comments[0].text))
		f.comments = f.comments[1:]
	}
}

// declare names variables, each apart from the others and from the runtime's.
func (f *function) declare(vars []*ir.Var) []string {
	var names []string
	for _, v := range vars {
		if f.locals[v] == "" {
			f.locals[v] = f.freshName(v.Name)
		}
		names = append(names, f.locals[v])
	}
	return names
}

func (f *function) freshName(wanted string) string {
	wanted = asIdentifier(wanted)
	if strings.Trim(wanted, "_") == "" {
		wanted = "value"
	}
	if !isIdentifier(wanted) || slices.Contains(reservedNames, wanted) {
		wanted = "the_" + wanted
	}
	taken := map[string]bool{}
	for _, name := range f.locals {
		taken[strings.TrimPrefix(name, spillTable+".")] = true
	}
	return unique(wanted, taken)
}

func unique(wanted string, taken map[string]bool) string {
	name := wanted
	for n := 2; taken[name]; n++ {
		name = fmt.Sprint(wanted, "_", n)
	}
	taken[name] = true
	return name
}

func (f *function) variable(v *ir.Var) string { return f.locals[v] }

// result writes the statements that return e. The runtime makes a plain number exact on its way out.
func (f *function) result(e *ir.Expr) { f.deliver(e, func(c code) code { return c }) }

func (f *function) deliver(e *ir.Expr, finish func(code) code) {
	switch {
	case f.tables[e] == nil && e.Op == ir.OpBlock:
		f.statements(e.Statements())
		f.deliver(e.Last(), finish)
	case f.tables[e] == nil && e.Op == ir.OpIf:
		f.branch(e, func(arm *ir.Expr) { f.deliver(arm, finish) })
	default:
		f.commentOn(e)
		f.line("return %s", finish(f.expr(e)).text)
	}
}

// branch writes a chain of conditions, with each short arm on the line of its condition.
func (f *function) branch(e *ir.Expr, write func(arm *ir.Expr)) {
	arm := func(opening string, body *ir.Expr) {
		f.line("%s", opening)
		at := len(f.lines) - 1
		f.nested(func() { write(body) })
		last := f.lines[len(f.lines)-1]
		if len(f.lines) == at+2 && len(f.lines[at])+len(last) < lineWidth && !strings.Contains(f.lines[at]+last, "\n") {
			f.lines = append(f.lines[:at], f.lines[at]+" "+strings.TrimSpace(last))
		}
	}
	start, op := len(f.lines), e.Op
	for keyword := "if"; e.Op == op && (keyword == "if" || f.tables[e] == nil); keyword = "elseif" {
		f.commentOn(e.Args[0])
		if keyword == "if" {
			start = len(f.lines)
		}
		arm(keyword+" "+f.condition(e.Args[0]).text+" then", e.Args[1])
		e = e.Args[2]
		if e.Op == ir.OpSeq && len(e.Args) == 1 && e.Args[0].Op == op {
			e = e.Args[0]
		}
	}
	if e.Op != ir.OpSeq || len(e.Args) > 0 {
		arm("else", e)
	}
	if len(f.lines) == start+1 {
		f.lines[start] += " end"
	} else {
		f.line("end")
	}
}

// statements writes the lines of a block. A variable that is first set inside an `if` or a loop is declared ahead of it.
func (f *function) statements(statements []*ir.Expr) {
	for _, s := range statements {
		var fresh []*ir.Var
		ir.Walk(s, func(e *ir.Expr) bool {
			if e.Op == ir.OpAssign && f.locals[e.Var] == "" && !slices.Contains(fresh, e.Var) {
				fresh = append(fresh, e.Var)
			}
			return e.Op.IsStatement()
		})
		names, declaration := f.declare(fresh), ""
		switch {
		case f.spills:
			for _, v := range fresh {
				f.locals[v] = spillTable + "." + f.locals[v]
			}
		case len(fresh) > 0 && s.Op == ir.OpAssign:
			declaration = "local "
		case len(fresh) > 0:
			f.line("local %s", strings.Join(names, ", "))
		}
		f.statement(s, declaration)
	}
}

func (f *function) statement(s *ir.Expr, declaration string) {
	switch s.Op {
	case ir.OpSeq:
		for _, inner := range s.Args {
			f.statement(inner, "")
		}
	case ir.OpAssign:
		f.commentOn(s)
		f.line("%s%s = %s", declaration, f.variable(s.Var), f.expr(s.Args[0]).exact().text)
	case ir.OpWhen:
		f.branch(s, func(arm *ir.Expr) { f.statement(arm, "") })
	case ir.OpFor:
		f.commentOn(s.Args[0])
		list := f.expr(s.Args[0]).text
		f.line("for %s in items(%s%s) do", strings.Join(f.declare(s.Vars), ", "), list, partsOfItem(s))
		f.nested(func() { f.statement(s.Args[1], "") })
		f.line("end")
	}
}

// partsOfItem returns the last argument of a loop that takes its items apart.
func partsOfItem(loop *ir.Expr) string {
	if len(loop.Vars) == 1 {
		return ""
	}
	return fmt.Sprint(", ", len(loop.Vars))
}

// closure returns an inner function with the lines that write makes.
func (f *function) closure(params []string, write func()) string {
	outer, depth := f.lines, f.depth
	f.lines, f.depth, f.hasInner = nil, 0, true
	write()
	inner := strings.Join(f.lines, "\n")
	f.lines, f.depth = outer, depth
	return asClosure(params, inner)
}

func asClosure(params []string, inner string) string {
	opening := "function(" + strings.Join(params, ", ") + ")"
	if strings.Contains(inner, "\n") || len(inner) > lineWidth/2 {
		return opening + "\n" + indented(inner) + "\nend"
	}
	return opening + " " + inner + " end"
}

// enclosed makes an expression of what needs statements.
func (f *function) enclosed(e *ir.Expr) code {
	return prefix("(" + f.closure(nil, func() { f.deliver(e, code.exact) }) + ")()")
}

func (f *function) comprehension(e *ir.Expr) code {
	list, condition := f.expr(e.Args[0]).text, e.Args[1]
	return prefix("each(" + list + ", " + f.closure(f.declare(e.Vars), func() {
		if ir.IsTrue(condition) {
			f.result(e.Args[2])
		} else {
			f.branch(e.NewNode(ir.OpWhen, nil, condition, e.Args[2], &ir.Expr{Op: ir.OpSeq}), f.result)
		}
	}) + partsOfItem(e) + ")")
}
