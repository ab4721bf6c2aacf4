package ir

// Annotate works out the Facts of e and of every node in it, from those of the definitions that it calls.
func Annotate(e *Expr) {
	for _, arg := range e.Args {
		Annotate(arg)
	}
	Refresh(e)
}

// Annotated returns e with its Facts up to date.
func Annotated(e *Expr) *Expr {
	Annotate(e)
	return e
}

// Refresh works out the Facts of e alone, from those of its operands.
func Refresh(e *Expr) {
	facts := ownFacts(e)
	for i, arg := range e.Args {
		facts.Random = facts.Random || arg.Random && !e.Encloses(i)
		facts.Needs |= arg.Needs
		facts.Cost += arg.Cost
	}
	switch {
	case e.Op.IsStatistic():
		// A statistic follows its roll as far as it needs to, whatever the depth outside it.
		facts.Needs &^= NeedsDepth
	case e.Op == OpVariable:
		facts.Random = false
	}
	facts.Cost = min(facts.Cost, Costly)
	facts.Free = freeVars(e)
	e.Facts = facts
}

// ownFacts gives what the node adds to its operands.
func ownFacts(e *Expr) Facts {
	switch e.Op {
	case OpConst:
		return Facts{}
	case OpName, OpCall:
		facts := Facts{Random: e.Def.Random, Needs: e.Def.Needs, Cost: 1}
		if len(e.Args) > 0 || facts.Random {
			facts.Cost += e.Def.Cost
		}
		return facts
	case OpRepeat:
		if e.Def != nil {
			return Facts{Needs: e.Def.Needs &^ NeedsDepth, Cost: 1}
		}
	case OpVariable:
		return Facts{Needs: NeedsVariable(e.Index), Cost: 1}
	case OpPow:
		if _, whole := e.Args[1].ConstInt(); whole {
			return Facts{Cost: 4}
		}
		return Facts{Needs: NeedsPrecision, Cost: Costly}
	case OpSqrt, OpLn, OpLog2, OpLog10, OpExp, OpStdDev:
		return Facts{Needs: NeedsPrecision, Cost: Costly}
	case OpDraw, OpTimes, OpReroll, OpRerollForever, OpExplode, OpProcess:
		// A repeatable roll is known only at run time, so it may be one with no end.
		facts := Facts{Random: true, Needs: NeedsChance | NeedsDepth, Cost: Costly}
		for _, steering := range e.Process.Steering() {
			facts.Needs |= steering.Needs
		}
		return facts
	case OpPool:
		if die := e.Args[1]; die.Op == OpRepeat && die.Def == nil && !die.Args[0].Random {
			return Facts{Cost: Costly}
		} else if die.Op != OpRepeat {
			return Facts{Random: true, Needs: NeedsChance | NeedsDepth, Cost: Costly}
		} else if die.Def != nil {
			return Facts{Random: true, Needs: NeedsChance | die.Def.Needs, Cost: Costly}
		}
	case OpCopies, OpAsPool, OpFaces, OpSubpools, OpFor, OpEach, OpEachJoin, OpRange, OpSort, OpSplit:
		return Facts{Cost: Costly}
	case OpList, OpRecord, OpText, OpShares:
		return Facts{Cost: 10}
	}
	switch {
	case e.Op.IsRoll():
		return Facts{Random: true, Needs: NeedsChance, Cost: Costly}
	case e.Op.IsStatistic():
		return Facts{Cost: Costly}
	}
	return Facts{Cost: 1}
}

// AnnotateAll brings the Facts of some definitions up to date. Only recursion needs more than one pass to settle.
func AnnotateAll(defs []*Def) {
	for changed := true; changed; {
		changed = false
		for _, def := range defs {
			Annotate(def.Body)
			body := def.Body.Facts
			changed = changed || body.Random != def.Random || body.Needs != def.Needs
			def.Facts = Facts{Random: body.Random, Needs: body.Needs, Cost: body.Cost}
		}
	}
}
