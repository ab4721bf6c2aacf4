package pool

import "github.com/savant/savant/internal/prob/dist"

// step is one group's branching at one face.
type step struct {
	group        *group // nil if only the fold runs
	face         int
	earlierHands []*group // those that have already taken this face from the same deck
	stage        *stage   // set if the fold runs afterwards
	endsFace     bool
	merges       []int

	moves [][]move // by position
	room  []move
	kinds *numbering // of the ways, as packed; the steps of dice all share theirs
	draws []way      // in its place, for a deck in floats, whose ways are seldom alike

	last   pattern
	resets int // of its stage's memo, when the pattern was made
}

// move is one branch of a step from one position.
type move struct{ to, counts, way int32 }

// way is what a move's weight hangs on: k of the dice that are left show the face, or k or more.
type way struct {
	left, k      int
	orMore       bool
	cards, lower int // of a deck: those of this face, and those below, that are still to be had
}

// stepKey is equal for steps that have the same moves, as those of a die do at all its faces but the last.
type stepKey struct {
	group    *group
	stage    *stage
	lastFace bool
}

func (w *walker) shared(s *step) *step {
	key := stepKey{s.group, s.stage, s.group != nil && s.group.rests[s.face+1].IsZero()}
	if w.steps[key] == nil {
		w.steps[key] = s
	}
	return w.steps[key]
}

func (w *walker) moves(s *step, from int32) []move {
	if int(from) < len(s.moves) && s.moves[from] != nil {
		return s.moves[from]
	}
	for int(from) >= len(s.moves) {
		s.moves = append(s.moves, nil)
	}
	s.room = s.room[len(s.room):]
	kinds := len(s.kinds.keys) + len(s.draws)
	switch g := s.group; {
	case g == nil:
		w.addMove(s, from, way{})
	case g.IsDeck:
		position := w.positions.at(from)
		cards := way{left: position[g.left], cards: count(g.weights[s.face]) - position[g.taken], lower: count(g.rests[s.face+1])}
		for _, hand := range s.earlierHands {
			cards.lower -= position[hand.left]
		}
		for cards.k = max(0, cards.left-cards.lower); cards.k <= min(cards.left, cards.cards); cards.k++ {
			w.addMove(s, from, cards)
		}
	default:
		dice := way{left: w.positions.at(from)[g.left]}
		if g.rests[s.face+1].IsZero() {
			dice.k = dice.left
		}
		for dice.k <= dice.left && w.addMove(s, from, dice) {
			dice.k++
		}
	}
	const bytesPerMove, bytesPerKind = 24, 150
	w.bytes += float64(bytesPerMove*len(s.room) + bytesPerKind*(len(s.kinds.keys)+len(s.draws)-kinds))
	w.meter.Spend(8 * len(s.room))
	s.moves[from] = s.room
	return s.room
}

// addMove adds the move in which k dice show the face, and reports whether more of them could make a difference.
func (w *walker) addMove(s *step, from int32, kind way) bool {
	position := append(w.scratch[:0], w.positions.at(from)...)
	if g := s.group; g != nil {
		position[g.left] -= kind.k
		position[g.lane.placed] = min(position[g.lane.placed]+kind.k, g.lane.size)
		if g.IsDeck {
			position[g.taken] += kind.k
		} else if kind.orMore = !w.wants(g.lane, position); kind.orMore {
			position[g.left], position[g.lane.placed] = 0, g.lane.size
		}
	}
	next := move{way: s.kindID(kind, w.float)}
	if s.stage != nil {
		for _, t := range s.stage.taps {
			kept := t.kept(position)
			n := kept - position[t.seen]
			if t.alike != nil {
				n = t.alike(n)
			}
			position[t.seen] = kept
			position = append(position, n)
		}
		next.counts = s.stage.counts.add(position[w.positions.width:])
	}
	if s.endsFace {
		merge(position, s.merges)
		for _, g := range w.groups {
			if g.IsDeck {
				position[g.taken] = 0
			}
		}
	}
	next.to = w.positions.add(position[:w.positions.width])
	if len(s.room) == cap(s.room) { // which the moves of later positions share
		s.room = append(make([]move, 0, max(2*len(s.room), min(8*len(s.moves), 1<<10))), s.room...)
	}
	s.room = append(s.room, next)
	w.scratch = position
	return !kind.orMore
}

// kindID numbers a way, so that moves with the same weight can share it.
func (s *step) kindID(kind way, float bool) int32 {
	among := 2 * kind.left
	switch isDeck := s.group != nil && s.group.IsDeck; {
	case isDeck && float:
		s.draws = append(s.draws, kind)
		return int32(len(s.draws) - 1)
	case isDeck:
		among = kind.cards
	case kind.orMore:
		among++
	}
	id, _ := s.kinds.id(pair(int32(among), int32(kind.k)))
	return id
}

// diceWay returns the way of dice that has a number.
func (w *walker) diceWay(id int32) way {
	among, k := unpair(w.diceWays.keys[id])
	return way{left: int(uint32(among) / 2), k: int(k), orMore: among&1 == 1}
}

// weigher returns the weights of a step's ways at a face. In floats they are chances, given the position.
func (w *walker) weigher(s *step, face int) func(int32) dist.Weight {
	g := s.group
	switch {
	case g == nil:
		return func(int32) dist.Weight { return dist.W(1) }
	case g.IsDeck && w.float:
		return func(id int32) dist.Weight {
			k := s.draws[id]
			return chance(logChoose(k.cards, k.k)+logChoose(k.lower, k.left-k.k)-logChoose(k.cards+k.lower, k.left), k.cards+k.lower, 0)
		}
	case g.IsDeck:
		return func(id int32) dist.Weight {
			cards, k := unpair(s.kinds.keys[id])
			return w.ways.choose(w.meter, int(cards), int(k))
		}
	case w.float:
		all := g.rests[face].Float64()
		shows, lower := g.weights[face].Float64()/all, g.rests[face+1].Float64()/all
		roundings := 2*g.rests[face].Roundings() + 1
		if len(w.groups) > 1 {
			roundings += 2 << roundingNoise
		}
		return func(id int32) dist.Weight {
			kind := w.diceWay(id)
			w.meter.Spend(10 + kind.left)
			return binomialChance(kind, shows, lower, roundings)
		}
	}
	return w.diceWeigher(g, face)
}

// diceWeigher returns the exact weights of a group's ways at a face.
func (w *walker) diceWeigher(g *group, face int) func(int32) dist.Weight {
	shows, lower, all, rescale := &w.powers[0], &w.powers[1], &w.powers[2], &w.powers[3]
	isReady := false
	return func(id int32) dist.Weight {
		if !isReady {
			unit := g.units[face]
			shows.setBase(g.weights[face].Quo(unit))
			lower.setBase(g.rests[face+1].Quo(unit))
			all.setBase(g.rests[face].Quo(unit))
			rescale.setBase(g.units[face+1].Quo(unit))
			isReady = true
		}
		kind := w.diceWay(id)
		if !kind.orMore {
			return w.product.of(w.ways.choose(w.meter, kind.left, kind.k), shows.at(kind.k), rescale.at(kind.left-kind.k))
		}
		if more := kind.left - kind.k + 1; more <= kind.k {
			return dist.WeightOf(w.ways.fewer(w.meter, kind.left, more, lower, shows))
		}
		fewer := w.ways.fewer(w.meter, kind.left, kind.k, shows, lower)
		return dist.WeightOf(fewer.Sub(all.at(kind.left).In(&w.product.factor), fewer))
	}
}
