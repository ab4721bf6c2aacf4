package formula

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/library"
	"github.com/savant/savant/internal/testenv"
	"github.com/savant/savant/models"
)

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func parse(text string) *resolve.Model { return must(library.Builtins().Parse("test.savant", text)) }

var (
	noise     = strings.NewReplacer(`\left(`, "(", `\right)`, ")", `\left[`, "[", `\right]`, "]", " ", "")
	textWords = regexp.MustCompile(`\\text\{([^}]*)\}`)
)

// plain returns TeX without what only sizes and spaces it.
func plain(tex string) string { return noise.Replace(textWords.ReplaceAllString(tex, "$1")) }

func firstEquation(model *resolve.Model, request Request) string {
	line := strings.Split(must(Typeset(model, request)), "\n")[1]
	return plain(strings.TrimSuffix(strings.TrimPrefix(line, "& "), `\\`))
}

func TestNotationKeepsTheMeaning(t *testing.T) {
	const definitions = `
input a: number = 1
input b: number = 2
input c: number = 3
twice(x) = x + x
less(x, y) = x - y
base = 2
scaled(x) = x * base
`
	for _, c := range [][2]string{
		{"a - (b - c)", "a-(b-c)"}, {"(a - b) - c", "a-b-c"}, {"a * (b + c)", `a\cdot(b+c)`}, {"a * -b", `a\cdot(-b)`}, {"a - -b", "a-(-b)"},
		{"(a + b) / (b * c)", `\frac{a+b}{b\cdotc}`}, {"a / b * c", `\frac{a}{b}\cdotc`}, {"-(a + b)", "-(a+b)"},
		{"-a^2", "-{a}^{2}"}, {"(-a)^2", "{(-a)}^{2}"}, {"(a^b)^c", "{({a}^{b})}^{c}"}, {"a^b^c", "{a}^{{b}^{c}}"}, {"(a / b)^2", `{(\frac{a}{b})}^{2}`},
		{"a * b mod c", `(a\cdotb)modc`}, {"a + b mod c", "a+(bmodc)"}, {"100 * 1.15 + 5%", `100\cdot1.15+5\%`}, {"1e-6^a", `{(1\times{10}^{-6})}^{a}`},
		{"1 + (a < b <= c)", `1+(a<b\lec)`}, {"not (a < b or b < c) and a != 1", `(not(a<borb<c)anda\ne1)`},
		{"floor(a) + sqrt(b) * abs(c)", `\left\lfloora\right\rfloor+\sqrt{b}\cdot\left\vertc\right\vert`},
		{"floor(a, 5)", "floor(a,5)"}, {"log2(a)", "{log}_{2}(a)"}, {"prob(4d6kh3 >= a)", `P(4d6kh3\gea)`},
		{"2 * sum([i + a for i in 1..b])", `2\cdot(\sum_{i=1}^{b}(i+a))`},
		{"product([i for i in [a, b] if i > 0])", `\prod_{i\in[a,b],i>0}i`},
		{"if a > 1 then 2 else case { b > 1: 3, else: 4 }", `\left\{\begin{array}{ll}2&ifa>1\\3&elseifb>1\\4&otherwise\end{array}\right.`},
		{"pick { 25%: 2, else: if a > 1 then 3 else 4 }", `\left\{\begin{array}{ll}2&withchance25\%\\` +
			`\left\{\begin{array}{ll}3&ifa>1\\4&otherwise\end{array}\right.&otherwise\end{array}\right.`},
		{"{ m = a; m -= b + c; m }", `[\begin{array}{l}m\leftarrowa\\m\leftarrowm-(b+c)\\resultm\end{array}\right.`},

		// A short function is written out, unless that would roll a die twice or lose a replacement.
		{"c * less(y = a + b, x = 1)", `c\cdot(1-(a+b))`}, {"twice(d6)", "twice(d6)"}, {"scaled(a, base = 3)", `scaled(a,b\leftarrow3)`},
	} {
		if got := firstEquation(parse(definitions+"z = "+c[0]), Request{Name: "z"}); got != "z="+c[1] {
			t.Errorf("%s is set as %s, not %s", c[0], got, c[1])
		}
	}
}

