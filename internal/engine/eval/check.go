package eval

import (
	"context"
	"fmt"
	"strings"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/prim"
	"github.com/savant/savant/internal/lang/syntax"
)

// Outcome is how a check came out.
type Outcome int

// The outcomes.
const (
	Passed Outcome = iota
	Failed
	Undecided
)

// Verdict is the result of a check.
type Verdict struct {
	Outcome Outcome
	Detail  string // why it did not pass
}

// Check evaluates a query that should be true. One that is random must be true for every roll.
func (m *Machine) Check(ctx context.Context, query int) (verdict Verdict, err error) {
	if err := m.begin(ctx); err != nil {
		return Verdict{}, err
	}
	defer m.catch(query, &err)
	e := m.program.Queries[query].Body
	if e.Random {
		return m.checkRandom(e), nil
	}
	m.queries[query] = m.compileQuery(e)
	switch v := m.answerAtAnySize(query).Value; {
	case v.IsTrue():
		return Verdict{Outcome: Passed}, nil
	case v.IsFalse():
		return Verdict{Failed, m.whyFalse(m.newCompiler(m.engineMode()), e)}, nil
	case isUndecided(v):
		return Verdict{Undecided, v.Reason()}, nil
	default:
		return Verdict{}, prim.NotACondition(e, v)
	}
}

func (m *Machine) checkRandom(e *ir.Expr) Verdict {
	prob := e.NewNumber(ir.OpProb, e)
	prob.Needs = e.Needs
	p, _ := m.compileQuery(prob).answer().Value.Num()
	switch p.Compare(num.Int(1)) {
	case num.Equal:
		return Verdict{Outcome: Passed}
	case num.Less:
		return Verdict{Failed, fmt.Sprintf("it is random, and holds only with chance %s; to check a chance, write `prob(…) == …`", p.Significant(6))}
	}
	return Verdict{Undecided, "it is random, and its chance could not be told from 1"}
}

// whyFalse finds the comparison that makes a condition false, and gives the values in it.
func (m *Machine) whyFalse(c compiler, e *ir.Expr) string {
	switch {
	case e.Op == ir.OpAnd && c.scalar(e.Args[0])().IsFalse():
		return m.whyFalse(c, e.Args[0])
	case e.Op == ir.OpAnd:
		return m.whyFalse(c, e.Args[1])
	case e.Op == ir.OpBlock:
		c.actions(e.Statements())()
		return m.whyFalse(c, e.Last())
	case e.Op == ir.OpAll && e.Args[0].Op.IsComprehension():
		return m.whyNotAll(c, e.Args[0])
	case !e.Is(ir.OpCompare, ir.OpIn, ir.OpInRange):
		return ""
	}
	var sides []string
	for _, side := range e.Args {
		if side.Op != ir.OpConst {
			sides = append(sides, fmt.Sprintf("`%s` is %s", syntax.OneLine(side.Span.Source()), spelledOut(c.scalar(side)())))
		}
	}
	return strings.Join(sides, ", and ")
}

// whyNotAll names the first false item of a comprehension, or returns "" if it has none.
func (m *Machine) whyNotAll(c compiler, each *ir.Expr) string {
	items, _ := c.sequence(each)()
	bind, wanted, item := c.binder(each), c.scalar(each.Args[1]), c.scalar(each.Args[2])
	for i := range items.count {
		bind(items.at(i))
		if !wanted().IsTrue() {
			continue
		}
		var detail string
		if each.Op == ir.OpEachJoin && value.Contains(item().Items(), value.Bool(false)).IsTrue() {
			detail = m.whyNotAll(c, each.Args[2])
		} else if item().IsFalse() {
			detail = m.whyFalse(c, each.Args[2])
		} else {
			continue
		}
		names := make([]string, len(each.Vars))
		for j, v := range each.Vars {
			names[j] = v.Name + " = " + c.slot(v).Brief()
		}
		return strings.TrimSuffix("with "+strings.Join(names, ", ")+", "+detail, ", ")
	}
	return ""
}

// spelledOut writes a value with a decimal beside a fraction.
func spelledOut(v value.Value) string {
	if x, _ := v.Num(); x.IsExact() && strings.Contains(value.Readable(x), "/") {
		return fmt.Sprintf("%s (about %s)", v.Brief(), x.Significant(10))
	}
	return v.Brief()
}
