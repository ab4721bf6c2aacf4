package read

import (
	"fmt"
	"strings"
	"testing"
)

// describe spells a cell's type out.
func describe(c Cell) string {
	d := c.Datum()
	var parts []string
	for i, item := range d.Items {
		parts = append(parts, describe(item))
		if d.Kind == Record {
			parts[i] = d.Keys[i].Text + ":" + parts[i]
		}
	}
	inner := strings.Join(parts, " ")
	return map[Kind]string{
		Blank: "_", Text: "'" + c.Text + "'", Number: d.Number.String(), Bool: fmt.Sprint(d.Bool),
		List: "[" + inner + "]", Record: "{" + inner + "}", Faulty: "!",
	}[d.Kind]
}

func TestDataKeepsItsTypes(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a.json", `[{"v":"(8)"},{"v":"1/10"},{"v":"true"},{"v":"NaN"},{"v":""},{"v":"a\u00e9\"b"}]`, `v | '(8)' | '1/10' | 'true' | 'NaN' | '' | 'aé"b'`},
		{"a.json", `[{"a":1.125,"b":true,"c":null},{"d":-2e3}]`, `a b c d | 9/8 true _ _ | _ _ _ -2000`},
		{"a.json", `[{"a":{"x":1,"y":{"z":"2"}},"b":[1,[],{"q":null}]}]`, `a b | {x:1 y:{z:'2'}} [1 [] {q:_}]`},
		{"a.json", `[null,{"n":"a","v":1},{"n":"n","v":"v"},{"n":"Total","v":1},{}]`, `n v | 'a' 1 | 'n' 'v' | 'Total' 1 | _ _`},
		{"a.json", `{"2":{"hp":1},"1.10":{"hp":2},"007":{"hp":3}}`, `key hp | 2 1 | '1.10' 2 | '007' 3`},
		{"a.json", `{"orc":{"hp":1},"elf":{"mp":2}}`, `key hp mp | 'orc' 1 _ | 'elf' _ 2`},
		{"a.json", `[{"hp":1,"HP":2},{"Hp":3}]`, `hp HP | 1 2 | 3 _`},
		{"a.jsonl", "{\"a\":1}\n{\"a\":{\"value\":\"1/6\",\"accuracy\":\"exact\"}}\n", `a | 1 | 1/6`},
		{"a.csv", "n,v\nNan,#DIV/0!\n#1,NaN\nEel,#N/A\nb,#WERT!\nc,1/10\nd,TRUE\ne,\n", `n v | 'Nan' ! | '#1' ! | 'Eel' ! | 'b' ! | 'c' 1/10 | 'd' true | 'e' _`},
	} {
		records, err := ReadData(c.name, []byte(c.text), Options{})
		if err != nil {
			t.Errorf("%s: %v", c.text, err)
			continue
		}
		var words []string
		for _, name := range records.Header {
			words = append(words, name.Text)
		}
		for _, row := range records.Rows {
			words = append(words, "|")
			for _, cell := range row {
				words = append(words, describe(cell))
			}
		}
		if got := strings.Join(words, " "); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestMistakesInJSONHaveTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		"{\"a\":1}\n\n  {\"a\":NaN}": "a.json:3:8",
		"[{\"a\":1,\n\"a\":2}]":      "a.json:2:2",
	} {
		if _, err := ReadData("a.json", []byte(text), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func BenchmarkReadDataOfJSON(b *testing.B) {
	var items []string
	for i := range 5000 {
		const stats = "{\n      \"stab\": 10,\n      \"slash\": -2,\n      \"crush\": 0,\n      \"magic\": 35,\n      \"ranged\": 7\n    }"
		items = append(items, fmt.Sprintf("  {\n    \"name\": \"Long sword %d\",\n    \"id\": %d,\n    \"version\": \"(8)\",\n    \"speed\": 4,\n"+
			"    \"bonuses\": %s,\n    \"offensive\": %[3]s,\n    \"defensive\": %[3]s,\n    \"other\": %[3]s,\n    \"heavy\": false\n  }", i, i, stats))
	}
	data := []byte("[\n" + strings.Join(items, ",\n") + "\n]")
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		if _, err := ReadData("a.json", data, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