func TestTheSkillingFormulaIsOneFractionInTwoColours(t *testing.T) {
	model := must(library.Builtins().Load("cryptids/skilling"))
	const want = `p=\frac{10\cdotweight({\color{red}{r}_{enhancer}}-{\color{blue}{r}_{enhancee}})\cdot({\color{red}{l}_{enhancer}}+1)}` +
		`{t({\color{blue}{l}_{current}})}`
	if got := firstEquation(model, Request{Name: "percent", Colour: true}); got != want {
		t.Errorf("got %s", got)
	}
	got := must(Typeset(model, Request{Name: "percent", Format: Wikitext, Depth: 1}))
	if strings.Count(got, "display") != 1 || strings.Contains(got, "color") || !strings.Contains(got, `{r}_{\text{enhancee}}</math> || Enhancee rarity`) {
		t.Errorf("got %s", got)
	}
}

func TestNoTwoThingsShareASymbol(t *testing.T) {
	model := parse("input level: 1..9\ninput luck: 1..9\ninput max_level: 1..9\ninput index: 1..9\nz = sum([i * index for i in 1..level]) + luck + max_level")
	if got, want := firstEquation(model, Request{Name: "z"}), `z=(\sum_{i=1}^{l}i\cdot{i}_{index})+{l}_{luck}+{l}_{max}`; got != want {
		t.Errorf("got %s, not %s", got, want)
	}
}

func TestOnlyADefinitionHasAFormula(t *testing.T) {
	model := parse("input level: 1..9\nprocess walk { state at = 0; until at > 2; turn { at += d2 } }")
	for name, want := range map[string]string{"level": "has no formula", "walk": "has no formula", "lvel": "did you mean `level`"} {
		if _, err := Typeset(model, Request{Name: name}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

const awkward = `
group "</math> 50% & more"
## A_b \ {c} $1 #2 ^~ </math><b> "é" | [[d]] {{e}} @ 竜 ` + "`" + `
input größe: 1..9
input _: ["a\nb", "]] $$"]
show words = if _ == "]] $$" then "{größe}% \\ </math>" else "\{\{x\}\}"
show parts = [{a: x, b: 9..y step -2} for x, y in [[1, 2]]][1].a^größe
`

// everyFormula gives each definition of the built-in models, and of an awkward one. A result comes with all that it uses.
func everyFormula(format Format) (all []string) {
	loaded := []*resolve.Model{parse(awkward)}
	for _, name := range models.Names() {
		loaded = append(loaded, must(library.Builtins().Load(name)))
	}
	for _, model := range loaded {
		for _, name := range model.Names() {
			definition, request := model.Definition(name), Request{Name: name, Format: format, Colour: true}
			if model.Result(name) == nil {
				request.Depth = 1
			}
			if !definition.IsProcess && (definition.Kind == ir.DefValue || definition.Kind == ir.DefFunction) {
				all = append(all, must(Typeset(model, request)))
			}
		}
	}
	return all
}

func TestKaTeXAcceptsEveryBuiltInFormula(t *testing.T) {
	const script = `
import katex from "katex";
import { readFileSync } from "node:fs";
for (const tex of JSON.parse(readFileSync(0, "utf8"))) {
  try {
    katex.renderToString(tex, { displayMode: true, strict: "error" });
  } catch (error) {
    console.log(error.message);
  }
}`
	node := testenv.Program(t, "node")
	if _, err := os.Stat("../../../node_modules/katex"); err != nil {
		testenv.Missing(t, "KaTeX (run npm ci)")
	}
	all := everyFormula(LaTeX)
	cmd := exec.CommandContext(t.Context(), node, "--input-type=module", "--eval", script)
	cmd.Stdin = bytes.NewReader(must(json.Marshal(append(all, `\frac{1}`))))
	refusals := strings.Split(strings.TrimSpace(string(must(cmd.Output()))), "\n")
	if len(all) < 200 || len(refusals) != 1 || !strings.HasSuffix(refusals[0], `\frac{1}`) {
		t.Errorf("of %d formulas and a broken one, KaTeX refuses:\n%s", len(all), strings.Join(refusals, "\n"))
	}
}

func TestMathMLIsWellFormedAndTextStaysText(t *testing.T) {
	for _, page := range everyFormula(MathML) {
		var err error
		for decoder := xml.NewDecoder(strings.NewReader(page)); err == nil; {
			_, err = decoder.Token()
		}
		if !errors.Is(err, io.EOF) || strings.Contains(page, "<b>") || strings.Contains(page, "{{") {
			t.Fatalf("%v in %s", err, page)
		}
	}
	for _, page := range everyFormula(Wikitext) {
		outside := regexp.MustCompile(`<math\b.*?</math>`).ReplaceAllString(page, "")
		if strings.ContainsAny(outside, `<[`) || strings.Contains(outside, "{{") {
			t.Fatalf("there is markup in %s", page)
		}
	}
}
