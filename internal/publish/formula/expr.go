package formula

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
)

// operator is a sign between two operands. The right one must bind more tightly than the left.
type operator struct {
	sign        box
	binds, left int
}

var operators = map[string]operator{
	"+": {sign("+"), bindsSum, bindsSum}, "-": {sign("−"), bindsSum, bindsSum}, "*": {sign("⋅"), bindsProduct, bindsProduct},
	"mod": {text(" mod "), bindsOpen, bindsPower},
	"and": {text(" and "), bindsAnd, bindsAnd}, "or": {text(" or "), bindsOr, bindsOr},
	"in": {sign("∈"), bindsComparison, bindsOpen}, "not in": {sign("∉"), bindsComparison, bindsOpen},
	"given": {sign("∣"), bindsLoosely, bindsOr},
}

var comparisons = map[string]string{"==": "=", "!=": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥"}

// expr sets an expression. Its brackets are those that the notation needs, and not those of the source.
func (s *scope) expr(node syntax.Node) box {
	if def := s.mentions[node.Where()]; def != nil && def.Op == ir.OpName {
		return s.symbol(def.Def)
	}
	switch n := node.(type) {
	case *syntax.Name:
		return s.variable(n.Name)
	case *syntax.Number:
		return numeral(n)
	case *syntax.Text:
		return text("“" + n.Value + "”")
	case *syntax.Template:
		return s.template(n)
	case *syntax.Paren:
		return s.expr(n.Inner)
	case *syntax.Unary:
		if n.Op == "not" {
			return row(bindsNot, text("not "), s.expr(n.Operand).at(bindsAtom))
		}
		return row(bindsSum, operators[n.Op].sign, s.expr(n.Operand).at(bindsProduct))
	case *syntax.Binary:
		return binary(s.expr(n.Left), n.Op, s.expr(n.Right))
	case *syntax.Comparison:
		parts := []box{s.expr(n.Operands[0]).at(bindsOpen)}
		for i, op := range n.Ops {
			parts = append(parts, sign(comparisons[op]), s.expr(n.Operands[i+1]).at(bindsOpen))
		}
		return row(bindsComparison, parts...)
	case *syntax.Call:
		return s.call(n)
	case *syntax.If, *syntax.Case:
		return fenced("{", stack(s.cases(n)...), "")
	case *syntax.Block:
		if len(n.Lines) == 1 {
			return s.expr(n.Lines[0])
		}
		return fenced("[", stack(s.steps(n, 0)...), "")
	}
	return s.collection(node)
}

func (s *scope) each(nodes []syntax.Node) (boxes []box) {
	for _, node := range nodes {
		boxes = append(boxes, s.expr(node))
	}
	return boxes
}

func numeral(n *syntax.Number) box {
	digits, exponent, isScientific := strings.Cut(strings.ToLower(n.Digits), "e")
	percent := ""
	if n.Percent {
		percent = "%"
	}
	if isScientific {
		return row(bindsProduct, number(digits+percent), sign("×"), power(number("10"), number(exponent)))
	}
	return number(digits + percent)
}

func (s *scope) template(n *syntax.Template) box {
	parts := []box{text("“")}
	for _, part := range n.Parts {
		if words, ok := part.(*syntax.Text); ok {
			parts = append(parts, text(words.Value))
		} else {
			parts = append(parts, fenced("{", s.expr(part), "}"))
		}
	}
	return row(bindsAtom, append(parts, text("”"))...)
}

func binary(a box, op string, b box) box {
	switch op {
	case "/":
		return fraction(a, b)
	case "^":
		return power(a, b)
	}
	o := operators[op]
	return row(o.binds, a.at(o.left), o.sign, b.at(max(o.left, o.binds+1)))
}

func (s *scope) collection(node syntax.Node) box {
	switch n := node.(type) {
	case *syntax.List:
		return fenced("[", commas(s.each(n.Items)...), "]")
	case *syntax.Range:
		ends := commas(s.expr(n.From), sign("…"), s.expr(n.To))
		if n.Step != nil {
			ends = row(bindsLoosely, ends, text(" in steps of "), s.expr(n.Step))
		}
		return fenced("[", ends, "]")
	case *syntax.Comprehension:
		return fenced("[", row(bindsLoosely, s.expr(n.Item), sign(":"), commas(s.clauses(n)...)), "]")
	case *syntax.Record:
		fields := s.each(n.Values)
		for i, name := range n.Names {
			fields[i] = row(bindsLoosely, word(name.Name), sign(":"), fields[i])
		}
		return fenced("{", commas(fields...), "}")
	case *syntax.Index:
		return s.expr(n.Of).at(bindsAtom).sub(s.expr(n.Index))
	case *syntax.Field:
		return row(bindsAtom, s.expr(n.Of).at(bindsAtom), text("."), word(n.Name.Name))
	}
	return text(node.Where().Source()) // dice, which players read as they are written
}

func (s *scope) clauses(n *syntax.Comprehension) (parts []box) {
	for _, clause := range n.Clauses {
		parts = append(parts, s.ranging(clause.Names, clause.In))
		if clause.Condition != nil {
			parts = append(parts, s.expr(clause.Condition))
		}
	}
	return parts
}

func (s *scope) ranging(names []*syntax.Name, list syntax.Node) box {
	var variables []box
	for _, name := range names {
		variables = append(variables, s.variable(name.Name))
	}
	if len(names) > 1 {
		variables[0] = fenced("(", commas(variables...), ")")
	}
	return binary(variables[0], "in", s.expr(list))
}

// arm is a branch of an `if`, a `case` or a `pick`.
type arm struct {
	when box
	then syntax.Node
}

// arms lists a chain of conditions as one. The chances of a `pick` are of its own arms alone, so it joins no chain.
func (s *scope) arms(node syntax.Node) (arms []arm) {
	for isPick := false; !isPick; {
		n, ok := node.(*syntax.Case)
		if choice, isIf := node.(*syntax.If); isIf {
			n = &syntax.Case{Arms: []*syntax.Arm{{When: choice.Condition, Then: choice.Then}}, Else: choice.Else}
			ok = true
		}
		if !ok || n.Pick && len(arms) > 0 {
			break
		}
		for _, a := range n.Arms {
			arms = append(arms, arm{row(bindsLoosely, text(opening(n, arms)), s.expr(a.When)), a.Then})
		}
		node, isPick = n.Else, n.Pick
	}
	if node != nil {
		arms = append(arms, arm{text("otherwise"), node})
	}
	return arms
}

func opening(n *syntax.Case, earlier []arm) string {
	switch {
	case n.Pick:
		return "with chance "
	case len(earlier) > 0:
		return "else if "
	}
	return "if "
}

func (s *scope) cases(node syntax.Node) (rows [][]box) {
	for _, a := range s.arms(node) {
		rows = append(rows, []box{s.expr(a.then), a.when})
	}
	return rows
}

// steps sets the statements of a block as an algorithm, one to a line.
func (s *scope) steps(node syntax.Node, depth int) (rows [][]box) {
	line := func(parts ...box) {
		rows = append(rows, []box{row(bindsLoosely, slices.Insert(parts, 0, indent(depth))...)})
	}
	switch n := node.(type) {
	case *syntax.Block:
		for _, statement := range n.Lines {
			rows = append(rows, s.steps(statement, depth)...)
		}
	case *syntax.Assign:
		target, value := s.expr(n.Target), s.expr(n.Value)
		if n.Op != "=" {
			value = binary(target, n.Op[:1], value)
		}
		line(target, sign("←"), value)
	case *syntax.For:
		line(text("for "), s.ranging(n.Names, n.In), sign(":"))
		rows = append(rows, s.steps(n.Body, depth+1)...)
	case *syntax.If, *syntax.Case:
		for _, a := range s.arms(n) {
			line(a.when, sign(":"))
			rows = append(rows, s.steps(a.then, depth+1)...)
		}
	default:
		line(text("result "), s.expr(n))
	}
	return rows
}
