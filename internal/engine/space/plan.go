package space

// A plan is read off the solved rows. As the objective is solved, the worths of
// the options are kept for the earliest rows of choices, up to a limit. The plan
// takes an option that no other is proved to beat, and is then followed forward
// from the start. If it leaves the rows that were kept, or comes to too many
// choices, only its opening is given: the choices that no other comes before.

import (
	"math"
	"slices"
	"time"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/markov/proved"
)

// Plan is what bounds show of a best plan. The Means are those of the first objective and then of the
// question's measures, where one that could not be bounded has no ends. They are nil if there is no plan.
type Plan struct {
	Answer
	Choices  []Choice // the opening first
	Opening  int      // how many of them that is
	IsListed bool     // they are all that the plan comes to
}

// Choice is a node at which the plan chooses.
type Choice struct {
	*Site
	State   []value.Value // beside the Site's Variables
	Options []value.Value
	Pick    int
	worths  []bounds
	aim     proved.Aim
}

// Site is a `choose`, with the variables that matter there.
type Site struct {
	Statement *ir.Expr // a copy
	Variables ir.VarSet
	Names     []string
}

// Loss returns bounds on how much less an option is worth than the pick. The lower is above 0 if the pick is proved better.
func (c *Choice) Loss(option int) (lo, hi float64) {
	more, less := c.worths[c.Pick], c.worths[option]
	if c.aim == proved.Minimize {
		more, less = less, more
	}
	return math.Nextafter(more.Lo-less.Hi, math.Inf(-1)), math.Nextafter(more.Hi-less.Lo, math.Inf(1))
}

const (
	mostOptionsKept = 1 << 22
	// Other measures take a pass each, and a mark on every option. They are left out of a space with more nodes.
	mostNodesMeasured = 1 << 22
)

// Each of them may take this much work, and they are left out if the objective took more.
var measuringWork = budget.StepsIn(400 * time.Millisecond)

// planner finds a Plan.
type planner struct {
	*solver
	rated map[int32]*ratedRow // nil for a row that is to be kept, but is not solved yet
	sites map[*point]*Site
	seen  *nodeSet
}

// ratedRow holds the worths of a row's options, column by column.
type ratedRow struct {
	worths [][]bounds
	aim    proved.Aim
}

// BestPlan bounds the best plan for the values that the host's variables now have. It lists at most that many choices after the opening.
func BestPlan(host Host, meter *budget.Meter, q Question, mostChoices int) (plan Plan) {
	a := newAsking(host, q)
	if a == nil || a.objective == nil {
		return plan
	}
	var p *planner
	a.solveStage = func(v *solver) []num.Num {
		p = newPlanner(v)
		v.onChoice = p.rate
		defer func() { v.onChoice = nil }()
		best, ok := a.solveObjective(v, v.worthsOf(*a.objective), p.isMeasured(a))
		if !ok || v.mayStall {
			return nil
		}
		return []num.Num{best}
	}
	before := meter.Spent()
	plan.Answer = a.answerWithin(host, meter)
	if plan.Means == nil || plan.Stop != nil {
		plan.Means = nil
		return plan
	}
	mayMeasure := meter.Spent()-before <= measuringWork && p.isMeasured(a)
	p.follow(&plan, mostChoices)
	for _, m := range a.measures {
		mean := num.FromFloat(math.NaN())
		if mayMeasure {
			stop := meter.Try(budget.Limits{Work: measuringWork}, func() { mean = p.meanOf(a, m) })
			mayMeasure = stop == nil // the plan stands, but a solver that was stopped may hold half a graph
		}
		plan.Means = append(plan.Means, mean)
	}
	return plan
}

func newPlanner(v *solver) *planner {
	p := &planner{solver: v, rated: map[int32]*ratedRow{}, sites: map[*point]*Site{}, seen: v.newNodeSet()}
	kept := 0
	for id := 0; id < len(v.rows) && kept < mostOptionsKept; id++ {
		if r := &v.rows[id]; r.at.kind == choosing && r.explored.len() > 0 {
			p.rated[int32(id)] = nil
			kept += r.explored.len() * (1 + v.mostOptions(r))
		}
	}
	return p
}

func (p *planner) isMeasured(a *asking) bool {
	return len(a.measures) > 0 && p.nodes <= mostNodesMeasured
}

// meanOf bounds a measure over all the plans that may be best.
func (p *planner) meanOf(a *asking, m measure) num.Num {
	mean, ok := a.solveMeasure(p.solver, p.worthsOf(m), m.isChance)
	if !ok {
		return num.FromFloat(math.NaN())
	}
	return mean
}

// rate keeps the worths of the options of a row that has just been solved.
func (p *planner) rate(solved *pass, id int32) {
	if _, isKept := p.rated[id]; !isKept {
		return
	}
	r := &p.rows[id]
	err := solved.errorOf(r)
	rated := &ratedRow{aim: solved.aimAt(r)}
	worths := make([]bounds, 0, r.explored.len()*p.mostOptions(r))
	p.meter.Spend(cap(worths))
	for column := range r.explored.all {
		first := len(worths)
		for _, o := range solved.options(id, column) {
			worths = append(worths, solved.worth(o).Widened(err))
		}
		rated.worths = append(rated.worths, worths[first:])
	}
	p.rated[id] = rated
}

