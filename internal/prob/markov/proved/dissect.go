package proved

// Nested dissection (George and Liu, 1978): a level of a breadth-first search
// splits a region in two. The halves are eliminated first, and in the same way,
// so that fill stays within each half and its separators. A node with just one
// edge fills in nothing, so those go before all the rest, and are passed over.

import "slices"

type dissection struct {
	start, neighbours []int32 // with the edges undirected, and nodes counted from the SCC's first place
	region            []int32 // by node: a number that only those of its region have
	regions           int32
	level             []int32
	queue             []int32
	work              float64
}

// dissect reorders an SCC's nodes for elimination, and returns roughly the work that this will take.
func (g *Graph) dissect(c *component) int64 {
	nodes := g.nodesOf(c)
	g.meter.NeedBytes(8 * float64(c.edges))
	g.meter.Spend(int(4 * c.edges))
	stops := g.stopsOf(c)
	d := g.undirected(c, stops)
	var order, rest []int32
	for i, stop := range stops {
		if stop == int32(i) {
			rest = append(rest, stop)
		} else {
			order = append(order, int32(i))
		}
	}
	d.split(rest)
	order = append(order, rest...)
	for i, old := range order {
		order[i] = nodes[old]
	}
	for i, v := range order {
		nodes[i], g.place[v] = v, c.from+int32(i)
	}
	return int64(min(d.work, 1e17))
}

// stopsOf returns, for each of an SCC's nodes, the first that it comes to which is not passed over. That may be itself.
func (g *Graph) stopsOf(c *component) []int32 {
	const mostPassed = 8
	stops := make([]int32, c.to-c.from)
	for i, v := range g.nodesOf(c) {
		stops[i] = int32(i)
		for range mostPassed {
			at, next := &g.nodes[v], &g.nodes[v+1]
			if next.edges-at.edges != 1 || next.runs > at.runs {
				stops[i] = g.place[v] - c.from
				break
			}
			v = g.to[at.edges]
		}
	}
	return stops
}

func (g *Graph) undirected(c *component, stops []int32) *dissection {
	n := int(c.to - c.from)
	d := &dissection{region: make([]int32, n), level: make([]int32, n)}
	eachPair := func(visit func(a, b int32)) {
		for i, v := range g.nodesOf(c) {
			g.eachEdge(v, func(to int32, _ float64) {
				if stops[i] == int32(i) && g.holds(c, to) {
					stop := stops[g.place[to]-c.from]
					visit(int32(i), stop)
					visit(stop, int32(i))
				}
			})
		}
	}
	next := make([]int32, n+2)
	eachPair(func(a, _ int32) { next[a+2]++ })
	for i := range n {
		next[i+2] += next[i+1]
	}
	d.neighbours = make([]int32, next[n+1])
	eachPair(func(a, b int32) {
		d.neighbours[next[a+1]] = b
		next[a+1]++
	})
	d.start = next[:n+1]
	return d
}

// split reorders the nodes of a region.
func (d *dissection) split(nodes []int32) {
	const smallRegion, workPerCube = 12, 12
	if len(nodes) <= smallRegion {
		return
	}
	d.search(nodes, nodes[0])
	d.search(nodes, nodes[len(nodes)-1]) // from a far end, the levels are many and narrow
	from, to := d.separator(nodes)
	size := float64(to - from)
	d.work += workPerCube * size * size * size
	d.queue = append(d.queue[:0], nodes[from:to]...)
	rest := from + copy(nodes[from:], nodes[to:])
	copy(nodes[rest:], d.queue)
	d.split(nodes[:from])
	d.split(nodes[from:rest])
}

// search sorts a region by distance from a node. Parts that it does not reach follow, after an empty level each.
func (d *dissection) search(nodes []int32, first int32) {
	d.regions++
	for _, v := range nodes {
		d.region[v] = d.regions
	}
	queue, level := d.queue[:0], int32(0)
	spread := func(root int32) {
		if d.region[root] != d.regions {
			return
		}
		d.region[root], d.level[root] = 0, level
		queue = append(queue, root)
		for next := len(queue) - 1; next < len(queue); next++ {
			v := queue[next]
			level = d.level[v] + 2
			for _, w := range d.neighbours[d.start[v]:d.start[v+1]] {
				if d.region[w] == d.regions {
					d.region[w], d.level[w] = 0, d.level[v]+1
					queue = append(queue, w)
				}
			}
		}
	}
	spread(first)
	for _, v := range nodes {
		spread(v)
	}
	d.queue = queue
	copy(nodes, queue)
}

// separator returns the narrowest level that meets the middle third of a sorted region.
func (d *dissection) separator(nodes []int32) (from, to int) {
	begin := func(level int32) int {
		at, _ := slices.BinarySearchFunc(nodes, level, func(v, level int32) int { return int(d.level[v] - level) })
		return at
	}
	from, to = 0, len(nodes)
	for level := d.level[nodes[len(nodes)/3]]; level <= d.level[nodes[2*len(nodes)/3]]; level++ {
		if first, end := begin(level), begin(level+1); end-first < to-from {
			from, to = first, end
		}
	}
	return from, to
}
