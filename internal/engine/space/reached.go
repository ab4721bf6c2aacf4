package space

// A row may cover columns that no run reaches. Where that matters, the nodes are walked one by one.

// node is a column of a row.
type node struct{ row, column int32 }

// nodeSet is some of the nodes of a space that has stopped growing.
type nodeSet struct {
	rows  []row
	marks [][]bool // by row and wanted column
}

func (s *space) newNodeSet() *nodeSet { return &nodeSet{s.rows, make([][]bool, len(s.rows))} }

func (s *nodeSet) has(n node) bool {
	marks := s.marks[n.row]
	return marks != nil && marks[n.column-s.rows[n.row].wanted.lo]
}

func (s *nodeSet) add(n node) (isNew bool) {
	if s.has(n) {
		return false
	}
	wanted := s.rows[n.row].wanted
	if s.marks[n.row] == nil {
		s.marks[n.row] = make([]bool, wanted.len())
	}
	s.marks[n.row][n.column-wanted.lo] = true
	return true
}

// successors appends the nodes that one leads to. Those of a choice are in the order of its options, and a node on the frontier has none.
func (s *space) successors(nodes []node, from node) []node {
	switch r := &s.rows[from.row]; {
	case r.at.kind >= ending || !r.explored.has(from.column):
	case r.stencil < 0:
		for link := range r.links.all {
			nodes = append(nodes, node{s.links.to[link], from.column})
		}
	default:
		for _, e := range s.entriesOf(r, from.column) {
			for i := range e.count {
				nodes = append(nodes, node{s.links.to[r.links.lo+e.arm], e.first + i})
			}
		}
	}
	return nodes
}

// eachReached visits the nodes that runs can reach from the start, the nearest first, for as long as visit returns true.
func (s *space) eachReached(visit func(at node, successors int) bool) {
	s.walkFrom(span{s.start, s.start + 1}, visit)
}

// walkFrom is eachReached for the starts in some rows. It returns the nodes that it has found.
func (s *space) walkFrom(starts span, visit func(at node, successors int) bool) *nodeSet {
	found := s.newNodeSet()
	var waiting, next []node
	for id := range starts.all {
		found.add(node{id, 0})
		waiting = append(waiting, node{id, 0})
	}
	for ; len(waiting) > 0; waiting = waiting[1:] {
		next = s.successors(next[:0], waiting[0])
		s.meter.Spend(1 + len(next)/4)
		if !visit(waiting[0], len(next)) {
			break
		}
		for _, to := range next {
			if found.add(to) {
				waiting = append(waiting, to)
			}
		}
	}
	return found
}
