package ir

import (
	"fmt"
	"slices"
)

// Graph answers questions about the resolver's definitions, some of which may have new bodies.
type Graph struct {
	bodies  map[*Def]*Expr
	depends map[[2]*Def]bool
	rolls   map[*Def]bool
	// found numbers the searches that first came upon each definition. None reaches one that a later search found.
	found    map[*Def]int
	searches int
}

// NewGraph returns the graph in which each definition in bodies has that body in place of its own.
func NewGraph(bodies map[*Def]*Expr) *Graph {
	return &Graph{bodies: bodies, depends: map[[2]*Def]bool{}, rolls: map[*Def]bool{}, found: map[*Def]int{}}
}

// Body returns the definition's body in this graph.
func (g *Graph) Body(def *Def) *Expr {
	if body, ok := g.bodies[def]; ok {
		return body
	}
	if _, isSet := g.bodies[def.Shares]; isSet {
		return &Expr{Op: OpName, Span: def.Span, Type: def.Type, Def: def.Shares}
	}
	return def.Body
}

// DependsOn reports whether def is target, or reaches it other than through a call that replaces it.
func (g *Graph) DependsOn(def, target *Def) bool {
	pair := [2]*Def{def, target}
	answer, known := g.depends[pair]
	if !known {
		answer = g.Reaches(def, target, nil)
		g.depends[pair] = answer
	}
	return answer
}

// discover gives def and all that it mentions the number of the current search, unless they have one.
func (g *Graph) discover(def *Def) {
	if def == nil || g.found[def] != 0 {
		return
	}
	g.found[def] = g.searches
	g.discover(def.Shares)
	for e := range Nodes(g.Body(def)) {
		g.discover(e.Def)
	}
}

// Reaches is DependsOn for a call of def that replaces the given definitions.
func (g *Graph) Reaches(def, target *Def, replaced []*Def) bool {
	type visit struct {
		def      *Def
		replaced string
	}
	g.searches++
	g.discover(def)
	targetFound := g.found[target]
	if targetFound == 0 {
		return false
	}
	seen := map[visit]bool{}
	var search func(def *Def, replaced []*Def, key string) bool
	search = func(def *Def, replaced []*Def, key string) bool {
		if g.found[def] < targetFound {
			return false
		}
		if slices.Contains(replaced, def) || slices.Contains(replaced, def.Shares) || seen[visit{def, key}] || seen[visit{def, ""}] {
			return false
		}
		if answer, known := g.depends[[2]*Def{def, target}]; known && (!answer || len(replaced) == 0) {
			return answer
		}
		seen[visit{def, key}] = true
		found := def == target || def.Shares == target
		Walk(g.Body(def), func(e *Expr) bool {
			if !found && e.Def != nil {
				inner, innerKey := replaced, key
				for _, swapped := range e.Swapped {
					if !slices.Contains(inner, swapped) {
						inner, innerKey = append(slices.Clip(inner), swapped), fmt.Sprintf("%s%p", innerKey, swapped)
					}
				}
				found = search(e.Def, inner, innerKey)
			}
			return !found
		})
		if found {
			g.depends[[2]*Def{def, target}] = true
		}
		return found
	}
	if search(def, replaced, "") {
		return true
	}
	for visited := range seen {
		if visited.replaced == "" && len(replaced) == 0 {
			g.depends[[2]*Def{visited.def, target}] = false
		}
	}
	return false
}

// MayRoll reports whether def can be random. It errs toward yes, as it ignores what calls replace.
func (g *Graph) MayRoll(def *Def) bool {
	answer, known := g.rolls[def]
	if !known {
		answer = g.searchRoll(def, map[*Def]bool{})
		g.rolls[def] = answer
	}
	return answer
}

func (g *Graph) searchRoll(def *Def, seen map[*Def]bool) bool {
	if answer, known := g.rolls[def]; known || seen[def] {
		return answer
	}
	seen[def] = true
	found := false
	WalkShared(g.Body(def), func(e *Expr) {
		found = found || e.Op.IsRoll() || e.Def != nil && g.searchRoll(e.Def, seen)
	})
	return found
}

// HasOwnDice reports whether e may roll anything besides the named rolls that it mentions.
func (g *Graph) HasOwnDice(e *Expr) (has bool) {
	WalkShared(e, func(node *Expr) { has = has || node.Op.IsRoll() || node.Op == OpCall && g.MayRoll(node.Def) })
	return has
}

// ShareRoll reports whether a and b depend on a named roll in common.
func (g *Graph) ShareRoll(a, b *Expr) bool {
	behindA, behindB := map[*Def]bool{}, map[*Def]bool{}
	g.collectNamed(a, behindA)
	g.collectNamed(b, behindB)
	for def := range behindA {
		if behindB[def] && g.MayRoll(def) {
			return true
		}
	}
	return false
}

func (g *Graph) collectNamed(e *Expr, into map[*Def]bool) {
	WalkShared(e, func(node *Expr) {
		if node.Op == OpName && !into[node.Def] {
			into[node.Def] = true
			g.collectNamed(g.Body(node.Def), into)
		}
	})
}
