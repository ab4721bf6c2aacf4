package process

// A play looks its state up in the chain, to follow the plan. A pool in the chain knows all the faces that its dice could have shown.
// One that is rolled for real is spared that work, unless some rule can tell. So a state with pools is also sought without those faces.

import (
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/markov"
)

// facelessIndex finds the nodes of one point by their values, with no regard to possible faces.
type facelessIndex struct {
	values *value.Table
	nodes  []markov.Node // one for each row of values
}

// nodeAt loads the state that read gives, and returns its node at a point, or -1.
func (c *Chain) nodeAt(at *point, read func(*ir.Var) value.Value) markov.Node {
	hasPools := false
	for _, v := range at.key {
		*v.slot = read(v.Var)
		hasPools = hasPools || v.slot.HoldsFaces()
	}
	key := c.keyAt(at)
	node := c.nodes.find(key)
	if node >= 0 || !hasPools {
		return node
	}
	index := c.facelessIndexOf(at)
	row, found := index.values.Find(c.facelessValues(at, key))
	if !found {
		return -1
	}
	return index.nodes[row]
}

func (c *Chain) facelessIndexOf(at *point) *facelessIndex {
	if c.faceless[at] != nil {
		return c.faceless[at]
	}
	index := &facelessIndex{values: value.NewTable(len(at.key))}
	for node := range markov.Node(c.graph.Len()) {
		if c.pointOf(node) != at {
			continue
		}
		c.meter.Spend(20 * len(at.key))
		_, isNew := index.values.Add(c.facelessValues(at, c.nodes.row(node)))
		if isNew {
			index.nodes = append(index.nodes, node)
		}
	}
	if c.faceless == nil {
		c.faceless = map[*point]*facelessIndex{}
	}
	c.faceless[at] = index
	return index
}

func (c *Chain) facelessValues(at *point, key []int32) []value.Value {
	return seqs.Map(key[1:1+len(at.key)], func(code int32) value.Value { return c.codes.value(code).WithOwnFaces() })
}
