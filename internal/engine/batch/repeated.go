package batch

// The rolls that make another roll several times: sums of copies, explosions, rerolls and pools.

import (
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// diePosition returns which operand of a roll is repeatable, or -1.
func diePosition(e *ir.Expr) int {
	switch e.Op {
	case ir.OpDraw, ir.OpTimes, ir.OpExplode, ir.OpReroll, ir.OpRerollForever:
		return 0
	case ir.OpPool:
		return 1
	}
	return -1
}

// die is a repeatable roll, with a scope apart in which its function's parameters are set.
type die struct {
	*scope
	def *ir.Def
}

// in rolls the die in its scope, or in one within that.
func (d die) in(s *scope) *Column { return s.draw(d.def, s.getAll(d.def.Params)) }

// The total so far of a repeated roll, and whether it is to be made again.
var totalVar, againVar = new(ir.Var), new(ir.Var)

func (s *scope) repeated(e *ir.Expr, at int) *Column {
	args := make([]*Column, len(e.Args))
	for i, operand := range e.Args {
		if i != at || operand.Op != ir.OpRepeat {
			args[i] = s.eval(operand)
		}
	}
	// The die is made into a value only if the host has to be given it.
	asValue := func() *Column {
		if args[at] == nil {
			args[at] = s.eval(e.Args[at])
		}
		return args[at]
	}
	faces := func() *Column {
		return s.asList(s.remembered(facesKey{e}, []*Column{asValue()}, func(die []value.Value) (value.Value, bool) {
			return s.player.Faces(e, die[0]), true
		}))
	}
	var c *Column
	switch d, isKnown := s.dieOf(e.Args[at], args[at]); {
	case !isKnown:
	case e.Op == ir.OpDraw:
		c = d.in(d.scope)
	case e.Op == ir.OpTimes:
		c = d.copies(e.Holds, args[1])
	case e.Op == ir.OpPool:
		c = d.pool(e, args[0], faces)
	default:
		c = d.again(e.Op, args[1:], faces)
	}
	if c != nil {
		return c
	}
	asValue()
	return s.rolledByHost(e, args)
}

type facesKey struct{ *ir.Expr }

// dieOf reads a repeatable operand, given its value unless it is written in place. It reports false if the lanes have different dice.
func (s *scope) dieOf(operand *ir.Expr, c *Column) (d die, isKnown bool) {
	if operand.Op == ir.OpRepeat {
		return die{s.apart(operand.Def.Params), operand.Def}, true
	}
	if c.kind != coded || !c.isUniform() {
		return d, false
	}
	def, args := s.player.Die(s.at(c, 0))
	d = die{s.apart(nil), def}
	for i, arg := range args {
		d.set(def.Params[i], s.constant(arg))
	}
	return d, def != nil
}

// accumulate sets the total to its sum with a roll, or to the lesser or the greater of the two.
func (s *scope) accumulate(op ir.Op, roll *Column) {
	total := s.arithmetic(&ir.Expr{Op: op}, []*Column{s.get(totalVar), roll})
	if total == nil {
		total = s.fail()
	}
	s.set(totalVar, total)
}

// copies adds up some rolls, or takes the greatest or the least of them.
func (d die) copies(extreme num.Order, n *Column) *Column {
	count, isCount := d.counts(n)
	if !isCount {
		return nil
	}
	d.set(countVar, d.whole(count))
	d.set(totalVar, zero)
	return d.repeat([]*ir.Var{totalVar}, whileCounting, func(s *scope, passes int64) {
		op := ir.OpAdd
		if passes > 0 && extreme == num.Less {
			op = ir.OpMin
		} else if passes > 0 && extreme != 0 {
			op = ir.OpMax
		}
		s.accumulate(op, d.in(s))
	})[0]
}

// again rolls for as long as the die shows certain faces. An explosion adds up its rolls, and a reroll keeps the last.
func (d die) again(op ir.Op, args []*Column, topFace func() *Column) *Column {
	var faces *Column
	switch {
	case len(args) == 0:
		faces = topFace()
	case args[0].isNumeric():
		faces = d.literal(args[:1])
	default:
		faces = d.asList(args[0])
	}
	limit, isCount := uniform(largest), true
	if len(args) > 1 {
		limit, isCount = d.counts(args[1])
	} else if op == ir.OpReroll {
		limit = uniform(1)
	}
	if faces == nil || !isCount {
		return nil
	}
	d.set(itemsVar, faces)
	d.set(countVar, d.whole(limit))
	d.set(totalVar, zero)
	d.set(againVar, d.condition(uniform(1)))
	goesOn := func(s *scope, _ int64) vector { return s.get(againVar).n }
	return d.repeat([]*ir.Var{totalVar}, goesOn, func(s *scope, passes int64) {
		face := d.in(s)
		if op == ir.OpExplode {
			s.accumulate(ir.OpAdd, face)
		} else {
			s.set(totalVar, face)
		}
		isListed := s.contains(face, s.get(itemsVar))
		if isListed == nil || passes >= int64(s.prims.Meter.Depth) {
			s.fail()
			return
		}
		s.set(againVar, s.condition(s.extreme(isListed.n, whileCounting(s, passes), true)))
	})[0]
}

// pool rolls all the lanes' first dice, then their second, and so on.
func (d die) pool(e *ir.Expr, n *Column, possibleFaces func() *Column) *Column {
	count, isCount := d.counts(n)
	if !isCount {
		return nil
	}
	var faces *Column
	if e.KeepsFaces {
		if faces = possibleFaces(); faces == nil {
			return nil
		}
	}
	l, total := d.newList(count)
	_, most := count.ends()
	pieces := make([]piece, most)
	for i := range most {
		s, _ := d.split(d.compare(num.Greater, count, uniform(i)))
		starts := l.d
		if s != d.scope {
			starts = d.take(starts, s.places)
		}
		pieces[i] = piece{d.in(s), d.affine(starts.at, 1, i)}
	}
	l.items = d.merge(total, pieces...)
	pool := d.asPool(l)
	switch {
	case pool == nil:
		return d.fail()
	case faces != nil:
		return d.withFaces(pool, faces)
	}
	return pool
}
