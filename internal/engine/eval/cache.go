package eval

import (
	"slices"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
)

// Below these costs, computing again is about as quick as looking up.
const (
	worthCaching     = 4
	worthRemembering = 40
)

// cached returns compute, run again only when one of needs has changed.
func cached[T any](m *Machine, needs ir.Needs, compute func() T) func() T {
	var result T
	valid := false
	m.watch(needs, &valid)
	return func() T {
		if !valid {
			result = compute()
			valid = true
		}
		return result
	}
}

// isInvariant reports whether e's i-th operand stays the same over evaluations of e, or within one.
func isInvariant(e *ir.Expr, i int) bool {
	operand := e.Args[i]
	if len(operand.Free) > 0 || operand.Cost < worthCaching || operand.IsBareCall() {
		return false
	}
	return len(e.Free) > 0 || e.Needs != operand.Needs || e.Random || e.Repeats(i) || e.Op.IsStatement()
}

// remembered returns compute, which evaluates e, with a table of its results.
//
// The table's key is e's free variables, and the values of the definitions
// that e is sure to read. So in a sweep, a costly step is computed once for
// each value that reaches it, however many cells lead to that value. The
// table is emptied when anything else that e needs has changed.
func remembered[T any](c compiler, e *ir.Expr, compute func() T) func() T {
	if e.Cost < worthRemembering || c.mode == tracing || c.mode == drawing {
		return compute
	}
	keys := c.reads(e.Free)
	sure := sureReads(e, nil)
	for _, read := range sure {
		keys = append(keys, c.scalar(read))
	}
	if len(keys) == 0 {
		return compute
	}
	return rememberedBy(c.m, keys, otherNeeds(e, sure), len(e.Free) == 0, compute)
}

// rememberedBy returns compute with a table of its results, which is emptied when one of needs has changed.
func rememberedBy[T any](m *Machine, keys []scalar, needs ir.Needs, optional bool, compute func() T) func() T {
	table := &memo[T]{m: m, keys: value.NewTable(len(keys)), compute: compute, optional: optional}
	m.watch(needs, &table.valid)
	if len(keys) == 1 {
		key := keys[0]
		return func() T {
			if table.abandoned {
				return compute()
			}
			return table.getOne(key())
		}
	}
	return func() T {
		if table.abandoned {
			return compute()
		}
		var room [4]value.Value
		return table.get(evaluate(room[:0], keys))
	}
}

// fixedNeeds are those that stay the same across a sweep.
const fixedNeeds = ir.NeedsDepth | ir.NeedsPrecision | ir.NeedsChance

// varies reports whether e can change across a sweep.
func varies(e *ir.Expr) bool { return e.Needs&^fixedNeeds != 0 }

// sureReads appends one read of each definition that varies, is not random, and is read on every path through e.
func sureReads(e *ir.Expr, reads []*ir.Expr) []*ir.Expr {
	if !varies(e) {
		return reads
	}
	if e.IsBareCall() && !e.Random && !isRead(reads, e) {
		return append(reads, e)
	}
	sure := e.Args
	switch e.Op {
	case ir.OpIf, ir.OpAnd, ir.OpOr, ir.OpWhen, ir.OpFor, ir.OpEach, ir.OpEachJoin, ir.OpProcess:
		sure = e.Args[:1]
	case ir.OpVariable, ir.OpGiven:
		sure = nil
	case ir.OpAssign:
		if e.Var.Lazy {
			sure = nil
		}
	}
	for _, operand := range sure {
		reads = sureReads(operand, reads)
	}
	return reads
}

func isRead(reads []*ir.Expr, e *ir.Expr) bool {
	return e.Op == ir.OpCall && slices.ContainsFunc(reads, func(read *ir.Expr) bool { return read.Def == e.Def })
}

// otherNeeds returns what e needs, apart from the given reads.
func otherNeeds(e *ir.Expr, reads []*ir.Expr) ir.Needs {
	needs := e.Needs & fixedNeeds
	ir.Walk(e, func(node *ir.Expr) bool {
		switch {
		case node.Op == ir.OpVariable:
			needs |= node.Needs
		case node.Op == ir.OpProcess:
			needs |= node.Needs // with those of its thresholds, which are not among its operands
		case node.Def != nil && !isRead(reads, node):
			needs |= node.Def.Needs &^ fixedNeeds
		}
		return varies(node)
	})
	return needs
}

// memo is a table of results.
type memo[T any] struct {
	m       *Machine
	keys    *value.Table
	results []T
	size    int // of keys and results, in values
	valid   bool
	compute func() T
	nested  int // calls of compute under way

	// An optional table, which only speeds up a sweep, is abandoned if it seldom has the answer.
	optional, abandoned bool
	hits, misses        int
}

const (
	// A table is emptied at this size, unless a recursion is still filling it.
	mostRemembered = 1 << 15
	bytesPerValue  = 48
	missesToJudge  = 1 << 12
)

func (t *memo[T]) getOne(key value.Value) T {
	i, ok := t.keys.FindOne(key)
	if !ok || !t.valid {
		return t.fill([]value.Value{key})
	}
	t.hits++
	return t.results[i]
}

func (t *memo[T]) get(key []value.Value) T {
	i, ok := t.keys.Find(key)
	if !ok || !t.valid {
		return t.fill(key)
	}
	t.hits++
	return t.results[i]
}

// fill computes the result for a key that the table lacks.
func (t *memo[T]) fill(key []value.Value) T {
	t.misses++
	result := t.computeNested()
	if !t.valid || t.size > mostRemembered && t.nested == 0 {
		t.empty()
	}
	if _, isNew := t.keys.Add(key); isNew {
		t.results = append(t.results, result)
		t.size += 1 + sizeOf(result)
		for _, v := range key {
			t.size += v.Size()
		}
		if t.nested > 0 {
			t.m.meter.NeedBytes(float64(t.size) * bytesPerValue)
		}
	}
	return result
}

func (t *memo[T]) computeNested() T {
	t.nested++
	defer func() { t.nested-- }()
	return t.compute()
}

func (t *memo[T]) empty() {
	t.keys.Reset()
	clear(t.results)
	t.results, t.size, t.valid = t.results[:0], 0, true
	t.abandoned = t.optional && t.misses > missesToJudge && t.hits < t.misses/4
}

func sizeOf(result any) int {
	switch result := result.(type) {
	case *dist.Dist:
		return result.Len() * (1 + result.Total().Bits()/(8*bytesPerValue))
	case value.Value:
		return result.Size()
	case moments:
		return (result.mean.Bits() + result.variance.Bits()) / (4 * bytesPerValue)
	}
	return 0
}
