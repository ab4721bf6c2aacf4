package link

// A call such as `hit(bonus = n + d4)` runs hit, and everything between hit
// and bonus, with another definition of bonus. Those definitions are copied,
// and what the replacement needs from the caller (here n) reaches the copies
// as extra parameters. The replacement's own dice stay in it, so that a
// statistic inside hit ranges over them.

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// swap is a definition's replacement.
type swap struct {
	id       int
	target   *ir.Def
	body     *ir.Expr  // written in terms of captures
	captures []*ir.Var // the values that it takes from the caller
	outer    scope     // the caller's replacements, for the calls in body
	depth    int       // of swaps inside outer
}

// scope is the replacements in force, in the order of their ids.
type scope []*swap

type instanceKey struct {
	def   *ir.Def
	scope string
}

type swapKey struct {
	site     *ir.Expr
	captured string
	outer    string
	variant  int
}

// Recursion can nest replacements without end. These limits are far above what a finite nesting needs.
const (
	mostSwapDepth = 12
	mostSwaps     = 20_000
)

func (s scope) key() string {
	var key []byte
	for _, swap := range s {
		key = fmt.Appendf(key, "%d,", swap.id)
	}
	return string(key)
}

func (s scope) find(def *ir.Def) *swap {
	for _, swap := range s {
		if swap.target == def {
			return swap
		}
	}
	return nil
}

// parameters returns the captured values that code under these replacements needs.
func (s scope) parameters() ir.VarSet {
	var params ir.VarSet
	for _, swap := range s {
		params = params.With(swap.captures...).With(swap.outer.parameters()...)
	}
	return params
}

// encloses reports whether one of the replacements is written in a scope that holds inner.
func (s scope) encloses(inner *swap) bool {
	return slices.ContainsFunc(s, func(swap *swap) bool {
		return slices.Contains(swap.outer, inner) || swap.outer.encloses(inner)
	})
}

// affecting returns the replacements that can change def.
func (l *linker) affecting(def *ir.Def, s scope) scope {
	if own := s.find(def); own != nil {
		return scope{own}
	}
	return slices.DeleteFunc(slices.Clone(s), func(swap *swap) bool { return !l.graph.DependsOn(def, swap.target) })
}

// instance returns the copy of def for a scope that holds only what affects it.
func (l *linker) instance(def *ir.Def, s scope) *ir.Def {
	key := instanceKey{def, s.key()}
	if known := l.instances[key]; known != nil {
		return known
	}
	copied := *def
	copied.Origin, copied.Params = def, slices.Concat(def.Params, s.parameters())
	// Only a recursive call sees these before they are worked out.
	copied.Cost, copied.MayRecurse = ir.Costly, true
	l.instances[key] = &copied

	if own := s.find(def); own != nil {
		copied.Body = l.copy(own.body, own.outer)
	} else if s.find(def.Shares) != nil {
		copied.Body = l.copy(&ir.Expr{Op: ir.OpName, Span: def.Span, Type: def.Type, Def: def.Shares}, s)
	} else if i := slices.Index(l.variables, cmp.Or(def.Shares, def)); i >= 0 {
		copied.Body = &ir.Expr{Op: ir.OpVariable, Span: def.Span, Type: def.Type, Index: i, Args: []*ir.Expr{l.fallback(def, s)}}
	} else {
		copied.Body = l.copy(l.graph.Body(def), s)
	}
	copied.Mentions = mentions(copied.Body)
	copied.MayRecurse = slices.ContainsFunc(copied.Mentions, func(used *ir.Def) bool { return used.MayRecurse })
	l.defs = append(l.defs, &copied)
	return &copied
}

// fallback returns what a variable is while it is not set.
func (l *linker) fallback(def *ir.Def, s scope) *ir.Expr {
	if !l.graph.MayRoll(def) {
		return l.copy(l.graph.Body(def), s)
	}
	return &ir.Expr{Op: ir.OpFail, Span: def.Span, Value: value.Text("`" + def.Name + "` needs a value here, as its default is random")}
}

func mentions(e *ir.Expr) []*ir.Def {
	var defs []*ir.Def
	seen := map[*ir.Def]bool{}
	for node := range ir.Nodes(e) {
		if node.Def != nil && !seen[node.Def] {
			seen[node.Def] = true
			defs = append(defs, node.Def)
		}
	}
	return defs
}

// copy returns e with each definition in it replaced by its instance.
func (l *linker) copy(e *ir.Expr, s scope) *ir.Expr {
	if e.Def != nil {
		return l.reference(e, s)
	}
	copied := e.Map(func(arg *ir.Expr) *ir.Expr { return l.copy(arg, s) })
	if e.Op.IsStatistic() {
		copied.Mentions = mentions(copied)
	}
	return copied
}

