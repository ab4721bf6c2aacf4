package eval

// Hands that are dealt one by one are listed, so it matters how many kinds of
// card there are. If a loop over hands only counts or sums something of each
// card, as with the points of a bridge hand, the cards that agree on that are one kind.

import (
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
	"github.com/savant/savant/internal/prob/pool"
)

// cardTest is something that a loop asks of each card.
type cardTest func(card value.Value) value.Value

// mergedDeck returns a deck in which the cards that no loop over hands can tell apart have one face.
func (r *run) mergedDeck(deck pool.Stock) pool.Stock {
	if r.cardTests == nil {
		return deck
	}
	merged, kinds := pool.Stock{IsDeck: true}, value.NewTable(len(r.cardTests))
	for i, face := range deck.Faces {
		if deck.Weights[i].IsZero() {
			continue
		}
		var seen []value.Value
		for _, test := range r.cardTests {
			seen = append(seen, test(face))
		}
		kind, isNew := kinds.Add(seen)
		if isNew {
			merged.Faces = append(merged.Faces, face)
			merged.Weights = append(merged.Weights, dist.Weight{})
		}
		merged.Weights[kind] = merged.Weights[kind].Add(deck.Weights[i])
	}
	return merged
}

// findCardTests leaves the walk's cardTests nil unless they are all that its loops see of a hand.
func (w *walk) findCardTests() {
	var tests []cardTest
	for _, f := range w.folds {
		if f.hands == nil {
			return
		}
		body := ir.Annotated(withCallsInlined(f.loop.Args[1], new(100)))
		s := cardSearch{compiler: w.compiler, hands: f.loop.Vars, changing: ir.Bound(body).With(f.loop.Vars...), own: ownTemporaries(body, f)}
		if !s.search(body) {
			return
		}
		tests = append(tests, s.tests...)
	}
	w.cardTests = tests
}

func withCallsInlined(e *ir.Expr, allowance *int) *ir.Expr {
	if e.Op == ir.OpCall && len(e.Args) > 0 && !e.Def.Random && *allowance > 0 && !e.Def.Uses(e.Def) {
		*allowance--
		e = ir.Inline(e.Def.Params, e.Def.Body, e.Args)
	}
	return e.Map(func(arg *ir.Expr) *ir.Expr { return withCallsInlined(arg, allowance) })
}

// ownTemporaries returns the variables that are set in one place of a loop's body, and do not outlast it.
func ownTemporaries(body *ir.Expr, f *fold) ir.VarSet {
	var once, again ir.VarSet
	for e := range ir.Nodes(body) {
		if e.Op == ir.OpAssign && once.Has(e.Var) {
			again = again.With(e.Var)
		} else if e.Op == ir.OpAssign {
			once = once.With(e.Var)
		}
	}
	return once.Without(again.With(body.Free...).With(f.outputs...)...)
}

type cardSearch struct {
	compiler
	hands, changing, own ir.VarSet
	settings             []*ir.Expr // of the temporaries that are the same for every hand
	tests                []cardTest
}

func (s *cardSearch) isHand(e *ir.Expr) bool {
	return e.Op == ir.OpLocal && s.hands.Has(e.Var) || e.Op == ir.OpAsPool && s.isHand(e.Args[0])
}

// search collects the tests in e, and reports false if it sees a hand in any other way.
func (s *cardSearch) search(e *ir.Expr) bool {
	switch isTemporary := e.Op == ir.OpAssign && s.own.Has(e.Var); {
	case isTemporary && s.isHand(e.Args[0]):
		s.hands = s.hands.With(e.Var)
		return true
	case isTemporary && !e.Free.Meets(s.changing):
		s.changing = s.changing.Without(e.Var)
		s.settings = append(s.settings, e)
		return true
	case (e.Op.Reduces() || e.Op == ir.OpLen) && e.Args[0].Op == ir.OpEach && s.isHand(e.Args[0].Args[0]):
		return s.add(e.Args[0])
	}
	for _, arg := range e.Args {
		if !s.search(arg) {
			return false
		}
	}
	return !s.isHand(e)
}

func (s *cardSearch) add(each *ir.Expr) bool {
	setUp := s.actions(s.settings)
	slot := s.slot(each.Vars[0])
	wanted := s.scalar(each.Args[1])
	item := s.scalar(each.Args[2])
	s.tests = append(s.tests, func(card value.Value) (seen value.Value) {
		// A test that fails may never be reached. Its card then stays a kind of its own.
		seen = card
		_ = try(func() {
			setUp()
			*slot = card
			if wanted().IsFalse() {
				seen = value.List(nil)
			} else {
				seen = value.List([]value.Value{wanted(), item()})
			}
		})
		return seen
	})
	return len(each.Vars) == 1 && !each.Args[1].Free.With(each.Args[2].Free...).Without(each.Vars...).Meets(s.changing)
}
