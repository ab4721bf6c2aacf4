package marker

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// refreshed gives its operand for each eval, and two lines for each table.
func refreshed(name, page string) (string, error) {
	p, err := Read(name, []byte(page), "", "windows-1252")
	if err != nil {
		return "", err
	}
	for _, m := range p.Markers {
		if m.Words[0] == "table" {
			err = p.PutLines(m, "one\ntwo\n")
		} else {
			err = p.PutFigure(m, m.Words[1], false)
		}
		if err != nil {
			return "", err
		}
	}
	data, err := p.Bytes()
	return string(data), err
}

var shorthand = strings.NewReplacer("«e", "<!-- savant: eval é -->", "«-", "<!-- savant: eval -5 -->", "«t", "<!-- savant: table -->", "»", "<!-- /savant -->")

// Pages in the wild rely on these, so a case may be added but never changed.
func TestTheFormatOfMarkersIsFrozen(t *testing.T) {
	for _, c := range [][3]string{
		{"a.wiki", "x «eold» y", "x «eé» y"},
		{"a.wiki", "<!--SAVANT : eval 1--><!--/ Savant-->", "<!--SAVANT : eval 1-->1<!--/ Savant-->"},
		{"a.wiki", "<!-- savant:\n eval\n 1\n--> 0 »", "<!-- savant:\n eval\n 1\n--> 1 »"},
		{"a.wiki", "«e\n»", "«e\né\n»"},
		{"a.wiki", " «told <!-- note -->»\n", " «t\none\ntwo\n»\n"},
		{"a.wiki", "a\n«t\r\n»\r\n", "a\n«t\r\none\r\ntwo\r\n»\r\n"},
		{"a.wiki", "|«-» || «-»", "|«-&#45;5» || «--5»"},
		{"a.wiki", "<nowiki>«e»</nowiki><PRE>«t</pre><nowiki/>«e»", "<nowiki>«e»</nowiki><PRE>«t</pre><nowiki/>«eé»"},
		{"a.wiki", "<pre>«e» <!-- savants are wise -->", "<pre>«eé» <!-- savants are wise -->"},
		{"a.wiki", "«t \r\none\t\ntwo\r\n»", "«t \r\none\t\ntwo\r\n»"},
		{"a.md", "«t»", "«t\n\none\ntwo\n\n»"},
		{"a.md", "> 1. «t»", "> 1. «t\n>\n>    one\n>    two\n>\n>    »"},
		{"a.md", "````\n```\n«t\n````\n`«e»` \\`«e» `\n\n«e» `", "````\n```\n«t\n````\n`«e»` \\`«eé» `\n\n«eé» `"},
		{"a.md", "~~~\n«t\n~~~\n~~a~~ «e»", "~~~\n«t\n~~~\n~~a~~ «eé»"},
		{"a.html", "\t«t»<script>'«e'</script>", "\t«t\n\tone\n\ttwo\n\t»<script>'«e'</script>"},
		{"a.txt", "== Title ==\n«t»", "== Title ==\n«t\none\ntwo\n»"},
		{"a.md", "\ufeff«e»\x00\r", "\ufeff«eé»\x00\r"},
		{"a.html", "\x93\xfa\x96\x7b <!-- savant: eval \xe9 -->»", "\x93\xfa\x96\x7b <!-- savant: eval \xe9 -->&#233;»"},
		{"a.html", "<meta charset=latin1>«e»", "<meta charset=latin1>«e&#233;»"},
	} {
		want := shorthand.Replace(c[2])
		for _, page := range []string{shorthand.Replace(c[1]), want} {
			if got, err := refreshed(c[0], page); got != want || err != nil {
				t.Errorf("%q became %q (%v), not %q", page, got, err, want)
			}
		}
	}
	for command, want := range map[string][]string{
		`a 'b c' "d'e" f\ g "" h="i j"`:       {"a", "b c", "d'e", "f g", "", "h=i j"},
		`prob(s == "a ) b") [1, 2] $HOME * ~`: {`prob(s == "a ) b")`, "[1, 2]", "$HOME", "*", "~"},
		"a \\\n b 'x(' \"q\\\"\\n\"":          {"a", "b", "x(", `q"\n`},
	} {
		p, err := Read("a.md", []byte("<!-- savant: "+command+" -->"+closing), "", "")
		if err != nil || !slices.Equal(p.Markers[0].Words, want) {
			t.Errorf("%s: %v, %q", command, err, p.Markers[0].Words)
		}
	}
}

