package pool

// Pools are walked face by face, from either end. At each face, one source
// after another branches on how many of its remaining dice show it. A position
// is how many dice each source has left and how many have been placed, from
// which follows how many of them each view sees.
//
// Sources that are only ever looked at together form a lane. Within a lane, dice
// merge once their remaining faces agree: below 13, a d20 is one more d12. And
// when no view has room for another die of a lane, the rest of it is one edge.

import (
	"fmt"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/prob/dist"
)

// Tap is a view whose counts the fold reads.
type Tap struct {
	*View
	// Alike, if it is not nil, gives one count for all those that the fold treats the same.
	Alike func(count int) int
}

// FaceFold is a fold that takes each face in stages, with the counts of some taps in each.
type FaceFold interface {
	Fold
	// Enter readies a stage. It reports whether its steps may differ from those at the face before.
	// faces starts with the face at hand, and holds those still to come.
	Enter(faces []value.Value, stage int, isPossible func(*View) bool) (changed bool)
}

// The parts of a position are found through these. Each holds places in a vector.
type (
	lane struct {
		placed, size int
		groups       []*group
	}
	// group is the dice of a source, and those that have merged with them.
	group struct {
		*Source
		*schedule
		lane        *lane
		left, taken int // taken counts its deck's cards of this face that have gone
		merged      bool
	}
	view struct {
		lanes      []*lane
		parts      []*view
		skip, keep int
	}
	tap struct {
		*view
		seen  int
		alike func(int) int
	}
)

type stage struct {
	taps   []tap
	lanes  []*lane // those that no earlier stage draws
	counts vectors
	memo   index // the fold's steps, by state and counts
	resets int   // of the memo
}

type walker struct {
	*graph
	fold      FaceFold
	float     bool
	upward    bool
	faces     []value.Value
	groups    []*group
	lanes     []*lane
	stages    []*stage
	positions vectors
	steps     map[stepKey]*step
	diceWays  numbering // which all steps of dice share
	ways      binomials
	powers    [4]powers // for the layer that is being weighed
	product   product
	scratch   []int
}

// Walk runs a fold over every roll of the pools that its stages tap. It starts at the highest
// face, or else upward at the lowest. Then "below" means "still to come" in all that follows.
func Walk(m *budget.Meter, stages [][]Tap, fold FaceFold, upward, float bool) Verdict {
	w := &walker{fold: fold, upward: upward, float: float, steps: map[stepKey]*step{}}
	w.arrange(stages)
	if !w.alignFaces(m) {
		return Unfit
	}
	total := w.total(m)
	start := make([]int, w.positions.width)
	for _, g := range w.groups {
		start[g.left] = g.N
	}
	merge(start, w.mergesBefore(0))
	w.graph = newGraph(m, fold, w.positions.add(start))
	for _, st := range w.stages {
		w.memos = append(w.memos, &st.memo)
	}
	const bytesPerLayer = 600
	w.bytes = bytesPerLayer * float64(len(w.faces)) * float64(len(w.stages))
	w.needMemory()
	for face := range w.faces {
		m.Report("walking faces", int64(face), int64(len(w.faces)))
		w.walkFace(face)
	}
	return w.finish(total)
}

// arrange finds the lanes, and gives everything its place in a position.
func (w *walker) arrange(stages [][]Tap) {
	newPlace := func() int {
		w.positions.width++
		return w.positions.width - 1
	}
	var sources []*Source
	uses, views := map[*Source]string{}, 0
	for _, taps := range stages {
		for _, t := range taps {
			t.each(func(v *View) {
				views++
				for _, s := range v.Sources {
					if uses[s] == "" {
						sources = append(sources, s)
					}
					uses[s] += fmt.Sprint(views, " ")
				}
			})
		}
	}
	lanes, decks := map[string]*lane{}, map[*Stock]int{}
	for _, s := range sources {
		if lanes[uses[s]] == nil {
			lanes[uses[s]] = &lane{placed: newPlace()}
			w.lanes = append(w.lanes, lanes[uses[s]])
		}
		if _, known := decks[s.Stock]; s.IsDeck && !known {
			decks[s.Stock] = newPlace()
		}
		g := &group{Source: s, lane: lanes[uses[s]], left: newPlace(), taken: decks[s.Stock]}
		w.groups, g.lane.groups, g.lane.size = append(w.groups, g), append(g.lane.groups, g), g.lane.size+s.N
	}
	var drawn []*lane
	for _, taps := range stages {
		st := &stage{counts: vectors{width: len(taps)}}
		var convert func(v *View) *view
		convert = func(v *View) *view {
			converted := &view{skip: v.Skip, keep: v.Keep}
			if w.upward {
				converted.skip = v.Size() - v.Skip - v.Keep
			}
			for _, s := range v.Sources {
				// A lane's sources all stand in the same views, so its first speaks for them.
				if l := lanes[uses[s]]; l.groups[0].Source == s {
					converted.lanes = append(converted.lanes, l)
					if !slices.Contains(drawn, l) {
						drawn = append(drawn, l)
						st.lanes = append(st.lanes, l)
					}
				}
			}
			for _, part := range v.Parts {
				converted.parts = append(converted.parts, convert(part))
			}
			return converted
		}
		for _, t := range taps {
			st.taps = append(st.taps, tap{convert(t.View), newPlace(), t.Alike})
		}
		w.stages = append(w.stages, st)
	}
}

