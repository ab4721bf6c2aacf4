package inline

import "testing"

func TestTextIsWhatAReaderSees(t *testing.T) {
	const page = Wiki | Templates | HTML
	for _, c := range []struct {
		kinds        Markup
		source, want string
		sureness     Sureness
	}{
		{0, " *a*  &amp; ", "*a* &amp;", Sure},
		{page, "'''[[Gold|5]]'''<ref>1</ref>&nbsp;%", "5 %", Sure},
		{page, `<span class="x sortkey">09</span><span hidden>1</span>9`, "9", Sure},
		{page, `<img title='Gold' src=a>`, "Gold", Sure},
		{page, "2×10<sup>3</sup>", "2×10^3", Sure},
		{page, "{{formatnum:1200}}{{ndash}}{{color|#f00|{{tt|1300|since 1.2}}}}", "1200–1300", Sure},
		{page, "1{{frac|2}} or {{frac|2|3|4}}", "1 1/2 or 2 3/4", Sure},
		{page, "{{Icon|gold|16px}} 250 {{Verify}}", "250", Sure},
		{page, "{{Coins|250|size=20}}", "250", Presumed},
		{page, "{{Rarity|Epic}}", "Epic", Presumed},
		{page, "{{HP}}", "{{HP}}", Unexpanded},
		{page, "{{Coins|1|50}}", "{{Coins|1|50}}", Unexpanded},
		{page, "{{#expr: 7}}", "{{#expr: 7}}", Unexpanded},
		{Markdown, `**5**^(1) ~~4~~ a_b_c \*`, "5 a_b_c *", Sure},
		{Markdown, ">!12%!< ^^rounded", "12%", Sure},
		{Markdown, "2^5", "2^5", Sure},
		{BBCode, "[color=red]7[/color] [note] &amp;", "7 [note] &amp;", Sure},
	} {
		if got, sureness := Text(c.source, c.kinds); got != c.want || sureness != c.sureness {
			t.Errorf("%s: got %q (%d), want %q (%d)", c.source, got, sureness, c.want, c.sureness)
		}
	}
}