func TestTextPassesThroughATemplatesArgument(t *testing.T) {
	for around, want := range map[string]string{
		"{{A|«t»}}":                         "a&#61;b {{{!}} c{{=}}d",
		"{{A|n=1|[[B|c=d]]{{C|e=f}}«t»}}":   "a&#61;b {{{!}} c{{=}}d",
		"{{A|n={{{1|}}}«t»}}":               "a&#61;b {{{!}} c=d",
		"{{A|{{B}}}} {{{!}} {|«t»":          "a=b {| c=d",
		"<nowiki>{{</nowiki><!-- {{ -->«t»": "a=b {| c=d",
		"{{ is never closed «t»":            "a=b {| c=d",
	} {
		p, err := Read("a.wiki", []byte(shorthand.Replace(around)), "", "")
		if err != nil {
			t.Fatal(err)
		}
		m := p.Markers[0]
		_ = p.PutFigure(m, "a=b", false) // the marker is empty
		_, figure := m.Change()
		_ = p.PutLines(m, "{| c=d\n")
		if _, table := m.Change(); figure+" "+table != want {
			t.Errorf("%s: got %s %s, not %s", around, figure, table, want)
		}
	}
}

func TestAFigureOnItsOwnLineStartsNoBlock(t *testing.T) {
	for figure, want := range map[string]string{"# a": `\# a`, "- a": `\- a`, "12. a": `12\. a`, "---": `\---`, "-5": "-5", "1.5": "1.5"} {
		opening := "<!-- savant: eval '" + figure + "' -->\n"
		if got, err := refreshed("a.md", opening+closing); got != opening+want+"\n"+closing {
			t.Errorf("%s: got %q (%v)", figure, got, err)
		}
	}
}

func TestAWideEncodingIsKept(t *testing.T) {
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		page, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(shorthand.Replace("竜 «e»\r\n"))
		want, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(shorthand.Replace("竜 «eé»\r\n"))
		if got, err := refreshed("a.md", page); got != want {
			t.Errorf("got %q (%v), not %q", got, err, want)
		}
	}
}

// A marker that has lost its end must not swallow the prose up to the next one's.
func TestBrokenMarkersAreErrors(t *testing.T) {
	for page, want := range map[string]string{
		"a\n«e prose «e»":              "a.md:2:14: error: this marker is not closed",
		"«t":                           "not closed",
		"<!-- savant eval 1 -->»":      "no marker is open",
		"<!-- savant: eval 1 ->»":      "comment does not end",
		"<!-- savant: eval it's -->»":  "a quote is not closed",
		"<!-- savant: eval f(1 -->»":   "a bracket is not closed",
		"<!-- savant: eval 1 \\ \\-->": "not closed",
	} {
		if _, err := refreshed("a.md", shorthand.Replace(page)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", page, err)
		}
	}
	if _, err := refreshed("notes", shorthand.Replace("«e»")); err == nil || !strings.Contains(err.Error(), "wikitext, markdown or html") {
		t.Errorf("got %v", err)
	}
}

