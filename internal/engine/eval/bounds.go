package eval

// A statistic whose roll runs one process once is the mean of a function of that
// process's end. The function is the roll itself, with the run replaced by a
// record of the process's own variables.

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/space"
	"github.com/savant/savant/internal/lang/ir"
)

// onlyRun is a roll that runs one process once.
type onlyRun struct {
	process *ir.Expr
	subject *ir.Expr   // the roll, as a function of the end
	free    ir.VarSet  // what it reads from around it
	params  ir.VarSet  // of the process
	args    []*ir.Expr // beside params
}

// processMean is a statistic as a question for package space. With a `given`, it is the ratio of two measures.
type processMean struct {
	space.Question
	*onlyRun
}

// countProcesses counts the places in e, and in all that it calls, that run a process.
func countProcesses(e *ir.Expr) (count int) {
	ir.WalkCalls(e, func(node *ir.Expr) {
		if node.Op == ir.OpProcess {
			count++
		}
	})
	return count
}

// findRun returns nil unless a roll has just one run of a process.
func findRun(roll *ir.Expr) *onlyRun {
	if roll.Needs&ir.NeedsDepth == 0 || !ir.Any(roll, (*ir.Expr).CallsProcess) {
		return nil
	}
	subject := ir.Clone(roll)
	call, before := findOnlyRun(subject)
	if call == nil || call.Def.MayRecurse {
		return nil
	}
	run := &onlyRun{process: call.Def.Body, subject: subject, free: subject.Free, params: call.Def.Params}
	for _, arg := range call.Args {
		arg = ir.Annotated(ir.Block(arg.Span, before, arg))
		if arg.Random || len(arg.Free.Without(run.free...)) > 0 {
			return nil
		}
		run.args = append(run.args, arg)
	}
	*call = *endRecord(run.process)
	return run
}

// loader compiles the handing of what a run reads, and of its arguments, from the code around it to the code inside it.
func (r *onlyRun) loader(around, inside compiler) action {
	free, params := around.layout(r.free), inside.layout(r.params)
	var args []scalar
	for _, arg := range r.args {
		args = append(args, inside.scalar(arg))
	}
	return func() {
		inside.layout(r.free).load(free.store(nil))
		params.load(evaluate(nil, args))
	}
}

// findProcessMean returns nil unless the roll of a `prob` or a `mean` has just one run of a process.
func findProcessMean(e *ir.Expr) *processMean {
	run := findRun(e.Args[0])
	if run == nil {
		return nil
	}
	found, subject := &processMean{space.Question{Process: run.process}, run}, run.subject
	measure := space.Measure{Expr: subject, IsChance: e.Op == ir.OpProb}
	if findGiven(subject) == nil {
		found.Measures = []space.Measure{measure}
	} else {
		condition := ir.Clone(subject)
		*findGiven(condition) = *findGiven(condition).Args[1]
		given, nothing := findGiven(subject), value.Int(0)
		if measure.IsChance {
			nothing = value.Bool(false)
		}
		*given = *ir.New(ir.OpIf, given.Span, given.Type, given.Args[1], given.Args[0], ir.Const(given.Span, nothing))
		found.Measures = []space.Measure{measure, {Expr: condition, IsChance: true}}
	}
	for _, m := range found.Measures {
		ir.Annotate(m.Expr)
	}
	return found
}

// findOnlyRun returns the one call of a process in e, if it is outside every loop, and the certain statements that come before it.
func findOnlyRun(e *ir.Expr) (call *ir.Expr, before []*ir.Expr) {
	calls, isRepeated := 0, false
	var visit func(e *ir.Expr, earlier []*ir.Expr, inLoop bool)
	visit = func(e *ir.Expr, earlier []*ir.Expr, inLoop bool) {
		if e.CallsProcess() {
			call, before = e, earlier
			calls++
			isRepeated = isRepeated || inLoop
		}
		for i, arg := range e.Args {
			if !e.Encloses(i) {
				visit(arg, earlier, inLoop || e.Repeats(i) || e.Op.IsStatement() && e.Op != ir.OpAssign)
			}
			if e.Op == ir.OpBlock && arg.Op.IsStatement() {
				earlier = withCertain(earlier, arg)
			}
		}
	}
	visit(e, nil, false)
	if calls != 1 || isRepeated {
		return nil, nil
	}
	return call, before
}

// withCertain adds a statement to a list if it rolls nothing, and otherwise drops all that would be out of date without it.
func withCertain(statements []*ir.Expr, next *ir.Expr) []*ir.Expr {
	if next.Random {
		return nil
	}
	return append(slices.Clip(statements), next)
}

// endRecord returns the record of those of a process's fields that are read. The others are 0.
func endRecord(e *ir.Expr) *ir.Expr {
	record := e.NewNode(ir.OpRecord, e.Type)
	record.Shape = e.Type.Shape
	for i, v := range e.Process.Fields() {
		field := e.NewInt(0)
		if e.Process.Demands[i].IsRead() {
			field = e.NewRead(v)
		}
		record.Args = append(record.Args, field)
	}
	return record
}

// A roll with no end is followed this far inside a turn.
const boundingDepth = 256

// processMean compiles a statistic for its bounds, which have no ends if none can be proved.
func (c compiler) processMean(p *processMean) func() num.Num {
	m, inside := c.m, c.m.newCompiler(exactly)
	load := p.loader(c, inside)
	q := p.Question
	q.Digits = max(m.options.Printed, 10)
	return func() num.Num {
		load()
		defer m.setDepth(m.depth)
		m.setDepth(boundingDepth)
		answer := space.Means(host{inside}, m.meter, q)
		m.isOutOfReach = m.outgrowsExact(answer)
		if answer.Means == nil {
			return num.FromFloat(math.NaN())
		}
		if len(answer.Means) == 1 {
			return answer.Means[0]
		}
		ratio, err := answer.Means[0].Div(answer.Means[1])
		if err != nil {
			return num.FromFloat(math.NaN())
		}
		return ratio
	}
}

// outgrowsExact forecasts whether the exact engine would pass its limits on a space.
func (m *Machine) outgrowsExact(answer space.Answer) bool {
	// An exact weight has about as many digits as its SCC has nodes, so the work on one grows with their cube.
	const bytesPerNode, nanosecondsPerCube = 400, 0.01
	cube := math.Pow(float64(answer.LargestSCC), 3)
	return answer.Stop != nil || answer.Nodes*bytesPerNode > m.meter.Memory || m.meter.Outruns(cube*nanosecondsPerCube) != ""
}
