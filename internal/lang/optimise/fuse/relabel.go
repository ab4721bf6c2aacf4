package fuse

// `largest_set([card.suit for card in hand])` cannot be followed face by face, as the
// cards of a suit lie apart. But if suits are all that is asked of the hand, it
// might as well be drawn from a deck of suits. So too for dice.

import (
	"github.com/savant/savant/internal/lang/ir"
)

// label is something that is worked out for each item of a pool.
type label struct {
	item  *ir.Var
	is    *ir.Expr
	marks ir.Marks // of the list of them
}

// labelled returns the source and the label, if e lists something of each item of a pool or hand.
func (s *scanner) labelled(e *ir.Expr) (*move, *label) {
	if e.Op != ir.OpEach || len(e.Vars) != 1 || !ir.IsTrue(e.Args[1]) || e.Args[2].Op == ir.OpLocal || s.isRolled(e.Args[2]) {
		return nil, nil
	}
	if source := s.source(e.Args[0].Var); source != nil && source.to.Op != ir.OpDeal {
		return source, &label{e.Vars[0], e.Args[2], e.Marks}
	}
	return nil, nil
}

// noteLabels records, for the next scan, a label that a view sorts by.
func (s *scanner) noteLabels(view *ir.Expr) {
	for e := range ir.Nodes(view) {
		for i := 0; sortsOperands(e) && i < len(e.Args); i++ {
			if source, l := s.labelled(e.Args[i]); source != nil && s.labels[source.from] == nil && len(ir.Annotated(l.is).Free.Without(l.item)) == 0 {
				s.wanted[source.from] = l
			}
		}
	}
}

// relabelled returns a view in terms of sources that have their labels for faces. Any other use of such a source escapes.
func (s *scanner) relabelled(e *ir.Expr, isUnordered bool) *ir.Expr {
	if source, l := s.labelled(e); source != nil && isUnordered && s.labels[source.from] != nil {
		own := s.labels[source.from]
		if ir.SameCode(own.is, substitute(l.is, e.Vars, []*ir.Expr{e.NewRead(own.item)})) {
			return e.WithArg(2, e.NewRead(l.item))
		}
	}
	if source := s.source(e.Var); source != nil && s.labels[source.from] != nil {
		s.escaped = s.escaped.With(e.Var)
	}
	return e.Map(func(arg *ir.Expr) *ir.Expr { return s.relabelled(arg, sortsOperands(e)) })
}

// of returns the roll of a pool or hand of labels.
func (l *label) of(roll *ir.Expr) *ir.Expr {
	changed := ir.Clone(roll)
	if roll.Op == ir.OpPool {
		changed.Args[1] = eachRoll(roll.Args[1], l.item, l.is)
	} else {
		deck := roll.NewNode(ir.OpEach, nil, roll.Args[1], roll.NewBool(true), l.is)
		deck.Vars, deck.Marks = []*ir.Var{l.item}, l.marks
		changed.Args[1] = ir.Fresh(deck)
	}
	return changed
}

// eachRoll returns the repeatable roll that puts a roll of the die in item, and then has that result.
func eachRoll(die *ir.Expr, item *ir.Var, result *ir.Expr) *ir.Expr {
	roll := die.NewNode(ir.OpDraw, nil, die)
	if die.Op == ir.OpRepeat {
		roll = die.Args[0]
	}
	return die.NewNode(ir.OpRepeat, nil, ir.Fresh(die.NewLet(item, roll, result)))
}

// rolledPerDie returns a sum or count of something that is rolled for each die of an unnamed pool,
// as in `sum([d6 for hit in pool(9, d6) if hit >= 3])`, as the sum of a pool of such rolls. It leaves anything else.
func rolledPerDie(e *ir.Expr) *ir.Expr {
	each := e.Args[0]
	if each.Op != ir.OpEach || len(each.Vars) != 1 || !each.Args[1].Random && !each.Args[2].Random {
		return e
	}
	at, dice := maker{e}, each.Args[0]
	if dice.IsBareCall() {
		dice = ir.Fresh(dice.Def.Body)
	}
	if dice.Op != ir.OpPool {
		return e
	}
	worth := each.Args[2]
	if e.Op == ir.OpCount {
		worth = at.orZero(worth, at.NewInt(1))
	}
	worths := at.NewNode(ir.OpPool, ir.ListOf(ir.Number), dice.Args[0], eachRoll(dice.Args[1], each.Vars[0], at.orZero(each.Args[1], worth)))
	return ir.Annotated(at.NewNumber(ir.OpSum, worths))
}
