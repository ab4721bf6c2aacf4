package resolve

import (
	_ "embed" // for the library's text
	"sync"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
)

//go:embed library.savant
var libraryText string

var loadedLibrary struct {
	sync.Once
	*module
}

// library returns the functions that are written in Savant. They are read when a name is first found nowhere else.
func library() *module {
	loadedLibrary.Do(func() {
		l := Source{}.newLoader(nil)
		loadedLibrary.module = l.module(location{path: "library", builtin: true}, libraryText)
		l.declareAll(loadedLibrary.module)
		for _, e := range loadedLibrary.names {
			l.define(e)
			for node := range ir.Nodes(e.def.Body) {
				node.IgnoresZeros = node.Op == ir.OpFaces
			}
		}
		if len(l.errors) > 0 {
			panic(l.errors.Error())
		}
	})
	return loadedLibrary.module
}

// isPoolParameter holds for the names that the library keeps for its pools.
func isPoolParameter(v *ir.Var) bool { return v.Name == "p" || v.Name == "q" }

// callLibrary puts a library function's body in the place of its call, so that a mistake in it points at the user's text.
func (s *scope) callLibrary(node *syntax.Call, def *ir.Def) *ir.Expr {
	names := paramNames(def)
	arranged, others := arrange(node, names, len(names), usageOf(def))
	refuseOthers(others, def.Name, usageOf(def))
	checkComplete(node, arranged, names, usageOf(def))
	args := s.arguments(def, arranged)
	written := map[*ir.Var]diag.Span{}
	for i, param := range def.Params {
		written[param] = args[i].Span
		if !isPoolParameter(param) {
			continue
		}
		pool := wantPool(args[i])
		if pool.Op != ir.OpLocal {
			args[i] = ir.New(ir.OpAsPool, pool.Span, pool.Type, pool)
		}
	}
	var place func(e *ir.Expr) *ir.Expr
	place = func(e *ir.Expr) *ir.Expr {
		e = e.Map(place)
		if at, isArgument := written[e.Var]; isArgument {
			e.Span = at
		} else {
			e.Span = node.Span
		}
		if e.Op == ir.OpCall {
			return ir.Inline(e.Def.Params, place(e.Def.Body), e.Args)
		}
		return e
	}
	return ir.Inline(def.Params, place(def.Body), args)
}
