package resolve

import (
	"path"
	"strings"

	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
)

// Rule is a definition, an input or a data table, as it is declared.
type Rule struct {
	Name string
	Decl syntax.Decl
	Def  *ir.Def
}

// Rules returns all that the model and the files that it uses declare.
// What a question cannot name comes last, qualified by the name of its file.
func (m *Model) Rules() (rules []Rule) {
	listed, taken, visited := map[*entry]bool{}, map[string]bool{}, map[*module]bool{}
	add := func(name string, e *entry) {
		if e.decl == nil || listed[e] {
			return
		}
		for taken[name] {
			name += "'"
		}
		listed[e], taken[name] = true, true
		rules = append(rules, Rule{name, e.decl, e.def})
	}
	for _, name := range m.Names() {
		add(name, m.root.find(name))
	}
	var visit func(*module)
	visit = func(used *module) {
		if visited[used] {
			return
		}
		visited[used] = true
		for _, name := range used.order {
			if e := used.names[name]; e.module == used {
				add(strings.TrimSuffix(path.Base(used.path), ".savant")+"."+name, e)
			}
		}
		for _, use := range used.uses {
			visit(use.module)
		}
	}
	visit(m.root)
	return rules
}
