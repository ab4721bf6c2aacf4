package resolve

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
)

// module is one file's names.
type module struct {
	location
	file    *syntax.Recovered // nil while the files that it uses are being read
	uses    []usage
	reaches map[*module]bool // the modules that it uses, directly or not
	names   map[string]*entry
	order   []string           // of names: its own, then those that it brings in
	modules map[string]*module // those used `as` a name
	hidden  []*entry           // what its own definitions keep it from bringing in
	clashes map[string]*entry  // a second meaning that a name is brought in with
}

type usage struct {
	decl   *syntax.Use
	module *module
}

// entry is a definition on its way from the syntax tree to the typed form.
type entry struct {
	def        *ir.Def
	decl       syntax.Decl
	module     *module
	doc        syntax.Doc
	group      *syntax.Group
	aliases    []string
	labels     ProcessLabels
	replacedBy string          // the file that stands in for a data table
	table      func() *ir.Expr // makes a data table, or fails
	redeclared bool            // an input that a model has taken over from one that it uses
	shares     *entry          // of an input with a default of its own: the declaration that users set
	started    bool
	soundness
}

// input returns the entry that a setting or a replacement of e goes to.
func (e *entry) input() *entry { return cmp.Or(e.shares, e) }

func newModule(at location) *module {
	return &module{
		location: at, reaches: map[*module]bool{},
		names: map[string]*entry{}, modules: map[string]*module{}, clashes: map[string]*entry{},
	}
}

func (m *module) add(name string, e *entry) {
	m.names[name] = e
	m.order = append(m.order, name)
}

func (m *module) use(decl *syntax.Use, used *module) {
	m.uses = append(m.uses, usage{decl, used})
	m.reaches[used] = true
	maps.Copy(m.reaches, used.reaches)
}

// arrange lists the modules afresh, after a use has been pointed at another.
func (l *loader) arrange(root *module) {
	l.modules = nil
	seen := map[*module]bool{}
	var visit func(m *module)
	visit = func(m *module) {
		if seen[m] {
			return
		}
		seen[m] = true
		uses := m.uses
		m.uses, m.reaches = nil, map[*module]bool{}
		for _, use := range uses {
			visit(use.module)
			m.use(use.decl, use.module)
		}
		l.modules = append(l.modules, m)
	}
	visit(root)
}

// find returns the entry for a name such as `bonus` or `rolls.bonus`, or nil.
func (m *module) find(name string) *entry {
	if prefix, rest, qualified := strings.Cut(name, "."); qualified && m.modules[prefix] != nil {
		return m.modules[prefix].find(rest)
	}
	return m.names[name]
}

func (m *module) qualifiedNames() []string {
	names := slices.Clone(m.order)
	for _, use := range m.uses {
		if use.decl.As == nil {
			continue
		}
		for _, name := range use.module.order {
			if own := m.names[name]; own == nil || own.input() != use.module.names[name].input() {
				names = append(names, use.decl.As.Name+"."+name)
			}
		}
	}
	return names
}

// declareAll fills in every module's names.
func (l *loader) declareAll(root *module) {
	for _, m := range l.modules {
		l.declareOwn(m)
	}
	l.shareInputs(root)
	for _, m := range l.modules {
		for _, use := range m.uses {
			l.meter.Spend(len(use.module.order))
			if !l.attempt(func() { m.bringIn(use) }) {
				l.lacksNames = true
			}
		}
		m.declareSkipped()
	}
}

func (l *loader) declareOwn(m *module) {
	var group *syntax.Group
	for _, decl := range m.file.Decls {
		l.meter.Spend(stepsPerNode)
		if heading, ok := decl.(*syntax.Group); ok {
			group = heading
		}
		l.attempt(func() { declare(m, decl, group) })
	}
}

func declare(m *module, decl syntax.Decl, group *syntax.Group) {
	e := &entry{decl: decl, module: m, def: &ir.Def{}}
	var name *syntax.Name
	switch decl := decl.(type) {
	case *syntax.Data:
		name, e.doc, e.def.Kind = decl.Name, decl.Doc, ir.DefData
	case *syntax.Input:
		name, e.doc, e.def.Kind, e.group = decl.Name, decl.Doc, ir.DefInput, group
	case *syntax.Process:
		name, e.doc = decl.Name, decl.Doc
		declareParams(e.def, decl.IsFunction, decl.Params)
	case *syntax.Definition:
		if decl.Body == nil {
			return
		}
		name, e.doc = decl.Name, decl.Doc
		declareParams(e.def, decl.IsFunction, decl.Params)
	default:
		return
	}
	if first := m.names[name.Name]; first != nil {
		fail(diag.Errorf(name.Span, "`%s` is defined twice", name.Name).WithNote(first.def.Span, "it is first defined here").
			WithHint("a name has one value: choose another name, or change a value step by step in a block `{ … }`"))
	}
	e.def.Name, e.def.Span, e.def.Label = name.Name, name.Span, e.doc.Label
	m.add(name.Name, e)
}

func declareParams(def *ir.Def, isFunction bool, params []*syntax.Param) {
	if isFunction {
		def.Kind = ir.DefFunction
	}
	for _, param := range params {
		def.Params = append(def.Params, &ir.Var{Name: param.Name.Name, Span: param.Name.Span, Repeatable: param.Repeatable})
	}
}

// bringIn makes a used model's inputs the user's, and without `as` all its other names too.
func (m *module) bringIn(use usage) {
	if as := use.decl.As; as != nil {
		if m.modules[as.Name] != nil || m.names[as.Name] != nil && m.names[as.Name].module == m {
			fail(diag.Errorf(as.Span, "`%s` already has another meaning in this file", as.Name).WithHint("choose another name after `as`"))
		}
		m.modules[as.Name] = use.module
	}
	for _, name := range use.module.order {
		e := use.module.names[name]
		switch known := m.names[name]; {
		case known == e || use.decl.As != nil && e.def.Kind != ir.DefInput:
		case known == nil:
			m.add(name, e)
		case known.input() == e.input():
			if e.shares == nil && known.module != m {
				m.names[name] = e
			}
		case known.module == m:
			m.hidden = append(m.hidden, e)
		default:
			m.clashes[name] = e
		}
	}
}
