package proved

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/savant/savant/internal/base/budget"
)

// mdp is a small model whose chances are sixteenths, and so are exact as floats. A node with several options is a choice.
type mdp [][]action

// action moves to nodes, where -1 is the way out.
type action struct {
	to     []int
	weight []int
	reward float64
}

func randomMDP(r *rand.Rand, n, choices int) mdp {
	m := make(mdp, n)
	for v := range m {
		if v < choices {
			for range 2 + r.IntN(2) {
				m[v] = append(m[v], action{[]int{choices + r.IntN(n-choices)}, []int{16}, float64(r.IntN(3))})
			}
			continue
		}
		// Every chance node may step down, so every plan ends.
		a := action{to: []int{v - 1}, weight: []int{1 + r.IntN(8)}, reward: float64(r.IntN(2)) * math.Pow10(-r.IntN(3)*20)}
		if v == choices {
			a.to[0] = -1
		}
		for left := 16 - a.weight[0]; left > 0; {
			w := 1 + r.IntN(left)
			a.to, a.weight, left = append(a.to, r.IntN(n)), append(a.weight, w), left-w
		}
		m[v] = []action{a}
	}
	return m
}

// values solves the chain of one policy by Gauss-Jordan elimination, in very long floats.
func (m mdp) values(policy []int) []float64 {
	n := len(m)
	number := func(x float64) *big.Float { return new(big.Float).SetPrec(600).SetFloat64(x) }
	rows := make([][]*big.Float, n)
	for v := range rows {
		a, row := m[v][policy[v]], make([]float64, n+1)
		row[v], row[n] = 1, a.reward
		for i, to := range a.to {
			if to >= 0 {
				row[to] -= float64(a.weight[i]) / 16
			}
		}
		for _, x := range row {
			rows[v] = append(rows[v], number(x))
		}
	}
	for k, pivot := range rows {
		for i, row := range rows {
			if i == k || row[k].Sign() == 0 {
				continue
			}
			share := number(0).Quo(row[k], pivot[k])
			for j := k; j <= n; j++ {
				row[j].Sub(row[j], number(0).Mul(share, pivot[j]))
			}
		}
	}
	values := make([]float64, n)
	for v, row := range rows {
		values[v], _ = number(0).Quo(row[n], row[v]).Float64()
	}
	return values
}

// extremes tries every policy.
func (m mdp) extremes() (least, most []float64) {
	policy := make([]int, len(m))
	least, most = m.values(policy), m.values(policy)
	for v := 0; v < len(m); {
		if policy[v]++; policy[v] == len(m[v]) {
			policy[v] = 0
			v++
			continue
		}
		for i, x := range m.values(policy) {
			least[i], most[i] = min(least[i], x), max(most[i], x)
		}
		v = 0
	}
	return least, most
}

func (m mdp) solve(t *testing.T, aim Aim, method func(*Graph, *component) bool) []Bounds {
	g := &Graph{SweepOrder: func() (order []int32) {
		for v := range int32(len(m)) {
			order = append(order, v)
		}
		return order
	}}
	g.Reset()
	x := make([]Bounds, len(m))
	for v, actions := range m {
		if len(actions) > 1 {
			for _, a := range actions {
				g.AddEdge(int32(a.to[0]), a.reward)
			}
			g.AddChoice(false, Error(1))
			x[v] = aim.None()
			continue
		}
		a, leak := actions[0], 0.0
		for i, to := range a.to {
			if to < 0 {
				leak = float64(a.weight[i]) / 16
			} else {
				g.AddEdge(int32(to), float64(a.weight[i])/16)
			}
		}
		g.AddChance(leak, Error(len(a.to)+1))
		x[v] = Bounds{a.reward, a.reward}
	}
	exits := append([]Bounds(nil), x...)
	g.Solve(budget.NewMeter(t.Context(), budget.Limits{}, nil), x, aim, 0)
	for i := 0; method != nil && i < len(g.components); i++ {
		c := &g.components[i]
		c.isFactored, c.edges = false, g.edgesOf(c)
		for _, v := range g.nodesOf(c) {
			g.exits[v], x[v] = exits[v], Bounds{}
		}
		if !method(g, c) {
			t.Fatal("nothing was proved")
		}
	}
	return x
}

func TestEveryMethodBoundsTheBestOfAllPolicies(t *testing.T) {
	methods := map[string]func(*Graph, *component) bool{
		"as chosen": nil,
		"sweeps":    func(g *Graph, c *component) bool { return sweepUpTo(g.startSweeps(c), 1e6) },
		"dissection": func(g *Graph, c *component) bool {
			g.dissect(c)
			return g.eliminate(c, math.MaxInt64) == solved
		},
	}
	r := rand.New(rand.NewPCG(1, 1))
	for round := range 30 {
		m := randomMDP(r, 6+r.IntN(30), round%3)
		least, most := m.extremes()
		for name, method := range methods {
			for aim, want := range map[Aim][2][]float64{Maximize: {most, most}, Minimize: {least, least}, Either: {least, most}} {
				for v, got := range m.solve(t, aim, method) {
					lo, hi := want[0][v], want[1][v]
					if got.Lo > lo || got.Hi < hi || got.Lo < lo*(1-1e-8) || got.Hi > hi*(1+1e-8)+1e-200 {
						t.Fatalf("round %d, %s, aim %d: node %d has %v, want %v to %v", round, name, aim, v, got, lo, hi)
					}
				}
			}
		}
	}
}

func TestACycleThatAPlanNeedNeverLeaveProvesNothing(t *testing.T) {
	stalls := mdp{{{[]int{0}, []int{16}, 0}, {[]int{1}, []int{16}, 0}}, {{[]int{-1}, []int{16}, 1}}}
	if got := stalls.solve(t, Maximize, nil)[0]; got != Unknown {
		t.Errorf("got %v", got)
	}
	// To a minimiser, a cycle that costs is no way out.
	stalls[0][0].reward = 1e-3
	if got := stalls.solve(t, Minimize, nil)[0]; got.Lo > 1 || got.Hi < 1 || got.Hi-got.Lo > 1e-12 {
		t.Errorf("got %v, want 1", got)
	}
}
