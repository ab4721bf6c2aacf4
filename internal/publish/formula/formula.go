// Package formula typesets a model's definition, with those that it uses and a key to its symbols.
//
// It works from the syntax tree, in which numbers and conditions stand as they were written, and learns from the
// typed form only what each name means. Every equation is set twice: once to find which definitions and variables
// appear, and again with the symbols that could then be chosen (symbols.go).
package formula

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/lang/syntax"
	"github.com/savant/savant/internal/table/write"
)

// Format is a notation.
type Format string

// The formats.
const (
	LaTeX    Format = "latex"    // one expression for maths mode, key and all
	Wikitext Format = "wikitext" // <math> tags, and the key as a table
	MathML   Format = "mathml"   // <math> elements, and the key as an HTML table
)

var formatNames = map[string]Format{
	"latex": LaTeX, "tex": LaTeX, "wikitext": Wikitext, "wiki": Wikitext, "mathml": MathML, "html": MathML, "htm": MathML,
}

// Set reads a format's name, or the extension of a file in it. Its error says what is wanted.
func (f *Format) Set(name string) error {
	*f = formatNames[strings.ToLower(name)]
	if *f == "" {
		return errors.New("latex, wikitext or mathml")
	}
	return nil
}

// Request says what to typeset.
type Request struct {
	Name   string
	Format Format // LaTeX by default
	Colour bool   // give the inputs of each group a colour
	Depth  int    // the levels of definitions to write out, of which Name's is the first; 0 for all
}

// sheet is the equations of one request.
type sheet struct {
	model   *resolve.Model
	graph   *ir.Graph
	sources map[diag.Span]*syntax.Definition // by the span of the name
	parsed  map[*diag.File]bool

	defs    []*ir.Def // those that appear, in order
	depths  map[*ir.Def]int
	depth   int // of the equation in hand
	inlined int // the calls that have been written out in it
	symbols map[*ir.Def]box
	taken   map[string]bool // the names that appear as they are
}

func newSheet(model *resolve.Model) *sheet {
	return &sheet{
		model: model, graph: ir.NewGraph(nil), sources: map[diag.Span]*syntax.Definition{}, parsed: map[*diag.File]bool{},
		depths: map[*ir.Def]int{}, symbols: map[*ir.Def]box{}, taken: map[string]bool{},
	}
}

// Names lists the definitions that have a formula.
func Names(model *resolve.Model) []string {
	s := newSheet(model)
	return slices.DeleteFunc(slices.Clone(model.Names()), func(name string) bool {
		definition := model.Definition(name)
		return definition == nil || s.source(definition.Def) == nil
	})
}

// Typeset writes a definition.
func Typeset(model *resolve.Model, request Request) (string, error) {
	definition := model.Definition(request.Name)
	if definition == nil {
		return "", diag.Unplaced("the model defines no `%s`", request.Name).Suggest(request.Name, model.Names())
	}
	s := newSheet(model)
	if s.source(definition.Def) == nil {
		return "", diag.Errorf(definition.Def.Span, "`%s` is an input, a data table or a process, so it has no formula", request.Name).
			WithHint("name a definition that is written with `=`")
	}
	s.symbol(definition.Def)
	s.equations(request.Depth)
	key := s.chooseSymbols(request.Colour)
	equations := s.equations(request.Depth)
	if markup, ok := layouts[request.Format]; ok {
		return markup.write(equations, key), nil
	}
	return latex(equations, key), nil
}

// source returns nil for what is not written as `name = body`.
func (s *sheet) source(def *ir.Def) *syntax.Definition {
	file := def.Span.File
	if def.Kind == ir.DefInput || def.Kind == ir.DefData {
		return nil
	}
	if file != nil && !s.parsed[file] {
		s.parsed[file] = true
		reader := syntax.Reader{Limits: budget.FileLimits{Source: math.MaxInt, Nesting: math.MaxInt}}
		tree, _ := reader.Parse(file) // it has been read once already
		for _, decl := range tree.Decls {
			definition, ok := decl.(*syntax.Definition)
			if ok && definition.Body != nil {
				s.sources[definition.Name.Span] = definition
			}
		}
	}
	return s.sources[def.Span]
}

// equations sets each definition that appears, and so finds the next ones.
func (s *sheet) equations(mostDepth int) (lines []box) {
	for i := 0; i < len(s.defs); i++ {
		def := s.defs[i]
		s.depth, s.inlined = s.depths[def], 0
		source := s.source(def)
		if source == nil || mostDepth > 0 && s.depth > mostDepth {
			continue
		}
		inner, left := s.enter(def), s.symbol(def)
		if source.IsFunction {
			var params []box
			for _, param := range def.Params {
				params = append(params, inner.variable(param.Name))
			}
			left = applied(left, params...)
		}
		lines = append(lines, row(bindsLoosely, left, sign("="), inner.expr(source.Body).at(bindsOpen)))
	}
	return lines
}

// scope is the body of one definition.
type scope struct {
	*sheet
	mentions  map[diag.Span]*ir.Expr
	variables map[string]box // its parameters and variables; where it is inlined, its arguments
}

func (s *sheet) enter(def *ir.Def) *scope {
	inner := &scope{s, map[diag.Span]*ir.Expr{}, map[string]box{}}
	for e := range ir.Nodes(def.Body) {
		if e.Def != nil {
			inner.mentions[e.Span] = e
		}
	}
	return inner
}

func (s *scope) variable(name string) box {
	if _, known := s.variables[name]; !known {
		s.variables[name], s.taken[name] = word(name), true
	}
	return s.variables[name]
}

// latex puts the equations and the key in one expression.
func latex(equations []box, key []entry) string {
	var lines []string
	for _, equation := range equations {
		lines = append(lines, equation.tex)
	}
	var rows [][]box
	for _, e := range key {
		rows = append(rows, []box{e.symbol, text(e.meaning)})
	}
	lines = append(lines, strings.ReplaceAll(stack(rows...).tex, `\\ `, "\\\\\n"))
	whole := "\\begin{aligned}\n& " + strings.Join(lines, " \\\\\n& ") + "\n\\end{aligned}\n"
	// Many sites pass their pages through a template engine, which would act on a double brace.
	for strings.Contains(whole, "{{") {
		whole = strings.ReplaceAll(whole, "{{", "{ {")
	}
	return whole
}

// layout is how a markup holds equations and a table.
type layout struct {
	markup                           string
	notation                         func(box) string
	equation, opening, line, closing string
}

var layouts = map[Format]layout{
	Wikitext: {
		"wikitext", func(b box) string { return b.tex }, `<math display="block">`,
		"{| class=\"wikitable\"\n", "|-\n| <math>%s</math> || %s\n", "|}\n",
	},
	MathML: {
		"html", func(b box) string { return b.mathML }, `<math display="block" style="margin: 0.75em 0">`,
		"<table>\n", "<tr><td><math>%s</math></td><td>%s</td></tr>\n", "</table>\n",
	},
}

func (l layout) write(equations []box, key []entry) string {
	var b strings.Builder
	for _, equation := range equations {
		b.WriteString(l.equation + l.notation(equation) + "</math>\n")
	}
	formats := write.Formats()
	escape := formats[slices.IndexFunc(formats, func(f write.Format) bool { return f.Name == l.markup })].Escape
	b.WriteString(l.opening)
	for _, e := range key {
		fmt.Fprintf(&b, l.line, l.notation(e.symbol), escape(e.meaning))
	}
	return b.String() + l.closing
}
