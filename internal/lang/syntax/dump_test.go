package syntax

import (
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/savant/savant/internal/base/diag"
)

// dump writes a tree in prefix form, without its spans and empty fields.
func dump(node any) string {
	switch node := node.(type) {
	case *Name:
		return node.Name
	case *Number:
		if node.Percent {
			return node.Digits + "%"
		}
		return node.Digits
	case *Text:
		return fmt.Sprintf("%q", node.Value)
	case *Binary:
		return fmt.Sprintf("(%s %s %s)", node.Op, dump(node.Left), dump(node.Right))
	case *Arg:
		if node.Name == nil {
			return dump(node.Value)
		}
	case Doc:
		return fmt.Sprintf("doc%q", []string{node.Label, node.Help})
	case map[int]Doc:
		var docs []Doc
		for _, start := range slices.Sorted(maps.Keys(node)) {
			docs = append(docs, node[start])
		}
		return dump(docs)
	case string:
		return node
	}
	value := reflect.Indirect(reflect.ValueOf(node))
	var parts []string
	if value.Kind() == reflect.Slice {
		for i := range value.Len() {
			parts = append(parts, dump(value.Index(i).Interface()))
		}
		return "[" + strings.Join(parts, " ") + "]"
	}
	parts = append(parts, value.Type().Name())
	for field, content := range value.Fields() {
		switch {
		case content.IsZero() || field.Name == "Span" || field.Name == "Keyword" || field.Name == "Source":
		case content.Kind() == reflect.Map && content.Len() == 0:
		case content.Kind() == reflect.Bool:
			parts = append(parts, field.Name)
		default:
			parts = append(parts, dump(content.Interface()))
		}
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func source(text string) *diag.File { return &diag.File{Name: "test.savant", Text: text} }

// A testCase is a paragraph of a file in testdata: its input, then the
// expected lines, which start with "→ ". A line "␤" is a blank line of input.
type testCase struct {
	place       string
	input, want string
}

func readCases(t testing.TB, name string) []testCase {
	t.Helper()
	var cases []testCase
	line := 1
	for paragraph := range strings.SplitSeq(readFile(t, "testdata/"+name), "\n\n") {
		place := fmt.Sprintf("%s:%d", name, line)
		line += strings.Count(paragraph, "\n") + 2
		if strings.HasPrefix(paragraph, "§") {
			continue // a heading
		}
		input, want, found := strings.Cut(strings.TrimSuffix(paragraph, "\n"), "\n→ ")
		if !found {
			t.Fatalf("%s: the case expects nothing", place)
		}
		cases = append(cases, testCase{place, strings.ReplaceAll(input, "␤", ""), strings.ReplaceAll(want, "\n→ ", "\n")})
	}
	return cases
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
