package resolve

// Choices, and the players who make them.
//
// In the IR every choice belongs to a known player. Where the text leaves that to
// the state, as `mover chooses` does, the choice becomes a branch with a copy for each.

import (
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
)

// turn is the turn of a process, as it is being resolved.
type turn struct {
	decl    *syntax.Process
	players []value.Value // nil unless it is a game
	choices int           // so far
}

// players returns the two players of a game, or nil for a process that has none.
func (s *scope) players(node *syntax.Players) (players []value.Value) {
	if node == nil {
		return nil
	}
	switch len(node.Names) {
	case 1:
		fail(diag.Errorf(node.Span, "a game has two players, with a comma between them").
			WithHint("write `players \"me\", \"rival\"`; for one player, remove this line and write `choose`"))
	case 2:
	default:
		fail(diag.Errorf(node.Names[2].Where(), "a game has two players, and no more").
			WithHint("let one player move for all of a side, or play the others by a fixed rule"))
	}
	for _, name := range node.Names {
		players = append(players, s.player(name))
	}
	if value.Same(players[0], players[1]) {
		fail(diag.Errorf(node.Names[1].Where(), "both players are %s", players[0].Brief()).WithHint("give each its own name"))
	}
	checkComparable(node.Span, ir.Const(node.Span, players[0]), ir.TypeOf(players[1]))
	return players
}

func (s *scope) player(node syntax.Node) value.Value {
	s.refuseUnquoted(node)
	e := s.value(node)
	if ir.Any(e, func(part *ir.Expr) bool { return part.Op == ir.OpLocal }) {
		fail(diag.Errorf(e.Span, "a player must be a plain constant, such as \"me\""))
	}
	return s.constant(e)
}

// refuseUnquoted refuses a player who is written as a name that means nothing.
func (s *scope) refuseUnquoted(node syntax.Node) {
	name, isName := node.(*syntax.Name)
	if !isName || s.visible[name.Name] != nil || s.module.names[name.Name] != nil || name.Name == "true" || name.Name == "false" {
		return
	}
	if s.turn == nil || slices.ContainsFunc(s.turn.players, func(player value.Value) bool { return value.Same(player, value.Text(name.Name)) }) {
		quoted := diag.Quote(name.Name)
		fail(diag.Errorf(name.Span, "`%s` is not defined", name.Name).
			WithHint("a player's name has quotes: write `%s`", quoted).WithReplacement(name.Span, quoted))
	}
}

// refuseSplitPlayer refuses `if c then "me" else "rival" chooses …`, in which the choice belongs to the `else` alone.
func refuseSplitPlayer(node syntax.Node) {
	branch, isIf := node.(*syntax.If)
	if !isIf {
		return
	}
	_, isText := branch.Then.(*syntax.Text)
	if choice, isChoice := branch.Else.(*syntax.Choose); isText && isChoice && choice.Player != nil {
		player := branch.To(choice.Player.Where())
		fail(diag.Errorf(player, "an `if` that gives the player needs brackets").
			WithHint("write `(%s) chooses`", syntax.OneLine(player.Source())).WithReplacement(player, "("+player.Source()+")"))
	}
}

// checkChooser checks that a choice stands in a turn, and names a player just if the process has them.
func (s *scope) checkChooser(node *syntax.Choose) {
	switch {
	case s.turn == nil:
		fail(diag.Errorf(node.Span, "`%s` can stand only among the statements of a process's turn", node.Keyword.Source()).
			WithHint("for an item at random, write `pick(list)`"))
	case node.Player != nil && s.turn.players == nil && s.module.file.IsDamaged(s.turn.decl.Name.Span):
		panic(knockOn{}) // the line that names them may have been skipped
	case node.Player != nil && s.turn.players == nil:
		fail(diag.Errorf(node.Player.Where(), "`%s` has no `players`", s.turn.decl.Name.Name).
			WithHint("add a line such as `players \"me\", \"rival\"` above its states; for one player, write `choose` alone"))
	case node.Player == nil && s.turn.players != nil:
		first, second := s.turn.decl.Players.Names[0].Where().Source(), s.turn.decl.Players.Names[1].Where().Source()
		fail(diag.Errorf(node.Keyword, "in a process with `players`, a choice must say who makes it").
			WithHint("write `%s chooses` or `%s chooses`, or a state that holds the player, as in `mover chooses`", first, second).
			WithFix("Write `"+first+" chooses`", node.Keyword.Replace(first+" chooses")).
			WithFix("Write `"+second+" chooses`", node.Keyword.Replace(second+" chooses")))
	}
	s.turn.choices++
}

