package ir

// Op is what a node does. Its operands are listed as they stand in Args.
type Op uint8

// Names and control.
const (
	OpConst    Op = iota // Value
	OpLocal              // Var
	OpName               // Def, mentioned bare. The linker leaves none.
	OpCall               // Def; arguments, then before linking one replacement for each of Swapped
	OpVariable           // the program's Index-th variable; its default
	OpIf                 // condition, then, else
	OpAnd                // a, b
	OpOr                 // a, b
	OpGiven              // value, condition
	OpBlock              // statements…, result
	OpEach               // Vars; list, condition, item: a comprehension
	OpEachJoin           // the same, with items that are lists to be joined
	OpFail               // an error, with the message in Value; in a process, perhaps a value for the message to start with
	// OpRepeat makes a value of a roll that can be repeated. Before linking its
	// operand is the roll; afterwards the roll is Def, and Args are its arguments.
	OpRepeat
)

// Statements.
const (
	OpSeq    Op = iota + 20 // statements…
	OpAssign                // Var; value
	OpWhen                  // condition, OpSeq, OpSeq
	OpFor                   // Vars; list, OpSeq
	OpChoose                // Var, and in a game the player's Index; options, condition
	OpAtOnce                // OpChooses, the first player's and then the second's. Neither player sees the other's.
	OpCuts                  // Var, Growth; all the tests that are made of it, which read it as Hole. It does nothing.
)

// Statistics. The first operand is a roll, with its own copy of every named roll.
const (
	OpProb Op = iota + 30
	OpMean
	OpVariance
	OpStdDev
	OpLeast
	OpMost
	OpQuantile // roll, q
)

// Rolls.
const (
	OpDice          Op = iota + 40 // count, sides
	OpKeepHighest                  // count, sides, kept
	OpKeepLowest                   // count, sides, kept
	OpUniform                      // lo, hi
	OpChance                       // p; in a `pick`, Value lists the text of the arm taken on true, and of any that false leaves
	OpBinomial                     // n, p
	OpPick                         // list
	OpDraw                         // repeatable
	OpTimes                        // repeatable, n: the sum of n copies, or with Holds the Greater or Less of them; 0 for none
	OpExplode                      // repeatable[, faces[, limit]]
	OpReroll                       // repeatable, faces[, times]
	OpRerollForever                // repeatable, faces
	OpProcess                      // Process; OpSeq of starting values, until, OpSeq of the turn, objectives…
	OpPool                         // n, repeatable
	OpHand                         // n, deck
	OpDeal                         // hands, n, deck
	OpWeightedPick                 // list, weights
	OpWeightedHand                 // n, list, weights: a pool, drawn one by one without replacement
)

// Primitives: functions of their operands' values alone. Package prim computes them.
const (
	OpNeg Op = iota + 80
	OpNot
	OpAdd
	OpSub
	OpMul
	OpDiv
	OpMod
	OpPow
	OpCompare // Holds; a, b
	OpRound   // Rounding; x[, step]
	OpMin     // a, b
	OpMax     // a, b
	OpClamp   // x, lo, hi
	OpAbs
	OpSign
	OpSqrt
	OpLn
	OpLog2
	OpLog10
	OpExp

	OpList     // items…
	OpRecord   // Shape; fields…
	OpRange    // from, to, step
	OpIn       // item, list
	OpInRange  // item, from, to, step
	OpIndex    // list, index
	OpField    // record, with the field's name in Value
	OpSetItem  // list, index, item
	OpSetField // record, item, with the field's name in Value
	OpLen
	OpSort
	OpReverse
	OpText     // parts…
	OpSplit    // text, separator
	OpJoin     // list, separator
	OpToNumber // text
	OpAdmit    // Domain; value
	OpShares   // the chances of a pick's arms, each given that no earlier arm was taken; Value says if it has `else`

	// These make or take apart pools.
	OpCopies   // n, item: a pool whose die is not random
	OpAsPool   // list
	OpHighest  // kept, pool
	OpLowest   // kept, pool
	OpFaces    // pools…
	OpFacesIn  // list, pools of lists…: the list, with the possible faces of all the lists that those can show
	OpSubpools // pool

	// These reduce one list to a value.
	OpSum
	OpProduct
	OpCount
	OpAny
	OpAll
	OpSmallest
	OpLargest
)

// IsStatement reports whether the operation has no value.
func (op Op) IsStatement() bool { return OpSeq <= op && op < OpProb }

// IsStatistic reports whether the operation ranges over every roll behind its first operand.
func (op Op) IsStatistic() bool { return OpProb <= op && op < OpDice }

// IsRoll reports whether the operation is itself a source of chance.
func (op Op) IsRoll() bool { return OpDice <= op && op < OpNeg }

// IsPrimitive reports whether the operation is a function of its operands' values alone.
func (op Op) IsPrimitive() bool { return op >= OpNeg }

// Reduces reports whether the operation reduces one list to a value.
func (op Op) Reduces() bool { return OpSum <= op && op <= OpLargest }

// IsPooled reports whether the operation makes or takes apart pools.
func (op Op) IsPooled() bool {
	return OpPool <= op && op <= OpDeal || OpCopies <= op && op <= OpSubpools
}

// IsComprehension reports whether the operation builds a list in a loop.
func (op Op) IsComprehension() bool { return op == OpEach || op == OpEachJoin }

// Encloses reports whether the rolls in the i-th operand stay inside it: they
// are fresh copies, and they do not make e random.
func (e *Expr) Encloses(i int) bool {
	return i == 0 && (e.Op.IsStatistic() || e.Op == OpRepeat && e.Def == nil)
}

// Repeats reports whether the i-th operand is the inside of a loop.
func (e *Expr) Repeats(i int) bool {
	return i > 0 && (e.Op == OpFor || e.Op.IsComprehension())
}

// IsArithmetic reports whether the operation gives a number from numbers. OpAdd also joins lists and texts.
func (op Op) IsArithmetic() bool { return OpNeg <= op && op <= OpExp && op != OpNot && op != OpCompare }

// Pairwise returns the operation on two values that a reduction repeats.
func (op Op) Pairwise() Op {
	return [...]Op{OpSum: OpAdd, OpCount: OpAdd, OpProduct: OpMul, OpAny: OpOr, OpAll: OpAnd, OpSmallest: OpMin, OpLargest: OpMax}[op]
}
