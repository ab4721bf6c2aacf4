package plan

// Keeping rules to the states in which their choice is allowed.
//
// A merged rule also fits states that the plan never reaches. So each variable that the `choose` reads is
// first made unknown. If the choice is still surely allowed, the rule may say anything of that variable.
// The others are limited to the values that the rule's own states have, or to the range of those. A range
// is tried as one interval, and failing that as single values and the intervals between them, so nothing in
// it is passed over. Unless every combination surely allows the choice, the rule is cut in two.

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/process"
	"github.com/savant/savant/internal/lang/prim"
)

// referee knows the options of a decision.
type referee struct {
	*process.Decision
	columns []*column
	allows  func(state []value.Value, option value.Value) bool
}

// group is the cases of one rule.
type group struct {
	members   []int
	choice    int32
	isLimited []bool // by column
	otherwise bool
}

// reads lists the variables that the options depend on.
func (r referee) reads() (variables []int) {
	for i, v := range r.Variables {
		if r.Choose.Free.Has(v) {
			variables = append(variables, i)
		}
	}
	return variables
}

// allowsIn reports whether a state allows all that a case chooses, whatever some of its variables are.
func (r referee) allowsIn(state []value.Value, unknown []int, of process.Case) bool {
	state = slices.Clone(state)
	for _, i := range unknown {
		state[i] = anyLike(state[i])
	}
	return !slices.ContainsFunc(mixOf(of), func(s process.Share) bool { return !r.allows(state, s.Option) })
}

func anyLike(v value.Value) value.Value {
	switch v.Kind() {
	case value.KindNumber:
		return value.Number(num.FromFloat(math.Inf(1)))
	case value.KindBool:
		return value.Maybe("")
	}
	return value.Unknown("")
}

// isAlwaysAllowed reports whether a case's choice is allowed in every state.
func (r referee) isAlwaysAllowed(of process.Case) bool { return r.allowsIn(of.State, r.reads(), of) }

// isFixed reports whether a column is known to have just one value, however the process is played.
func (r referee) isFixed(c *column) bool {
	if len(c.sorted) > 1 || r.States == nil {
		return false
	}
	for state := range r.States {
		if part, has := c.partOf(state); !has || !value.Same(part, c.sorted[0]) {
			return false
		}
	}
	return true
}

// narrowed returns a group as some whose rules fit no state that rules their choice out.
func (r referee) narrowed(g group) []group {
	first := r.Cases[g.members[0]]
	if r.isAlwaysAllowed(first) {
		return []group{g}
	}
	states := r.distinctStates(g.members)
	var unknown []int
	for _, v := range r.reads() {
		more := append(slices.Clip(unknown), v)
		if !slices.ContainsFunc(states, func(state []value.Value) bool { return !r.allowsIn(state, more, first) }) {
			unknown = more
		}
	}
	g.isLimited = slices.Clone(g.isLimited)
	var varying []*column
	for i, c := range r.columns {
		if slices.Contains(r.reads(), c.variable) && !slices.Contains(unknown, c.variable) {
			g.isLimited[i] = true
			if len(c.among(g.members)) > 1 {
				varying = append(varying, c)
			}
		}
	}
	if len(varying) == 0 || r.allowsThroughout(g.members, varying, unknown, len(states)) {
		return []group{g}
	}
	low, high := g, g
	low.members, high.members = halves(g.members, varying)
	return append(r.narrowed(low), r.narrowed(high)...)
}

// distinctStates returns the states of some cases, but for those that differ only in what the options do not read.
func (r referee) distinctStates(members []int) (states [][]value.Value) {
	reads := r.reads()
	seen, key := value.NewTable(len(reads)), make([]value.Value, len(reads))
	for _, at := range members {
		for i, v := range reads {
			key[i] = r.Cases[at].State[v]
		}
		if _, isNew := seen.Add(key); isNew {
			states = append(states, r.Cases[at].State)
		}
	}
	return states
}

// allowsThroughout reports whether all that a rule would say of some columns is shown to allow its choice.
// The work on that is in proportion to the states that the rule has.
func (r referee) allowsThroughout(members []int, varying []*column, unknown []int, states int) bool {
	const leastTried, triedPerState = 512, 8
	most, first := max(leastTried, triedPerState*states), r.Cases[members[0]]
	coarse, fine := make([][]value.Value, len(varying)), make([][]value.Value, len(varying))
	for i, c := range varying {
		values := c.among(members)
		switch {
		case c.isLength:
			return false
		case !c.isOrdered():
			coarse[i], fine[i] = values, values
		case slices.ContainsFunc(values, func(v value.Value) bool { return v.Kind() != value.KindNumber }):
			return false
		default:
			coarse[i], fine[i] = []value.Value{hullOf(values...)}, piecesOf(values, r.isWhole(c), most)
		}
	}
	return r.allowsEach(first, varying, coarse, unknown, most) || r.allowsEach(first, varying, fine, unknown, most)
}

