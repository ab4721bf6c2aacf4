package lua

// Dice are slow in Lua. So an expression is hard if it rolls, takes a statistic, or
// uses a hard function. Hardness rises through the tree until it meets a node
// with one value and no free variables, and that node becomes a look-up table.
// Above it, Lua takes over again. A random result is a table as a whole.
//
// A table has forgotten the definitions between it and its keys. So a call that
// replaces one of those is hard too. Where no table can be made, see play.go.

import (
	"context"
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/sweep"
)

type plan struct {
	ctx     context.Context
	model   *resolve.Model
	graph   *ir.Graph
	request Request

	hard        map[*ir.Def]bool
	hardDefault map[*ir.Def]bool
	tables      map[*ir.Expr]*lookup
	values      map[*ir.Def][]value.Value // all that a key can be; nil if they are too many to list
	covered     map[*ir.Def]bool          // the user has listed its values
	visited     map[*ir.Def]bool          // in this round
	open        map[*ir.Expr]bool         // the rolls that the runtime need not play one by one
	changed     bool                      // in this round
	hasPlays    bool                      // something that involves chance has no table
}

func newPlan(ctx context.Context, model *resolve.Model, graph *ir.Graph, request Request) *plan {
	if request.MaxEntries == 0 {
		request.MaxEntries = DefaultMaxEntries
	}
	return &plan{
		ctx: ctx, model: model, graph: graph, request: request,
		hard: map[*ir.Def]bool{}, covered: map[*ir.Def]bool{}, hardDefault: map[*ir.Def]bool{},
		open: map[*ir.Expr]bool{}, tables: map[*ir.Expr]*lookup{}, values: map[*ir.Def][]value.Value{},
	}
}

// abort is the panic that ends an export whose context has ended.
type abort struct{}

func (p *plan) heedDeadline() {
	if p.ctx.Err() != nil {
		panic(abort{})
	}
}

// cover has look-up tables keyed by just these values of a name.
func (p *plan) cover(axis *sweep.Axis) error {
	if axis.Len() > p.request.MaxEntries {
		return diag.Unplaced("`%s` has %d values, and a look-up table at most %d entries", axis.Name, axis.Len(), p.request.MaxEntries).
			WithHint("give it fewer").WithRemedy(diag.Raise("entries"))
	}
	def := p.model.Definition(axis.Name).Def
	p.values[def], p.covered[def] = nil, true
	for i := range axis.Len() {
		p.values[def] = append(p.values[def], axis.At(i))
	}
	return nil
}

// isOpen reports whether the module's users can give the definition a value.
func (p *plan) isOpen(def *ir.Def) bool {
	named := p.model.Definition(def.Name)
	return def.Kind == ir.DefInput && p.graph.Body(def) == def.Body && named != nil && named.Def == def
}

// isFollower reports whether an input has a default of its own until another model's input of its name is given.
func (p *plan) isFollower(def *ir.Def) bool {
	return def.Shares != nil && p.graph.Body(def) == def.Body
}

// settle decides what is hard, and fills the tables. Only recursion needs more than one round.
func (p *plan) settle(results []result) {
	roots := defsOf(results)
	for p.changed = true; p.changed; {
		p.changed, p.visited = false, map[*ir.Def]bool{}
		for _, root := range roots {
			p.visit(root)
		}
		for _, table := range p.reach(roots...).tables {
			if table.obstacle != "" {
				p.visitAllUnder(table.query)
			}
		}
		for _, root := range roots {
			if p.hard[root] {
				p.visitAllUnder(root)
			}
		}
	}
	for _, r := range results {
		if body := p.graph.Body(r.def); p.hard[r.def] {
			table := p.newLookup(&ir.Expr{Op: ir.OpName, Span: body.Span, Type: r.def.Type, Def: r.def}, r.name)
			table.at, table.isResult, table.format = body, true, r.format
			p.tables[body] = table
		}
	}
	p.playWhatHasNoTable(roots)
	for _, table := range p.reach(roots...).tables {
		p.fill(table)
	}
}

func defsOf(results []result) (defs []*ir.Def) {
	for _, r := range results {
		defs = append(defs, r.def)
	}
	return defs
}

// visitAllUnder looks into what a table would hide, in case it has to be played.
func (p *plan) visitAllUnder(def *ir.Def) {
	p.descend(p.graph.Body(def), func(mention *ir.Expr) bool {
		p.visit(mention.Def)
		return true
	})
}

// visit reports whether a definition is hard.
func (p *plan) visit(def *ir.Def) bool {
	if !p.visited[def] {
		p.visited[def] = true
		ir.Annotate(p.graph.Body(def))
		hard := p.isHard(p.graph.Body(def), def)
		switch {
		case p.isOpen(def):
			p.hardDefault[def] = hard
		case hard && !p.hard[def]:
			p.hard[def], p.changed = true, true
		}
	}
	return p.hard[def]
}

