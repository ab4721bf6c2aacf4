package eval

// A statistic whose roll runs one process once is the mean of a function of that
// process's end. The function is the roll itself, with the run replaced by a
// record of the process's own variables.

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/process"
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

// measuresOf returns the measure of a `prob` or a `mean`. With a `given`, the statistic is the ratio of two.
func (r *onlyRun) measuresOf(e *ir.Expr) []space.Measure {
	subject := ir.Clone(r.subject)
	measures := []space.Measure{{Expr: subject, IsChance: e.Op == ir.OpProb}}
	if given := findGiven(subject); given != nil {
		condition := ir.Clone(subject)
		*findGiven(condition) = *findGiven(condition).Args[1]
		nothing := value.Int(0)
		if e.Op == ir.OpProb {
			nothing = value.Bool(false)
		}
		*given = *ir.New(ir.OpIf, given.Span, given.Type, given.Args[1], given.Args[0], ir.Const(given.Span, nothing))
		measures = append(measures, space.Measure{Expr: condition, IsChance: true})
	}
	for _, m := range measures {
		ir.Annotate(m.Expr)
	}
	return measures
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

// meanMethods returns the methods of a `prob` or a `mean`. The study that it shares with other statistics comes first.
// One of those may have a total that cannot be bounded, so a study of its own comes next.
func (c compiler) meanMethods(e *ir.Expr, run *onlyRun) []method[value.Value] {
	if !e.Is(ir.OpProb, ir.OpMean) {
		return nil
	}
	m := c.m
	own := compiledLate(func() func() *study { return c.opener(m.newStudy(run.process, run.measuresOf(e)), run) })
	first := compiledLate(func() func() *study {
		if shared := m.sharedStudy(e, run); shared != nil {
			return c.opener(shared, run)
		}
		return own
	})
	inSweep := compiledLate(func() func() space.Answer { return c.meansByStart(e, run, first()) })
	outgrows := func(limits budget.Limits) bool {
		return first().outgrows(limits, run.process, process.ScopeOf(run.process))
	}
	bound := func() (value.Value, verdict) {
		answer := inSweep()
		if answer.Means == nil {
			answer = first().meansOf(e)
		}
		if answer.Means == nil && first().places != nil && answer.Stop == nil {
			answer = own().meansOf(e)
		}
		if answer.Means == nil {
			return value.Value{}, verdict{stop: answer.Stop}
		}
		mean, err := answer.Means[0], error(nil)
		if len(answer.Means) > 1 {
			mean, err = mean.Div(answer.Means[1])
		}
		if err != nil || math.IsInf(relativeWidth(mean), 1) {
			return value.Value{}, verdict{stop: answer.Stop}
		}
		return value.Number(mean), bounded(m.outgrowsExact(answer))
	}
	return []method[value.Value]{{bound: bound, outgrows: outgrows}}
}

// outgrowsExact forecasts whether the exact engine would pass its limits on a space.
func (m *Machine) outgrowsExact(answer space.Answer) bool {
	// An exact weight has about as many digits as its SCC has nodes, so the work on one grows with their cube.
	const bytesPerNode, nanosecondsPerCube = 400, 0.01
	cube := math.Pow(float64(answer.LargestSCC), 3)
	return answer.Stop != nil || answer.Nodes*bytesPerNode > m.meter.Memory || m.meter.Outruns(cube*nanosecondsPerCube) != ""
}