func TestWritingIsNeverOverwritten(t *testing.T) {
	const mistyped, kept = "mistyped marker", "not overwritten"
	for _, c := range [][3]string{
		{"a.wiki", "«e1<!-- /savnt --> HP.\n\nA paragraph.\n\n<!-- savnt: eval 2 -->2»", mistyped},
		{"a.wiki", "«e1<!-- /savant -> HP <!-- savant: eval 2 -->2»", mistyped},
		{"a.wiki", "«e1<-- /savant --> <!— savant: eval 2 —>2»", mistyped},
		{"a.wiki", "<!-- savnt: eval 2 -->2<!-- /savnt -->", mistyped},
		{"a.wiki", "«e1 HP.\n\nYes.\n\n2»", kept},
		{"a.wiki", "«e1 HP, and at the next level 2»", kept},
		{"a.wiki", "«e1点回復する。次のレベルでは2»", kept},
		{"a.wiki", "«e120 (with ring)»", kept},
		{"a.wiki", "«t\n{|\n|}\n<math>x^2</math>\n»", kept},
		{"a.wiki", "«e120 HP»", kept},
		{"a.wiki", "«eImmune»", kept},
		{"a.wiki", "«e無効»", kept},
		{"a.md", "«t\nRemoved\n»", kept},
		{"a.wiki", "«e?» «eX» «eTODO» «eN/A» «e…»", ""},
		{"a.wiki", "«e120.»", kept},
		{"a.wiki", "«e120 (135)»", kept},
		{"a.wiki", "«e HP per turn»", kept},
		{"a.wiki", "«e\n{|\n! Drops\n|}\n»", kept},
		{"a.wiki", "«t\n{|\n! a\n|}\n\n{|\n! Drops\n|}\n»", kept},
		{"a.html", "«t<table></table><table><tr><td>Drops</table>»", kept},
		{"a.wiki", "«e1<ref>Me</ref>»", kept},
		{"a.wiki", "«t\n{|\n| 1\n|}\nSee below.\n»", kept},
		{"a.wiki", "«t\n{|\n| 1\n|}\n== Next ==\n{|\n| 2\n|}\n»", kept},
		{"a.wiki", "«t\n{|\n| [[Robe]] || 1\n|}\n»", kept},
		{"a.md", "«t\n\n| a |\n|---|\n\n**Careful**\n\n»", kept},
		{"a.md", "«t\n\n| [a](b) |\n|---|\n\n»", kept},
		{"a.html", "«t<table></table><p>Hi</p><table></table>»", kept},
		{"a.wiki", "«eto be done» «emean 10.5 (3 to 18)» <!-- servant table --> «t\nold\ntable\n»", ""},
		{"a.wiki", "«t\r\n{| class=x\r\n|+ Some words of a caption\r\n! a\r\n|}\r\n\r\n{{{!}}\r\n{{!}} 1\r\n{{!}}}\r\n»", ""},
		{"a.md", "> «t\n>\n> **The first of the pages**\n>\n> | a \\[b\\](c) |\n> |---|\n>\n> »", ""},
		{"a.html", "«t\n<TABLE>\n<tr><td>Some words in a cell\n</TABLE>\n»", ""},
	} {
		_, err := refreshed(c[0], shorthand.Replace(c[1]))
		if !strings.Contains(fmt.Sprint(err), cmp.Or(c[2], "<nil>")) {
			t.Errorf("%q: got %v", c[1], err)
		}
	}
}

func TestAWikiCannotJoinAnAccentToTheMarker(t *testing.T) {
	const opening = "<!-- savant: eval \u0338x -->"
	if got, err := refreshed("a.wiki", opening+closing); got != opening+"&#824;x"+closing {
		t.Errorf("got %+q (%v)", got, err)
	}
}

func FuzzOnlyMarkedTextChanges(f *testing.F) {
	f.Add(shorthand.Replace("> a `b` «e»\r\n```\n«t\n```\n«t»<pre>"), uint8(0))
	f.Fuzz(func(t *testing.T, page string, kind uint8) {
		p, err := Read("page", []byte(page), []Markup{Markdown, Wikitext, HTML}[kind%3], "")
		if err != nil {
			return
		}
		if data, err := p.Bytes(); string(data) != page {
			t.Errorf("%q became %q, %v", page, data, err)
		}
	})
}

func TestANewMarkerReadsBackAsItsWords(t *testing.T) {
	pieces := []string{"a", " ", "\n", "-", "--", ">", "<", "!", "<!--", "-->", `"`, "'", `\`, "(", ")", "{", "=", "é", "\u00a0"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		words := []string{"eval", "", ""}
		for range random.IntN(9) {
			words[1+random.IntN(2)] += pieces[random.IntN(len(pieces))]
		}
		text := Empty(words, random.IntN(2) == 0)
		page, err := Read("page.html", []byte(text), HTML, "")
		if err != nil || len(page.Markers) != 1 || !slices.Equal(page.Markers[0].Words, words) {
			t.Fatalf("%q does not read back from %s: %v", words, text, err)
		}
	}
}