func (s *scope) choose(node *syntax.Choose) (statements []*ir.Expr) {
	s.checkChooser(node)
	if node.Player == nil {
		return []*ir.Expr{s.options(node)}
	}
	isFirst := s.isFirstPlayer(node.Player, &statements)
	choice := s.options(node)
	return append(statements, eitherWay(isFirst, madeBy(ir.FirstPlayer, choice)[0], madeBy(ir.SecondPlayer, choice)[0]))
}

// options resolves all of a choice but its player.
func (s *scope) options(node *syntax.Choose) *ir.Expr {
	options := s.want(s.value(node.In), value.KindList)
	v := s.assignable(node.Name, options.Type.Items())
	legal := ir.Const(node.Span, value.Bool(true))
	if node.Condition != nil {
		legal = s.condition(node.Condition)
	}
	return &ir.Expr{Op: ir.OpChoose, Span: node.Span, Var: v, Args: []*ir.Expr{options, legal}}
}

// isFirstPlayer returns the condition that an expression gives the first player, which fails if it gives neither.
func (s *scope) isFirstPlayer(node syntax.Node, statements *[]*ir.Expr) *ir.Expr {
	s.refuseUnquoted(node)
	players, who := s.turn.players, s.value(node)
	undeclared := "is not one of the players, who are " + players[0].Brief() + " and " + players[1].Brief()
	if who.Op == ir.OpConst {
		i := slices.IndexFunc(players, func(player value.Value) bool { return value.Same(player.Key(), who.Value.Key()) })
		if i < 0 {
			err := diag.Errorf(who.Span, "%s %s", who.Value.Brief(), undeclared).WithNote(s.turn.decl.Players.Span, "they are declared here")
			fail(ir.SuggestChoice(err, who.Value, players))
		}
		return who.NewBool(i == ir.FirstPlayer)
	}
	checkComparable(who.Span, who, ir.TypeOf(players[0]))
	who = temporary(who, statements)
	is := func(player value.Value) *ir.Expr {
		return who.NewCompare(num.Equal, ir.Clone(who), ir.Const(who.Span, player))
	}
	refusal := &ir.Expr{Op: ir.OpFail, Span: who.Span, Value: value.Text(undeclared), Args: []*ir.Expr{ir.Clone(who)}}
	isSecond := who.NewNode(ir.OpIf, ir.Bool, is(players[1]), who.NewBool(false), refusal)
	return who.NewNode(ir.OpIf, ir.Bool, is(players[0]), who.NewBool(true), isSecond)
}

// madeBy returns copies of some choices, for one player.
func madeBy(player int, choices ...*ir.Expr) (copies []*ir.Expr) {
	for _, choice := range choices {
		copied := ir.Clone(choice)
		copied.Index = player
		copies = append(copies, copied)
	}
	return copies
}

// eitherWay returns the statement that runs one of two others, by a condition that may be a constant.
func eitherWay(condition, yes, no *ir.Expr) *ir.Expr {
	switch {
	case condition.Op != ir.OpConst:
		return yes.NewNode(ir.OpWhen, nil, condition, yes.NewSeq(yes), no.NewSeq(no))
	case condition.Value.IsTrue():
		return yes
	}
	return no
}

// side is the lines of an `at once` whose player is written alike.
type side struct {
	player  syntax.Node
	lines   []*syntax.Choose
	isFirst *ir.Expr
	choices []*ir.Expr
}

