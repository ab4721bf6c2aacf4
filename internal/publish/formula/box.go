package formula

import (
	"html"
	"regexp"
	"strings"
	"sync"
)

// How tightly a box holds together. It gets brackets in a place that asks for more.
const (
	bindsLoosely = iota
	bindsOr
	bindsAnd
	bindsNot
	bindsComparison
	bindsOpen // a large operator, a minus sign or a modulus, which would seem to take in its neighbours
	bindsSum
	bindsProduct
	bindsPower // a fraction too
	bindsAtom
)

// box is a piece of maths in both notations. Its TeX keeps to what LaTeX, KaTeX and MediaWiki all read,
// and never has a pipe or a dollar sign unescaped. Its MathML is one element.
type box struct {
	tex, mathML string
	binds       int
}

func element(tag, tex string, parts ...box) box {
	var inside strings.Builder
	for _, part := range parts {
		inside.WriteString(part.mathML)
	}
	name, _, _ := strings.Cut(tag, " ")
	return box{tex, "<" + tag + ">" + inside.String() + "</" + name + ">", bindsAtom}
}

// Braces and square brackets are escaped too, since many sites pass their pages through a template engine.
var escapeBrackets = strings.NewReplacer("{", "&#123;", "[", "&#91;")

func leaf(tag, tex, shown string) box {
	return element(tag, tex, box{mathML: escapeBrackets.Replace(html.EscapeString(shown))})
}

func row(binds int, parts ...box) box {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = part.tex
	}
	b := element("mrow", strings.Join(texts, " "), parts...)
	b.binds = binds
	return b
}

// signs gives the TeX of each sign that is not its own.
var signs = map[string]string{
	"−": "-", "⋅": `\cdot`, "×": `\times`, "≠": `\ne`, "≤": `\le`, "≥": `\ge`, "∈": `\in`, "∉": `\notin`, "∣": `\mid`,
	"←": `\leftarrow`, "…": `\ldots`, "∑": `\sum`, "∏": `\prod`, "⌊": `\lfloor`, "⌋": `\rfloor`, "⌈": `\lceil`, "⌉": `\rceil`,
	"|": `\vert`, "{": `\{`, "}": `\}`, "": ".",
}

func sign(shown string) box {
	if tex, ok := signs[shown]; ok {
		return leaf("mo", tex, shown)
	}
	return leaf("mo", shown, shown)
}

// MediaWiki allows few signs inside \text, so the others stand outside it.
var (
	textPiece = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[-\pL\pM\pN +*,=():/;?.!'\[\]]+|.`) })
	textSigns = map[string]string{
		"%": `\%`, "_": `\_`, "#": `\#`, "$": `\$`, "&": `\&`, "{": `\{`, "}": `\}`, "<": "{<}", ">": "{>}",
		"|": `{\vert}`, `\`: `{\backslash}`, "^": `{\wedge}`, "~": `{\sim}`, `"`: `\text{''}`, "`": `\text{'}`,
	}
)

// text sets words upright. Nothing in them can become markup.
func text(words string) box {
	words = strings.Map(func(r rune) rune { return max(r, ' ') }, words)
	tex := textPiece().ReplaceAllStringFunc(words, func(piece string) string {
		if tex, ok := textSigns[piece]; ok {
			return tex
		}
		return `\text{` + piece + `}`
	})
	return leaf("mtext", tex, strings.ReplaceAll(words, " ", "\u00a0"))
}

// word sets a name: one Latin letter in italics, and anything longer upright, with spaces for its underscores.
func word(name string) box {
	if len(name) == 1 && name != "_" {
		return leaf("mi", name, name)
	}
	return text(strings.ReplaceAll(name, "_", " "))
}

func indent(depth int) box {
	return leaf("mtext", strings.Repeat(`\quad`, depth), strings.Repeat("\u00a0", 4*depth))
}

func number(digits string) box { return leaf("mn", strings.ReplaceAll(digits, "%", `\%`), digits) }

func fenced(left string, inside box, right string) box {
	opening, closing := sign(left), sign(right)
	return element("mrow", `\left`+opening.tex+" "+inside.tex+` \right`+closing.tex, opening, inside, closing)
}

// at returns the box for a place that needs it to bind that tightly.
func (b box) at(binds int) box {
	if b.binds < binds {
		return fenced("(", b, ")")
	}
	return b
}

func (b box) sub(index box) box { return element("msub", "{"+b.tex+"}_{"+index.tex+"}", b, index) }

func power(base, exponent box) box {
	base = base.at(bindsAtom)
	return row(bindsPower, element("msup", "{"+base.tex+"}^{"+exponent.tex+"}", base, exponent))
}

func fraction(top, bottom box) box {
	return row(bindsPower, element("mfrac", `\frac{`+top.tex+"}{"+bottom.tex+"}", top, bottom))
}

func commas(items ...box) box {
	var parts []box
	for _, item := range items {
		parts = append(parts, sign(","), item)
	}
	return row(bindsLoosely, parts[min(1, len(parts)):]...)
}

func applied(function box, arguments ...box) box {
	return row(bindsAtom, function, fenced("(", commas(arguments...), ")"))
}

// stack sets rows of cells, aligned on the left.
func stack(rows ...[]box) box {
	var lines []string
	var trs []box
	columns := 1
	for _, cells := range rows {
		var texts []string
		var tds []box
		for _, cell := range cells {
			texts = append(texts, cell.tex)
			tds = append(tds, element(`mtd columnalign="left" style="text-align: left"`, "", cell))
		}
		columns = max(columns, len(cells))
		lines = append(lines, strings.Join(texts, " & "))
		trs = append(trs, element("mtr", "", tds...))
	}
	return element("mtable", `\begin{array}{`+strings.Repeat("l", columns)+"} "+strings.Join(lines, ` \\ `)+` \end{array}`, trs...)
}

// colour has a name that every TeX knows, and a shade that can be read on a light page and on a dark one.
type colour struct{ name, shade string }

var colours = []colour{
	{"blue", "#2f7bd9"}, {"red", "#d9432f"}, {"purple", "#9a5bd0"}, {"orange", "#c47a10"}, {"magenta", "#d03f9c"}, {"gray", "#7c8794"},
}

func (b box) in(c colour) box {
	return element(`mrow style="color: `+c.shade+`"`, `{\color{`+c.name+"} "+b.tex+"}", b)
}