// passed counts the dice that have been placed in a view's sources and parts.
func (v *view) passed(position []int) int {
	n := 0
	for _, l := range v.lanes {
		n += position[l.placed]
	}
	for _, part := range v.parts {
		n += part.kept(position)
	}
	return n
}

// kept counts the placed dice that the view keeps.
func (v *view) kept(position []int) int { return min(max(v.passed(position)-v.skip, 0), v.keep) }

// wants reports whether another die of the lane could change what the view keeps.
func (v *view) wants(l *lane, position []int) bool {
	if v.keep == 0 || v.passed(position) >= v.skip+v.keep {
		return false
	}
	for _, part := range v.parts {
		if part.wants(l, position) {
			return true
		}
	}
	return slices.Contains(v.lanes, l)
}

func (w *walker) wants(l *lane, position []int) bool {
	for _, st := range w.stages {
		for _, t := range st.taps {
			if t.wants(l, position) {
				return true
			}
		}
	}
	return false
}

// mergesBefore returns the places of the groups that can merge ahead of a face, in pairs: from, into.
func (w *walker) mergesBefore(face int) (places []int) {
	for _, l := range w.lanes {
		for i, g := range l.groups {
			for _, earlier := range l.groups[:i] {
				if face < len(w.faces) && !g.IsDeck && !earlier.IsDeck && !g.merged && !earlier.merged && g.kinds[face] == earlier.kinds[face] {
					g.merged = true
					places = append(places, g.left, earlier.left)
				}
			}
		}
	}
	return places
}

func merge(position, places []int) {
	for i := 0; i < len(places); i += 2 {
		position[places[i]], position[places[i+1]] = 0, position[places[i]]+position[places[i+1]]
	}
}

// walkFace adds a layer for each group that can show the face. A stage's last layer also runs the fold.
func (w *walker) walkFace(face int) {
	isPossible := func(v *View) (possible bool) {
		v.each(func(v *View) {
			for _, g := range w.groups {
				possible = possible || g.possible[face] && slices.Contains(v.Sources, g.Source)
			}
		})
		return possible
	}
	var drawn []*group
	for i, st := range w.stages {
		var groups []*group
		for _, l := range st.lanes {
			for _, g := range l.groups {
				if !g.merged && !g.weights[face].IsZero() {
					groups = append(groups, g)
				}
			}
		}
		if groups == nil {
			groups = []*group{nil}
		}
		if w.fold.Enter(w.faces[face:], i, isPossible) {
			st.memo.reset()
			st.resets++
		}
		for j, g := range groups {
			s := &step{group: g, face: face, kinds: &w.diceWays}
			if g != nil && g.IsDeck {
				s.kinds = new(numbering)
			}
			for _, earlier := range drawn {
				if g != nil && g.IsDeck && earlier != nil && earlier.Stock == g.Stock {
					s.earlierHands = append(s.earlierHands, earlier)
				}
			}
			drawn = append(drawn, g)
			if j == len(groups)-1 {
				s.stage, s.endsFace = st, i == len(w.stages)-1
				if s.endsFace {
					s.merges = w.mergesBefore(face + 1)
				}
			}
			w.addStep(s)
		}
	}
}

func (w *walker) addStep(s *step) {
	face := s.face
	isShared := s.merges == nil && (s.group == nil || !s.group.IsDeck)
	if isShared {
		s = w.shared(s)
	}
	if s.stage != nil && s.resets != s.stage.resets {
		s.last.from, s.resets = s.last.from[:0], s.stage.resets
	}
	expand := func(position, state int32) {
		moves := w.moves(s, position)
		if s.stage == nil {
			for _, move := range moves {
				w.link(move.to, state, move.way, 0)
			}
			return
		}
		for _, move := range moves {
			result, isNew := s.stage.memo.find(pair(state, move.counts))
			if isNew {
				*result = pair(w.fold.Step(state, s.stage.counts.at(move.counts)))
			}
			next, gain := unpair(*result)
			w.link(move.to, next, move.way, gain)
		}
	}
	if isShared {
		w.addLayerLike(&s.last, expand, w.weigher(s, face))
	} else {
		w.addLayer(expand, w.weigher(s, face))
	}
}

// total returns the weight of all rolls together.
func (w *walker) total(m *budget.Meter) dist.Weight {
	if w.float {
		return dist.FloatWeight(1, 0)
	}
	total, dealt := dist.W(1), map[*Stock]int{}
	for _, g := range w.groups {
		if all := g.rests[0]; g.IsDeck {
			total = total.Mul(w.ways.choose(m, count(all)-dealt[g.Stock], g.N))
			dealt[g.Stock] += g.N
		} else {
			all = all.Quo(g.units[0])
			m.NeedBits(float64(total.Bits()) + float64(g.N)*float64(all.Bits()-1))
			total = total.Mul(all.Pow(int64(g.N)))
		}
	}
	return total
}
