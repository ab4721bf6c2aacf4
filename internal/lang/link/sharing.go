package link

// A definition can stay a call if every way from the question to the rolls
// behind it leads through it: in the graph of bare mentions, it dominates them.

import (
	"maps"
	"slices"

	"github.com/savant/savant/internal/lang/ir"
)

// sharing is the graph of the bare mentions of random definitions.
type sharing struct {
	rank map[*ir.Def]int
	uses map[*ir.Def][]*ir.Def // once for each mention
	// isPrivate marks the definitions behind which no roll has a second user anywhere, so that no question need look into them.
	isPrivate map[*ir.Def]bool
}

func newSharing(defs []*ir.Def, rank map[*ir.Def]int) *sharing {
	s := &sharing{rank: rank, uses: map[*ir.Def][]*ir.Def{}, isPrivate: map[*ir.Def]bool{}}
	user, isShared := map[*ir.Def]*ir.Def{}, map[*ir.Def]bool{}
	for _, def := range defs {
		s.uses[def] = namedRollsIn(def.Body)
		for e := range ir.Nodes(def.Body) {
			if isNamedRoll(e) {
				isShared[e.Def] = isShared[e.Def] || user[e.Def] != nil && user[e.Def] != def
				user[e.Def] = def
			}
		}
	}
	for _, def := range slices.SortedFunc(slices.Values(defs), s.byRank) {
		s.isPrivate[def] = !slices.ContainsFunc(s.uses[def], func(used *ir.Def) bool {
			return isShared[used] || !s.isPrivate[used]
		})
	}
	return s
}

func (s *sharing) byRank(a, b *ir.Def) int { return s.rank[a] - s.rank[b] }

func namedRollsIn(e *ir.Expr) (defs []*ir.Def) {
	ir.WalkShared(e, func(node *ir.Expr) {
		if isNamedRoll(node) {
			defs = append(defs, node.Def)
		}
	})
	return defs
}

// rollsBehind returns the named rolls that a question mentions once the right ones have been opened.
func (s *sharing) rollsBehind(question *ir.Expr) map[*ir.Def]*namedRoll {
	mentioned := namedRollsIn(question)
	if mentioned == nil {
		return nil
	}
	opened, rolls := s.toOpen(mentioned), map[*ir.Def]*namedRoll{}
	for i := 0; i < len(mentioned); i++ {
		def := mentioned[i]
		if rolls[def] == nil {
			rolls[def] = (&namedRoll{Def: def, isOpened: opened[def]})
			if opened[def] {
				mentioned = append(mentioned, s.uses[def]...)
			}
		}
		rolls[def].count++
	}
	return rolls
}

// toOpen returns the definitions behind the mentioned ones that fail to dominate all that is behind them.
func (s *sharing) toOpen(mentioned []*ir.Def) map[*ir.Def]bool {
	if !slices.ContainsFunc(mentioned, func(def *ir.Def) bool { return def != mentioned[0] }) {
		return nil
	}
	dominator, opened := map[*ir.Def]*ir.Def{}, map[*ir.Def]bool{} // nil stands for the question
	for _, def := range mentioned {
		dominator[def] = nil
	}
	for _, user := range slices.Backward(slices.SortedFunc(maps.Keys(s.behind(mentioned)), s.byRank)) {
		if s.isPrivate[user] {
			continue
		}
		for _, used := range s.uses[user] {
			above, isKnown := dominator[used]
			// Climb from both users to where they meet. All on the way have a roll behind them that is reached from outside.
			other := user
			for isKnown && above != other {
				if above != nil && (other == nil || s.rank[above] < s.rank[other]) {
					above, other = other, above
				}
				opened[other], other = true, dominator[other]
			}
			dominator[used] = other
		}
	}
	return opened
}

// behind returns the definitions and those that they use, directly or not, apart from what is private to one.
func (s *sharing) behind(defs []*ir.Def) map[*ir.Def]bool {
	found := map[*ir.Def]bool{}
	for queue := slices.Clone(defs); len(queue) > 0; queue = queue[1:] {
		if def := queue[0]; !found[def] {
			found[def] = true
			if !s.isPrivate[def] {
				queue = append(queue, s.uses[def]...)
			}
		}
	}
	return found
}
