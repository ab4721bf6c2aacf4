package link

// A roll that is repeated, such as the die of a pool, is rolled afresh each time
// with all the names that it depends on, as a call is. Where the question also
// holds one value of such a name, as `pool(k, d(k + 1))` does, the author may
// well have meant that value, so it is an error.

import (
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
)

func hasOwnDice(roll *ir.Expr) (has bool) {
	ir.WalkShared(roll, func(e *ir.Expr) { has = has || ir.RollsItself(e) })
	return has
}

// checkRepeated reports the names in the repeated rolls of a question that could be meant as either held or rolled afresh.
func (l *linker) checkRepeated(question *ir.Expr) {
	outside := namedRollsIn(question)
	ir.WalkShared(question, func(e *ir.Expr) {
		if e.Op == ir.OpRepeat && outside != nil {
			l.checkRepeatedNames(e.Args[0], outside)
		}
		if len(e.Args) > 0 && e.Encloses(0) {
			l.checkRepeated(e.Args[0])
		}
	})
}

// checkRepeatedNames allows a roll of one name alone, as in `attack + advantage(attack)`, since holding that would repeat nothing.
func (l *linker) checkRepeatedNames(roll *ir.Expr, outside []*ir.Def) {
	names := namedRollsIn(roll)
	if !hasOwnDice(roll) && len(slices.Compact(names)) < 2 {
		return
	}
	ir.WalkShared(roll, func(e *ir.Expr) {
		if isNamedRoll(e) && slices.Contains(outside, e.Def) {
			l.report(diag.Errorf(e.Span, "`%s` is also used outside `%s`, so it is unclear whether it is rolled again each time that is", e.Def.Name, syntax.OneLine(roll.Span.Source())).
				WithHint("write `%s()` to roll it afresh; to keep one value, put it in a variable first, as in `{ kept = %[1]s; … }`", e.Span.Source()))
		}
	})
}