// bestOption returns the first option that may be best, and that is sure of nearly as much as any.
func bestOption(worths []bounds, aim proved.Aim) int {
	const nearly = 1e-9
	best := aim.None()
	for _, worth := range worths {
		best = aim.Best(best, worth)
	}
	return slices.IndexFunc(worths, func(worth bounds) bool {
		if aim == proved.Maximize {
			return aim.MayBeBest(worth, best) && worth.Lo >= best.Lo*(1-nearly)
		}
		return aim.MayBeBest(worth, best) && worth.Hi <= best.Hi*(1+nearly)
	})
}

// follow lists the choices that the plan comes to.
func (p *planner) follow(plan *Plan, mostChoices int) {
	found, isWhole := p.nextChoices(nil, node{p.start, 0})
	plan.Opening = len(found)
	for i := 0; i < len(found) && isWhole; i++ {
		worths, aim := p.worthsAt(found[i])
		var stays bool
		found, stays = p.nextChoices(found, p.successors(nil, found[i])[bestOption(worths, aim)])
		isWhole = stays && len(found) <= plan.Opening+mostChoices
	}
	plan.IsListed = isWhole
	if !isWhole {
		found = found[:plan.Opening]
	}
	plan.Choices = seqs.Map(found, p.choiceAt)
}

func (p *planner) worthsAt(at node) ([]bounds, proved.Aim) {
	rated := p.rated[at.row]
	return rated.worths[at.column-p.rows[at.row].explored.lo], rated.aim
}

// nextChoices appends the new choices that come first after a node. It reports false if it met one that is not rated, or the frontier.
func (p *planner) nextChoices(found []node, from node) (_ []node, isWhole bool) {
	isWhole = true
	for waiting := []node{from}; len(waiting) > 0; {
		at := waiting[len(waiting)-1]
		waiting = waiting[:len(waiting)-1]
		r := &p.rows[at.row]
		p.meter.Spend(2)
		switch {
		case !p.seen.add(at), r.at.kind == ending:
		case r.at.kind > ending, !r.explored.has(at.column), r.at.kind == choosing && p.rated[at.row] == nil:
			isWhole = false
		case r.at.kind == choosing:
			found = append(found, at)
		default:
			waiting = p.successors(waiting, at)
		}
	}
	return found, isWhole
}

func (p *planner) choiceAt(n node) Choice {
	at := p.rows[n.row].at
	p.meter.Spend(40)
	p.loadRow(n.row)
	p.loadColumn(at.columns, n.column)
	c := Choice{Site: p.siteOf(at)}
	c.worths, c.aim = p.worthsAt(n)
	c.Pick = bestOption(c.worths, c.aim)
	c.State = seqs.Map(c.Variables, func(v *ir.Var) value.Value { return p.shown(at, v) })
	c.Options = seqs.Map(p.outcomes(at), func(o outcome) value.Value { return o.value })
	return c
}

// siteOf puts the lists that were taken apart together again.
func (p *planner) siteOf(at *point) *Site {
	if p.sites[at] != nil {
		return p.sites[at]
	}
	site := &Site{Statement: at.statement}
	for i := range at.live.all {
		v := p.variables[i]
		if list := slices.IndexFunc(p.itemised, func(it itemised) bool { return slices.Contains(it.items, v) }); list >= 0 {
			v = p.itemised[list].list
		}
		site.Variables = site.Variables.With(v)
	}
	slices.SortStableFunc(site.Variables, ir.ByTextOrder)
	for _, v := range site.Variables {
		name := v.Name
		if s := p.saturations[v]; s != nil {
			name = analysis.Partition{High: s[0], Low: s[1]}.NameOfClasses(name)
		}
		site.Names = append(site.Names, name)
	}
	p.sites[at] = site
	return site
}

// shown returns a loaded variable as users see it. A representative of many values is a tail, and an item that does not matter is false.
func (p *planner) shown(at *point, v *ir.Var) value.Value {
	if list := slices.IndexFunc(p.itemised, func(it itemised) bool { return it.list == v }); list >= 0 {
		return value.List(seqs.Map(p.itemised[list].items, func(item *ir.Var) value.Value { return p.shown(at, item) }))
	}
	i := slices.Index(p.variables, v)
	if i < 0 || !at.live.has(i) {
		return value.Bool(false)
	}
	x, isNumber := p.slots[i].Num()
	if s := p.saturations[v]; s != nil && isNumber {
		for k, side := range s {
			if side.HasFrom && side.IsConstant() && side.Holds(x.Mul(numberOf(signs[k]))) {
				return value.Number(num.FromTail(num.Tail{Lo: x, Hi: x, HasLo: k == 0, HasHi: k == 1}))
			}
		}
	}
	return *p.slots[i]
}