// allowsEach tries each combination of some columns' values in a case. It reports false if there are more than most.
func (r referee) allowsEach(of process.Case, varying []*column, values [][]value.Value, unknown []int, most int) bool {
	combinations := 1
	for _, each := range values {
		combinations *= len(each)
		if combinations > most {
			return false
		}
	}
	for n := range combinations {
		state := slices.Clone(of.State)
		for i, c := range varying {
			state[c.variable] = withPart(state[c.variable], c.path, values[i][n%len(values[i])])
			n /= len(values[i])
		}
		if !slices.ContainsFunc(state, isUnsortedPool) && !r.allowsIn(seqs.Map(state, withSoundPools), unknown, of) {
			return false
		}
	}
	return true
}

// isWhole reports whether a column holds only whole numbers, in all the states that are known.
func (r referee) isWhole(c *column) bool {
	if c.isWhole != nil {
		return *c.isWhole
	}
	isFraction := func(v value.Value) bool {
		_, isInt := v.Int()
		return v.Kind() == value.KindNumber && !isInt && !v.HoldsTail()
	}
	isWhole := !slices.ContainsFunc(c.sorted, isFraction)
	if isWhole && r.States != nil {
		for state := range r.States {
			part, has := c.partOf(state)
			isWhole = isWhole && (!has || !isFraction(part))
		}
	}
	c.isWhole = &isWhole
	return isWhole
}

// hullOf returns the least interval that holds some numbers.
func hullOf(numbers ...value.Value) value.Value {
	hull, _ := numbers[0].Num()
	for _, v := range numbers[1:] {
		x, _ := v.Num()
		hull = hull.Hull(x)
	}
	return value.Number(hull)
}

// piecesOf covers the range of some numbers, which are in order. A gap between two is one
// interval, unless it has only whole numbers, and those keep the pieces within most.
func piecesOf(numbers []value.Value, isWhole bool, most int) []value.Value {
	pieces := slices.Clone(numbers)
	for i := 1; i < len(numbers); i++ {
		below, _ := numbers[i-1].Num()
		above, _ := numbers[i].Num()
		lo, _ := below.Upper()
		hi, _ := above.Lower()
		from, startsWhole := value.Number(lo).Int()
		to, endsWhole := value.Number(hi).Int()
		if !isWhole || !startsWhole || !endsWhole || to < from || uint64(to-from) > uint64(max(0, most-len(pieces))) {
			pieces = append(pieces, hullOf(numbers[i-1], numbers[i]))
			continue
		}
		for n := from + 1; n < to; n++ {
			pieces = append(pieces, value.Int(n))
		}
	}
	return pieces
}

// withPart returns a value with another item or field at the end of a path.
func withPart(whole value.Value, path []int, part value.Value) value.Value {
	if len(path) == 0 {
		return part
	}
	items := slices.Clone(whole.Items())
	if path[0] >= len(items) {
		return whole
	}
	items[path[0]] = withPart(items[path[0]], path[1:], part)
	return withItems(whole, items)
}

// withItems returns a list, a pool or a record like another.
func withItems(like value.Value, items []value.Value) value.Value {
	faces, hasFaces := like.PossibleFaces()
	switch {
	case like.Shape() != nil:
		return value.Record(like.Shape(), items)
	case like.IsPool():
		return value.Pool(items, faces)
	case hasFaces:
		return value.List(items).WithFaces(faces)
	}
	return value.List(items)
}

// withSoundPools mends the pools in a value whose parts were replaced. Each item must be among the possible faces,
// or a loop over those would miss it, and a pool whose items are in no known order is unknown.
func withSoundPools(v value.Value) value.Value {
	if !v.HoldsFaces() {
		return v
	}
	items := seqs.Map(v.Items(), withSoundPools)
	mended := withItems(v, items)
	if _, hasFaces := v.PossibleFaces(); !hasFaces {
		return mended
	}
	mended = prim.WithFaces(mended, value.List(items))
	if !mended.IsPool() {
		return mended
	}
	faces, _ := mended.PossibleFaces()
	return prim.NewPool(slices.Clone(mended.Items()), faces)
}

func isUnsortedPool(v value.Value) bool {
	return v.IsPool() && v.IsExact() && !slices.IsSortedFunc(v.Items(), value.Descending)
}

// halves cuts some cases in two, along the first column in which they differ.
func halves(members []int, varying []*column) (low, high []int) {
	c := varying[0]
	values := c.among(members)
	middle := values[len(values)/2].Label()
	for _, at := range members {
		if value.Cmp(c.values[at].Label(), middle) < 0 {
			low = append(low, at)
		} else {
			high = append(high, at)
		}
	}
	return low, high
}
