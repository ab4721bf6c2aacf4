package batch

// What has no kernel is computed once for each distinct tuple of operands, and remembered from batch to batch.
// So is a costly function, for as long as that pays.

import (
	"math/bits"
	"slices"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// distinct groups the lanes that agree in some columns. It returns the first lane of each group, and the group of each lane.
func (s *scope) distinct(columns []*Column) (firsts, groups []int64) {
	keys, ok := appendKeys(nil, columns)
	switch {
	case !ok:
		all := s.count(s.lanes)
		return all, all
	case len(keys) == 0:
		return s.zeros(1), s.zeros(s.lanes)
	}
	if len(keys) == 1 {
		if lo, hi := (vector{at: keys[0]}).ends(); hi-lo >= 0 && hi-lo < int64(4*s.lanes) {
			return s.distinctInRange(keys[0], lo, hi)
		}
	}
	const scramble = 0x9e3779b97f4a7c15
	hashes := keys[0]
	for _, key := range keys[1:] {
		mixed := s.alloc(s.lanes)
		for i := range mixed {
			mixed[i] = int64(bits.RotateLeft64(uint64(hashes[i])*scramble, 32)) + key[i]
		}
		hashes = mixed
	}
	width := bits.Len(uint(s.lanes-1)) + 1
	slots := s.zeros(1 << width) // by open addressing, one more than the first lane of a group
	firsts, groups = s.alloc(s.lanes)[:0], s.alloc(s.lanes)
	for lane, hash := range hashes {
		for i := uint64(hash) * scramble >> (64 - width); ; i = (i + 1) & uint64(len(slots)-1) {
			first := slots[i] - 1
			if first < 0 {
				slots[i], groups[lane] = int64(lane+1), int64(len(firsts))
				firsts = append(firsts, int64(lane))
				break
			}
			if hashes[first] == hash && agree(keys[1:], first, int64(lane)) {
				groups[lane] = groups[first]
				break
			}
		}
	}
	return firsts, groups
}

// distinctInRange is distinct for numbers that lie close enough to index a table.
func (s *scope) distinctInRange(key []int64, lo, hi int64) (firsts, groups []int64) {
	slots := s.zeros(int(hi-lo) + 1) // one more than the group
	firsts, groups = s.alloc(len(key))[:0], s.alloc(len(key))[:len(key)]
	for lane, x := range key {
		slot := &slots[x-lo]
		if *slot == 0 {
			firsts = append(firsts, int64(lane))
			*slot = int64(len(firsts))
		}
		groups[lane] = *slot - 1
	}
	return firsts, groups
}

// agree needs no look at the first key, which follows from the others and the hash.
func agree(keys [][]int64, a, b int64) bool {
	for _, key := range keys {
		if key[a] != key[b] {
			return false
		}
	}
	return true
}

// appendKeys appends the vectors that tell some columns' lanes apart. It reports false if there is a list among them.
func appendKeys(keys [][]int64, columns []*Column) (_ [][]int64, ok bool) {
	for _, c := range columns {
		switch c.kind {
		case list:
			return nil, false
		case tuple, record:
			if keys, ok = appendKeys(keys, c.fields); !ok {
				return nil, false
			}
		}
		for _, v := range [...]vector{c.n, c.d} {
			if !v.isUniform() {
				keys = append(keys, v.at)
			}
		}
	}
	return keys, true
}

// memo is a table of results.
type memo struct {
	keys    *value.Table
	results []outcome
	size    int // in values
	payoff
}

// outcome is a value, or the lack of one.
type outcome struct {
	value.Value
	ok bool
}

func (ev *Evaluator) memo(key any, width int) *memo {
	const mostRemembered = 1 << 17
	m := ev.memos[key]
	if m == nil {
		m = &memo{keys: value.NewTable(width)}
		ev.memos[key] = m
	} else if m.size > mostRemembered {
		*m = memo{keys: value.NewTable(width), payoff: m.payoff}
	}
	return m
}

func (m *memo) find(key []value.Value) (result outcome, isKnown bool) {
	at, isKnown := m.keys.Find(key)
	if !isKnown {
		return result, false
	}
	return m.results[at], true
}

func (m *memo) add(key []value.Value, result outcome) {
	if _, isNew := m.keys.Add(key); !isNew {
		return
	}
	m.results = append(m.results, result)
	m.size += 1 + result.Size()
	for _, v := range key {
		m.size += v.Size()
	}
}

// remembered computes a function of some columns, one tuple at a time.
func (s *scope) remembered(key any, args []*Column, compute func([]value.Value) (value.Value, bool)) *Column {
	firsts, groups := s.distinct(args)
	outcomes := make([]outcome, len(firsts))
	m := s.memo(key, len(args))
	var tuple []value.Value
	for i, lane := range firsts {
		s.prims.Meter.Spend(5)
		tuple = s.row(tuple[:0], args, int(lane))
		if result, isKnown := m.find(tuple); isKnown {
			outcomes[i] = result
			continue
		}
		outcomes[i].Value, outcomes[i].ok = compute(tuple)
		m.add(tuple, outcomes[i])
	}
	return s.spread(outcomes, groups)
}

// spread gives each lane the outcome of its group. The lanes whose group has none fail.
func (s *scope) spread(outcomes []outcome, groups []int64) *Column {
	good := slices.IndexFunc(outcomes, func(o outcome) bool { return o.ok })
	if good < 0 {
		return s.fail()
	}
	values, lacks := make([]value.Value, len(outcomes)), s.alloc(len(outcomes))
	for i, o := range outcomes {
		values[i], lacks[i] = o.Value, bit(!o.ok)
		if !o.ok {
			values[i] = outcomes[good].Value
		}
	}
	if slices.Contains(lacks, 1) {
		s.failWhere(s.take(vector{at: lacks}, groups))
	}
	return s.gather(s.columnOf(values), groups)
}

// needed returns the program's variables that differ between lanes and are among some needs, with their columns.
func (s *scope) needed(needs ir.Needs) (variables []int, columns []*Column) {
	for i, c := range s.variables {
		if needs&ir.NeedsVariable(i) != 0 {
			variables, columns = append(variables, i), append(columns, s.fromTop(c))
		}
	}
	return variables, columns
}

// byHost leaves an expression to the ordinary evaluator.
func (s *scope) byHost(e *ir.Expr) *Column {
	if e.Random {
		return s.drawnByHost(e)
	}
	variables, columns := s.needed(e.Needs)
	return s.remembered(e, append(columns, s.getAll(e.Free)...), func(values []value.Value) (value.Value, bool) {
		for i, variable := range variables {
			s.host.Set(variable, values[i])
		}
		return s.host.Evaluate(e, values[len(variables):])
	})
}

// payoff judges by counted steps whether it pays to remember a function.
type payoff struct {
	calls   int
	perLane float64 // the steps that it takes without the memo
	pays    bool
}

// apply calls a function that rolls nothing. Now and then it tries both ways, with a memo and without, and then keeps to the cheaper.
func (s *scope) apply(def *ir.Def, args []*Column) *Column {
	const worthRemembering, callsPerTrial, plainlyWorthIt = 16, 32, 200
	if def.Cost < worthRemembering {
		return s.enter(def, args)
	}
	variables, keys := s.needed(def.Needs)
	m := s.memo(def, len(variables)+len(args))
	keys = append(keys, args...)
	turn := m.calls % callsPerTrial
	m.calls++
	_, canGroup := appendKeys(nil, keys)
	isCheap := m.perLane < plainlyWorthIt
	isTrial := turn == 1 && (isCheap || m.calls == 2)
	if canGroup && !isTrial && (m.pays || turn == 2 || m.calls == 1) {
		firsts, groups := s.distinct(keys)
		if !isCheap || len(firsts) <= s.lanes/4+1 {
			return s.lookUp(m, def, args, keys, firsts, groups)
		}
		m.pays = false
	}
	before := s.prims.Meter.Spent()
	c := s.enter(def, args)
	m.perLane = float64(s.prims.Meter.Spent()-before) / float64(s.lanes)
	return c
}

// lookUp works out only the tuples that a function has not seen, as a batch of their own.
func (s *scope) lookUp(m *memo, def *ir.Def, args, keys []*Column, firsts, groups []int64) *Column {
	outcomes := make([]outcome, len(firsts))
	var tuple []value.Value
	var missing, lanes []int64
	for i, lane := range firsts {
		tuple = s.row(tuple[:0], keys, int(lane))
		if result, isKnown := m.find(tuple); isKnown {
			outcomes[i] = result
		} else {
			missing, lanes = append(missing, int64(i)), append(lanes, lane)
		}
	}
	if missing != nil {
		before := s.prims.Meter.Spent()
		inner := s.newRun(len(lanes), s.gatherAll(s.variables, s.within(lanes).numbers())).top()
		results := inner.enter(def, s.gatherAll(args, lanes))
		for i, group := range missing {
			outcomes[group] = outcome{s.at(results, i), inner.failed == nil || !inner.failed[i]}
			tuple = s.row(tuple[:0], keys, int(lanes[i]))
			m.add(tuple, outcomes[group])
		}
		if m.calls == 1 || len(lanes) > s.lanes/2 {
			m.perLane = float64(s.prims.Meter.Spent()-before) / float64(len(lanes))
		}
	}
	const stepsPerLook, stepsPerItem, stepsPerMiss = 8, 20, 20
	steps := s.lanes/2 + len(firsts)*(stepsPerLook+stepsPerItem*len(outcomes[0].Items())) + len(missing)*stepsPerMiss
	s.prims.Meter.Spend(steps)
	const laterUse = 0.1 // the share of the misses that are taken to pay off later
	m.pays = float64(steps) < m.perLane*(float64(s.lanes)-(1-laterUse)*float64(len(missing)))
	return s.spread(outcomes, groups)
}
