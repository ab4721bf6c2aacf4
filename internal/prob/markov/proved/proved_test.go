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

// best tries every option of the choices from the v-th on, each for its own aim. One policy is best from every node at once.
func (m mdp) best(policy []int, aims []Aim, v int) (best []float64) {
	if v == len(aims) {
		return m.values(policy)
	}
	for option := range m[v] {
		policy[v] = option
		values := m.best(policy, aims, v+1)
		if best == nil {
			best = values
		}
		for i, x := range values {
			best[i] = aims[v].Best(Bounds{best[i], best[i]}, Bounds{x, x}).Lo
		}
	}
	return best
}

// solve gives the choices, which are the first nodes, the aims in turn.
func (m mdp) solve(t *testing.T, aims []Aim, stalling Stalling, method func(*Graph, *component) bool) []Bounds {
	g := &Graph{Stalling: stalling, SweepOrder: func() (order []int32) {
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
			aim := aims[v%len(aims)]
			g.AddChoice(aim, false, Error(1))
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
	g.Solve(budget.NewMeter(t.Context(), budget.Limits{}, nil), x, 0)
	for i := 0; method != nil && i < len(g.components); i++ {
		c := &g.components[i]
		c.isFactored = false
		c.edges = g.edgesOf(c)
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
		"cutset":    func(g *Graph, c *component) bool { return g.solveByCutset(c) || g.solveCyclic(c) },
		"sweeps":    func(g *Graph, c *component) bool { return sweepUpTo(g.startSweeps(c), 1e6) },
		"dissection": func(g *Graph, c *component) bool {
			g.dissect(c)
			return g.eliminate(c, math.MaxInt64) == solved
		},
		"stalling": func(g *Graph, c *component) bool {
			g.Stalling = IsWorthNothing
			return g.solveWithStalling(c) || !c.hasChoices && g.solveCyclic(c)
		},
	}
	r := rand.New(rand.NewPCG(1, 1))
	for round := range 30 {
		choices := round % 3
		m := randomMDP(r, 6+r.IntN(3+round), choices)
		best := func(aims ...Aim) []float64 { return m.best(make([]int, len(m)), aims[:choices], 0) }
		least, most, game := best(Minimize, Minimize), best(Maximize, Maximize), best(Maximize, Minimize)
		for name, method := range methods {
			for aims, want := range map[[2]Aim][2][]float64{
				{Maximize, Maximize}: {most, most}, {Minimize, Minimize}: {least, least}, {Either, Either}: {least, most}, {Maximize, Minimize}: {game, game},
			} {
				for v, got := range m.solve(t, aims[:], IsUnknown, method) {
					lo, hi := want[0][v], want[1][v]
					if got.Lo > lo || got.Hi < hi || got.Lo < lo*(1-1e-8) || got.Hi > hi*(1+1e-8)+1e-200 {
						t.Fatalf("round %d, %s, aims %v: node %d has %v, want %v to %v", round, name, aims, v, got, lo, hi)
					}
				}
			}
		}
	}
}

func TestACycleThatAPlanNeedNeverLeave(t *testing.T) {
	// The choice is between a toss that leads back to it, at some cost, and a way out that is worth 1.
	for _, c := range []struct {
		aim      Aim
		stalling Stalling
		cost     float64
		want     Bounds
	}{
		{Maximize, IsAvoided, 0, Bounds{1, 1}},
		{Minimize, IsAvoided, 0, Bounds{1, 1}},
		{Either, IsAvoided, 0, Bounds{1, 1}},
		{Minimize, IsAvoided, 1e-3, Bounds{1, 1}},
		{Maximize, IsAvoided, 1e-3, Unknown},
		{Maximize, IsWorthNothing, 0, Bounds{1, 1}},
		{Minimize, IsWorthNothing, 0, Bounds{0, 0}},
		{Either, IsUnknown, 0, Unknown},
	} {
		m := mdp{
			{{[]int{1}, []int{16}, c.cost}, {[]int{2}, []int{16}, 0}},
			{{[]int{0, 1}, []int{5, 11}, 0}},
			{{[]int{-1}, []int{16}, 1}},
		}
		got := m.solve(t, []Aim{c.aim}, c.stalling, nil)[0]
		if got.Lo > c.want.Lo || got.Hi < c.want.Hi || got.Lo < c.want.Lo-1e-12 || got.Hi > c.want.Hi+1e-12 {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