func (s *scope) atOnce(node *syntax.AtOnce) (statements []*ir.Expr) {
	sides := s.sidesOf(node)
	one, other := sides[0], sides[1]
	defer func() { s.secrets = nil }()
	s.keepSecret(slices.Concat(one.lines, other.lines))
	for _, side := range sides {
		side.isFirst = s.isFirstPlayer(side.player, &statements)
	}
	for i, side := range sides {
		s.keepSecret(sides[1-i].lines)
		for _, line := range side.lines {
			if secret, isTaken := s.secrets[line.Name.Name]; isTaken {
				fail(diag.Errorf(secret.at, "both players choose `%s`", line.Name.Name).WithHint("give each choice its own name"))
			}
			side.choices = append(side.choices, s.options(line))
		}
	}
	inOrder := func(first, second *side) *ir.Expr {
		return ir.New(ir.OpAtOnce, node.Span, nil, slices.Concat(madeBy(ir.FirstPlayer, first.choices...), madeBy(ir.SecondPlayer, second.choices...))...)
	}
	return append(statements, eitherWay(firstOfTwo(one.isFirst, other.isFirst), inOrder(one, other), inOrder(other, one)))
}

// firstOfTwo returns the condition that one side is the first player, which fails unless the other is the opponent.
func firstOfTwo(one, other *ir.Expr) *ir.Expr {
	const message = "this is the same player as the other one in `at once`"
	if one.Op == ir.OpConst && other.Op == ir.OpConst {
		if value.Same(one.Value, other.Value) {
			fail(diag.Errorf(other.Span, message).WithHint(atOnceHint))
		}
		return one
	}
	refusal := &ir.Expr{Op: ir.OpFail, Span: other.Span, Value: value.Text(message)}
	ifFirst := other.NewNode(ir.OpIf, ir.Bool, other, refusal, other.NewBool(true))
	ifSecond := other.NewNode(ir.OpIf, ir.Bool, ir.Clone(other), other.NewBool(false), ir.Clone(refusal))
	return one.NewNode(ir.OpIf, ir.Bool, one, ifFirst, ifSecond)
}

const atOnceHint = "give each player a line, as in `at once { \"me\" chooses a in …; \"rival\" chooses b in … }`"

// sidesOf sorts the lines of an `at once` into two sides.
func (s *scope) sidesOf(node *syntax.AtOnce) (sides []*side) {
	if s.turn == nil {
		fail(diag.Errorf(node.Span, "`at once` can stand only among the statements of a process's turn"))
	}
	for _, line := range node.Body.Lines {
		choice, isChoice := line.(*syntax.Choose)
		if !isChoice {
			fail(diag.Errorf(line.Where(), "`at once` holds only the players' choices").
				WithHint("move this above it if both players see it, or below it if it follows their choices; to close an option, add `if …` to its choice"))
		}
		if choice.Player == nil && s.turn.players == nil {
			fail(diag.Errorf(choice.Keyword, "`at once` is for a game, but `%s` has no `players`", s.turn.decl.Name.Name).
				WithHint("add `players \"me\", \"rival\"` above its states, and %s", atOnceHint))
		}
		s.checkChooser(choice)
		i := slices.IndexFunc(sides, func(known *side) bool { return known.player.Where().Source() == choice.Player.Where().Source() })
		if i < 0 {
			i, sides = len(sides), append(sides, &side{player: choice.Player})
		}
		sides[i].lines = append(sides[i].lines, choice)
	}
	if len(sides) < 2 {
		fail(diag.Errorf(node.Span, "`at once` needs a choice by each of the two players").WithHint(atOnceHint))
	}
	if len(sides) > 2 {
		s.isFirstPlayer(sides[2].player, new([]*ir.Expr))
		fail(diag.Errorf(sides[2].player.Where(), "`at once` has only two players").WithHint("write each player in the same way on all of their lines"))
	}
	return sides
}

// secret is a choice that is made at once with what is being resolved.
type secret struct {
	at      diag.Span
	meaning *local // of its name, or nil if it has none yet. A comprehension may give the name another.
}

func (s *scope) keepSecret(choices []*syntax.Choose) {
	s.secrets = map[string]secret{}
	for _, choice := range choices {
		s.secrets[choice.Name.Name] = secret{choice.Name.Span, s.visible[choice.Name.Name]}
	}
}

func (s *scope) refuseSecret(name *syntax.Name) {
	secret, isSecret := s.secrets[name.Name]
	if !isSecret || secret.meaning != s.visible[name.Name] {
		return
	}
	fail(diag.Errorf(name.Span, "`%s` is hidden here: in `at once`, neither player sees the other's choice", name.Name).
		WithNote(secret.at, "it is chosen here").
		WithHint("if this player does see it, take both choices out of `at once`, and put this one second; for its value in the last turn, copy that to another name above"))
}
