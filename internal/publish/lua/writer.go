package lua

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// writer writes a whole module.
type writer struct {
	*plan
	results []result
	needed  reached
	kinds   *inference
	names   map[*ir.Def]string
	inputOf map[*ir.Domain]string
	tableOf map[*value.Shape]string
	isDeep  map[*ir.Def]bool // it heads a long chain of definitions
	recurs  map[*ir.Def]bool
	out     strings.Builder
}

func newWriter(p *plan, results []result) *writer {
	w := &writer{
		plan: p, results: results, names: map[*ir.Def]string{}, inputOf: map[*ir.Domain]string{},
		tableOf: map[*value.Shape]string{}, isDeep: map[*ir.Def]bool{}, recurs: map[*ir.Def]bool{},
	}
	w.needed = p.reach(defsOf(results)...)
	w.measureChains()
	w.kinds = infer(p, w.needed.defs)
	w.addWhatIsOnlyNamed()
	w.giveNames()
	return w
}

// measureChains relies on each definition coming after those that it uses, so that one not yet measured is in a cycle.
func (w *writer) measureChains() {
	const longestChain = 40
	length := map[*ir.Def]int{}
	for _, def := range w.needed.defs {
		longest := 0
		_, uses := w.uses(def)
		for _, used := range uses {
			if length[used] == 0 {
				w.recurs[used], w.isDeep[used] = true, true
			}
			longest = max(longest, length[used])
		}
		length[def] = longest + 1
		w.isDeep[def] = w.isDeep[def] || longest > longestChain
	}
}

// addWhatIsOnlyNamed adds the inputs that no result depends on, so that a
// template may pass them all, and the data tables that inputs choose from.
func (w *writer) addWhatIsOnlyNamed() {
	add := func(def *ir.Def) {
		if !slices.Contains(w.needed.defs, def) {
			w.needed.defs, w.hardDefault[def] = append(w.needed.defs, def), def.Body.Op != ir.OpConst || w.graph.Body(def) != def.Body
		}
	}
	for _, input := range w.model.Inputs {
		add(w.model.Definition(input.Name).Def)
	}
	for _, def := range slices.Clone(w.needed.defs) {
		if def.Domain != nil && def.Domain.Kind == ir.DomainData {
			add(def.Domain.Source)
		}
	}
}

// shapeOfRows returns nil unless def is a data table that was read from a file.
func (w *writer) shapeOfRows(def *ir.Def) *value.Shape {
	items := def.Body.Value.Items()
	if def.Kind == ir.DefData && w.graph.Body(def) == def.Body && len(items) > 0 {
		return items[0].Shape()
	}
	return nil
}

// giveNames lets the model's own names stand, and sets those of the models that it uses apart from them.
func (w *writer) giveNames() {
	taken := map[string]bool{}
	for _, r := range w.results {
		w.names[r.def] = unique(r.name, taken)
	}
	for _, name := range w.model.Names() {
		if def := w.model.Definition(name).Def; w.names[def] == "" {
			w.names[def] = unique(strings.ReplaceAll(name, ".", "_"), taken)
		}
	}
	for _, def := range w.needed.defs {
		named := []*ir.Def{def}
		w.walk(def, func(e *ir.Expr) { named = append(named, e.Swapped...) })
		for _, def := range named {
			if w.names[def] == "" {
				w.names[def] = unique(def.Name, taken)
			}
		}
		if def.Domain != nil && w.inputOf[def.Domain] == "" {
			w.inputOf[def.Domain] = w.names[def]
		}
		if shape := w.shapeOfRows(def); shape != nil {
			w.tableOf[shape] = w.names[def]
		}
	}
	clear(taken)
	for _, table := range w.needed.tables {
		table.name = unique(table.name, taken)
	}
}