func (p *plan) isHard(e *ir.Expr, within *ir.Def) bool {
	if p.tables[e] != nil {
		return false
	}
	p.heedDeadline()
	hard := !isSupported(e.Op)
	for i := 0; i < len(e.Args) && !hard; i++ {
		hard = p.isHard(e.Args[i], within)
	}
	hard = hard || e.Def != nil && (p.visit(e.Def) || p.replacesWhatIsForgotten(e))
	if !hard || e.Op.IsStatement() || len(e.Free) > 0 || !p.hasOneValue(e) {
		return hard
	}
	name := e.Span.Source()
	if e == p.graph.Body(within) {
		name = within.Name
	}
	p.tables[e], p.changed = p.newLookup(e, name), true
	return false
}

// hasOneValue errs toward no.
func (p *plan) hasOneValue(e *ir.Expr) bool {
	one := true
	ir.WalkShared(e, func(node *ir.Expr) {
		one = one && !node.Op.IsRoll() && (node.Def == nil || !p.graph.MayRoll(node.Def) || p.isOpen(node.Def))
	})
	isHardName := e.Def != nil && e.Def.Kind != ir.DefFunction && len(e.Swapped) == 0
	return one && (isSupported(e.Op) || e.Op.IsStatistic()) && !isHardName && !p.mayHoldPool(e)
}

// mayHoldPool errs toward yes. Lua would take a pool for a list, so the table must go above it.
func (p *plan) mayHoldPool(e *ir.Expr) bool {
	if e.Type.IsNumeric() || e.Type.Is(value.KindText) {
		return false
	}
	return p.anyUnder(e, func(node *ir.Expr) bool { return node.Op.IsPooled() })
}

// anyUnder reports whether a node of e, or of a definition that it depends on, passes a test.
func (p *plan) anyUnder(e *ir.Expr, test func(*ir.Expr) bool) bool {
	found := ir.Any(e, test)
	p.descend(e, func(mention *ir.Expr) bool {
		found = found || ir.Any(p.graph.Body(mention.Def), test)
		return !found
	})
	return found
}

func (p *plan) replacesWhatIsForgotten(call *ir.Expr) bool {
	if len(call.Swapped) == 0 {
		return false
	}
	return slices.ContainsFunc(p.reach(call.Def).tables, func(table *lookup) bool {
		return slices.ContainsFunc(call.Swapped, func(target *ir.Def) bool {
			return !slices.Contains(table.keys, target) && p.graph.Reaches(table.query, target, table.keys)
		})
	})
}

// reached is what the Lua code of some results needs, each after what it uses.
type reached struct {
	defs   []*ir.Def
	tables []*lookup
}

func (p *plan) reach(roots ...*ir.Def) reached {
	var all reached
	seen := map[*ir.Def]bool{}
	var visit func(def *ir.Def)
	visit = func(def *ir.Def) {
		if seen[def] {
			return
		}
		seen[def] = true
		tables, used := p.uses(def)
		all.tables = append(all.tables, tables...)
		for _, other := range used {
			visit(other)
		}
		all.defs = append(all.defs, def)
	}
	for _, root := range roots {
		visit(root)
	}
	return all
}

// walk visits the nodes of a definition that become Lua, which are those down to its tables.
func (p *plan) walk(def *ir.Def, visit func(*ir.Expr)) {
	p.heedDeadline()
	if p.hasNoDefault(def) {
		return
	}
	ir.Walk(p.graph.Body(def), func(e *ir.Expr) bool {
		visit(e)
		return p.tables[e] == nil
	})
}

// hasNoDefault reports whether an input must be given, because Lua cannot work its default out.
func (p *plan) hasNoDefault(def *ir.Def) bool {
	return p.isOpen(def) && p.hardDefault[def]
}

// uses returns the tables and the definitions that the Lua code of a definition names.
func (p *plan) uses(def *ir.Def) (tables []*lookup, defs []*ir.Def) {
	p.walk(def, func(e *ir.Expr) {
		if table := p.tables[e]; table != nil {
			tables = append(tables, table)
			defs = append(defs, table.keys...)
		} else if e.Def != nil {
			defs = append(defs, e.Def)
		}
	})
	return tables, defs
}

// obstacle says why some definitions cannot all be exported, or is "".
func (p *plan) obstacle(defs ...*ir.Def) string {
	for _, table := range p.reach(defs...).tables {
		if table.obstacle != "" {
			return table.obstacle
		}
	}
	return ""
}
