package plan

// Keeping rules to the states in which their choice is allowed.
//
// A merged rule also fits states that the plan never reaches. So each variable that the `choose` reads is
// first made unknown. If the choice is still surely allowed, the rule may say anything of that variable.
// The others are limited to the values that the rule's own states have. Every combination of those is then
// tried, and if one does not allow the choice, the rule is cut in two.

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/process"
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

// allowsThroughout tries each combination of what a rule would say of some columns. It reports false if they are
// too many for the states that the rule has. In a long range with few states, it tries those and their neighbours.
func (r referee) allowsThroughout(members []int, varying []*column, unknown []int, states int) bool {
	const leastTried, triedPerState = 512, 8
	most, first := max(leastTried, triedPerState*states), r.Cases[members[0]]
	if slices.ContainsFunc(varying, func(c *column) bool { return c.isLength }) {
		return false
	}
	values, combinations := make([][]value.Value, len(varying)), 1
	for i, c := range varying {
		values[i] = c.within(members, most)
		combinations *= len(values[i])
		if combinations > most {
			return false
		}
	}
	for n := range combinations {
		state := slices.Clone(first.State)
		for i, c := range varying {
			state[c.variable] = withPart(state[c.variable], c.path, values[i][n%len(values[i])])
			n /= len(values[i])
		}
		if !slices.ContainsFunc(state, isUnsortedPool) && !r.allowsIn(state, unknown, first) {
			return false
		}
	}
	return true
}

// within returns the values that fit the condition which some cases put on a column.
func (c *column) within(members []int, most int) []value.Value {
	values := c.among(members)
	if !c.isOrdered() {
		return values
	}
	lo, hi := values[0], values[len(values)-1]
	from, isWhole := lo.Int()
	to, endsWhole := hi.Int()
	values = slices.Clone(c.sorted[c.rankOf(lo) : c.rankOf(hi)+1])
	switch {
	case isWhole && endsWhole && uint64(to-from) < uint64(most):
		for n := from; n < to; n++ {
			values = append(values, value.Int(n))
		}
	case isWhole && endsWhole:
		values = append(values, value.Int(from+1), value.Int(to-1))
	}
	slices.SortFunc(values, value.Cmp)
	return slices.CompactFunc(values, value.Same)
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

func isUnsortedPool(v value.Value) bool {
	return v.IsPool() && !slices.IsSortedFunc(v.Items(), value.Descending)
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
