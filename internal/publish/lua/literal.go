package lua

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
)

// How tightly Lua's operators bind.
const (
	bindsOr = iota
	bindsAnd
	bindsComparison
	bindsConcatenation
	bindsSum
	bindsProduct
	bindsUnary
	bindsPower
	bindsLiteral
	bindsPrefix // what may be indexed or called
)

// code is a Lua expression.
type code struct {
	text    string
	binds   int
	isPlain bool // a number of Lua's own, which is exact only once the runtime has read it
}

func prefix(text string) code { return code{text: text, binds: bindsPrefix} }

func call(name string, arguments ...string) code {
	return prefix(name + "(" + strings.Join(arguments, ", ") + ")")
}

// at returns the text for a place that needs it to bind that tightly.
func (c code) at(binds int) string {
	if c.binds < binds {
		return "(" + c.text + ")"
	}
	return c.text
}

// exact returns the code with a plain number made one of the runtime's.
func (c code) exact() code {
	if c.isPlain {
		return call("N", c.text)
	}
	return c
}

func fitsDoubles(x num.Num) bool {
	const limit = 1 << 53
	n, d, small := x.Small()
	return small && -limit < n && n < limit && d < limit
}

// numberLiteral writes a number that doubles cannot hold as an interval around it. It fails if that has no ends.
func numberLiteral(x num.Num) (code, bool) {
	if fitsDoubles(x) {
		const mostDigits = 15
		text, ends := x.Terminating()
		isShort := ends && len(strings.TrimLeft(text, "-0.")) <= mostDigits && len(text) <= mostDigits+2
		if x.IsWhole() || isShort {
			if text[0] == '-' {
				return code{text, bindsUnary, true}, true
			}
			return code{text, bindsLiteral, true}, true
		}
		n, d, _ := x.Small()
		return code{text: fmt.Sprintf("N(%d) / %d", n, d), binds: bindsProduct}, true
	}
	lo, hasLo := x.Lower()
	hi, hasHi := x.Upper()
	if !hasLo || !hasHi || math.IsInf(lo.Float64(), 0) || math.IsInf(hi.Float64(), 0) {
		return call("fail", quoted("a number is too large for Lua")), false
	}
	write := func(end num.Num) string { return strconv.FormatFloat(end.Float64(), 'g', -1, 64) }
	if write(lo) == write(hi) {
		return call("about", write(lo)), true
	}
	return call("between", write(lo), write(hi)), true
}

// literal writes a constant, or reports that Lua has nothing like it. tables names the data that a row may be from.
func literal(v value.Value, tables map[*value.Shape]string) (c code, ok bool) {
	switch v.Kind() {
	case value.KindNumber:
		x, _ := v.Num()
		return numberLiteral(x)
	case value.KindBool:
		return code{text: v.String(), binds: bindsLiteral}, true
	case value.KindText:
		if v.IsErrorCell() {
			return call("faulty", quoted(v.Text())), true
		}
		return code{text: quoted(v.Text()), binds: bindsLiteral}, true
	case value.KindList, value.KindRecord:
	default:
		return call("fail", quoted(v.String())), false
	}
	if name := tables[v.Shape()]; name != "" {
		key, ok := literal(v.Label(), nil)
		return call("row", quoted(name), key.text), ok
	}
	parts, ok := literals(v.Items(), tables)
	switch {
	case v.Kind() == value.KindList:
		return prefix("list" + braced(parts)), ok
	case v.Shape().IsRow:
		return prefix("rows{ " + header(v.Shape()) + ", " + braced(parts) + " }[1]"), ok
	}
	return recordOf(v.Shape(), parts), ok
}

func literals(values []value.Value, tables map[*value.Shape]string) (parts []string, ok bool) {
	ok = true
	for _, v := range values {
		part, isWritable := literal(v, tables)
		parts = append(parts, part.text)
		ok = ok && isWritable
	}
	return parts, ok
}

func header(shape *value.Shape) string {
	names := seqs.Map(shape.Names, quoted)
	if shape.Label > 0 {
		names = append(names, "label = "+names[shape.Label])
	}
	return braced(names)
}

func recordOf(shape *value.Shape, fields []string) code {
	for i, name := range shape.Names {
		fields[i] = quoted(name) + ", " + fields[i]
	}
	return prefix("record" + braced(fields))
}

const lineWidth = 100

// braced writes a table, on several lines if it is long.
func braced(items []string) string {
	if len(items) == 0 {
		return "{}"
	}
	line := strings.Join(items, ", ")
	if len(line) <= lineWidth-20 && !strings.Contains(line, "\n") {
		return "{ " + line + " }"
	}
	return "{\n" + indented(filled(items)) + "\n}"
}

// filled puts short items together on a line, and long ones on lines of their own.
func filled(items []string) string {
	const shortItem = 24
	var text strings.Builder
	width := 0
	for i, item := range items {
		switch {
		case i == 0:
		case width+len(item) > lineWidth || len(item) > shortItem || len(items[i-1]) > shortItem:
			text.WriteByte('\n')
			width = 0
		default:
			text.WriteByte(' ')
		}
		text.WriteString(item + ",")
		width += len(item) + 2
	}
	return text.String()
}

func indented(lines string) string { return "\t" + strings.ReplaceAll(lines, "\n", "\n\t") }

// quoted writes a string. A wiki normalises the Unicode that it saves, so what that would change is escaped.
func quoted(text string) string {
	var b strings.Builder
	isStable := norm.NFC.IsNormalString(text)
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case r == '\n':
			b.WriteString(`\n`)
		case unicode.IsControl(r) || r > unicode.MaxASCII && (!isStable || !unicode.IsGraphic(r)):
			for _, c := range []byte(string(r)) {
				fmt.Fprintf(&b, `\%03d`, c)
			}
		default:
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}

var keywords = strings.Fields("and break do else elseif end false for function goto if in local nil not or repeat return then true until while")

func isIdentifier(name string) bool {
	return name != "" && name == asIdentifier(name) && !slices.Contains(keywords, name)
}

// asIdentifier replaces the characters that a name in Lua cannot have.
func asIdentifier(name string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return '_'
		}
		return r
	}, name)
}

// member writes `table.name`, or `table["name"]` where that is needed.
func member(table, name string) string {
	if isIdentifier(name) {
		return table + "." + name
	}
	return table + "[" + quoted(name) + "]"
}