// reference links a mention or a call, passing on the captured values that its instance needs.
func (l *linker) reference(e *ir.Expr, s scope) *ir.Expr {
	linked := &ir.Expr{Op: e.Op, Span: e.Span, Type: e.Type}
	for _, arg := range e.Arguments() {
		linked.Args = append(linked.Args, l.copy(arg, s))
	}
	inner, captured := l.enter(e, s)
	inner = l.affecting(e.Def, inner)
	linked.Def = l.instance(e.Def, inner)
	for _, param := range inner.parameters() {
		if from, isNew := captured[param]; isNew {
			linked.Args = append(linked.Args, l.copy(from, s))
		} else {
			linked.Args = append(linked.Args, e.NewRead(param))
		}
	}
	return linked
}

// enter returns the scope inside a call, and the caller's expression for each newly captured value.
func (l *linker) enter(call *ir.Expr, s scope) (scope, map[*ir.Var]*ir.Expr) {
	if len(call.Swapped) == 0 {
		return s, nil
	}
	sites := call.Replacements()
	inherited := slices.DeleteFunc(slices.Clone(s), func(swap *swap) bool { return slices.Contains(call.Swapped, swap.target) })
	drafts := make(scope, len(sites))
	sources := make([][]*ir.Expr, len(sites))
	for i, site := range sites {
		drafts[i], sources[i] = l.draft(call.Swapped[i], site, s)
		if drafts[i].depth > mostSwapDepth || drafts[i].depth > 0 && len(l.swaps) > mostSwaps {
			l.report(diag.Errorf(site.Span, "this replacement is nested in itself without end").
				WithHint("pass the value as a function's parameter, or write the rule as a `process`"))
			return nil, nil
		}
	}
	inner := slices.Clone(inherited)
	all := slices.Concat(inherited, drafts)
	captured := map[*ir.Var]*ir.Expr{}
	for i, draft := range drafts {
		swap := l.intern(draft, sites[i], sources[i], all)
		for j, v := range swap.captures {
			captured[v] = sources[i][j]
		}
		inner = append(inner, swap)
	}
	slices.SortFunc(inner, func(a, b *swap) int { return a.id - b.id })
	return inner, captured
}

// intern returns the known swap that equals draft, so that recursion comes back to the same instances.
// It passes over one whose captured values are still needed by the replacements in force.
func (l *linker) intern(draft *swap, site *ir.Expr, sources []*ir.Expr, inForce scope) *swap {
	key := swapKey{site: site, outer: draft.outer.key()}
	for _, source := range sources {
		key.captured += fmt.Sprintf("%p", source)
	}
	for ; l.swaps[key] != nil; key.variant++ {
		if !inForce.encloses(l.swaps[key]) {
			return l.swaps[key]
		}
	}
	draft.id = len(l.swaps)
	l.swaps[key] = draft
	return draft
}

// draft splits a replacement into its own rolls and the parts that the caller evaluates, which it also returns.
func (l *linker) draft(target *ir.Def, site *ir.Expr, s scope) (*swap, []*ir.Expr) {
	draft := &swap{target: target}
	var sources []*ir.Expr
	capture := func(e *ir.Expr, like ir.Var) *ir.Expr {
		sources = append(sources, e)
		draft.captures = append(draft.captures, &like)
		return e.NewRead(&like)
	}
	if target.Kind != ir.DefFunction && !l.rollsItself(site, s) {
		draft.body = capture(site, ir.Var{Name: target.Name, Span: site.Span, Type: site.Type})
		return draft, sources
	}
	own := ir.Bound(site).With(target.Params...)
	var split func(e *ir.Expr, shared bool) *ir.Expr
	split = func(e *ir.Expr, shared bool) *ir.Expr {
		switch {
		case e.Op == ir.OpLocal && !own.Has(e.Var):
			return capture(e, *e.Var)
		case e.Op == ir.OpName && shared && (l.graph.MayRoll(e.Def) || len(l.affecting(e.Def, s)) > 0):
			return capture(e, ir.Var{Name: e.Def.Name, Span: e.Span, Type: e.Type})
		case e.Def != nil:
			draft.outer = append(draft.outer, l.affecting(e.Def, s)...)
		}
		i := -1
		return e.Map(func(arg *ir.Expr) *ir.Expr { i++; return split(arg, shared && !e.Encloses(i)) })
	}
	draft.body = split(site, true)
	slices.SortFunc(draft.outer, func(a, b *swap) int { return a.id - b.id })
	draft.outer = slices.Compact(draft.outer)
	for _, outer := range draft.outer {
		draft.depth = max(draft.depth, outer.depth+1)
	}
	return draft, sources
}

// rollsItself reports whether e may roll anything besides the named rolls that it mentions.
func (l *linker) rollsItself(e *ir.Expr, s scope) bool {
	rolls := l.graph.HasOwnDice(e)
	ir.WalkShared(e, func(node *ir.Expr) {
		rolls = rolls || node.Op == ir.OpCall &&
			slices.ContainsFunc(l.affecting(node.Def, s), func(swap *swap) bool { return swap.body.Op != ir.OpLocal })
	})
	return rolls
}
