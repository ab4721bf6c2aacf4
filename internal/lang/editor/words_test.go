package editor

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/savant/savant/docs"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/lang/syntax"
)

func TestEveryRowOfThePageOfWordsIsRead(t *testing.T) {
	known := append([]section{domains, formats, values, functions}, keywordSections...)
	if rows := strings.Count(docs.Words, "\n| ["); len(wordsOf(known...)) != rows {
		t.Errorf("of %d rows, %d are read, under the headings %q", rows, len(wordsOf(known...)), slices.Collect(maps.Keys(words())))
	}
}

func TestThePageOfWordsHasJustTheBuiltinFunctions(t *testing.T) {
	var names []string
	for _, function := range words()[functions] {
		names = append(names, function.Name)
		arguments := strings.Join(parameters(function), " = 1, ") + " = 1"
		_, err := resolve.Source{}.Parse("m", "x = "+function.Name+"("+arguments+")")
		if err != nil && regexp.MustCompile("has no parameter|lacks the argument").MatchString(diag.All(err)[0].Message) {
			t.Errorf("%s: %v", function.Form, err)
		}
	}
	if slices.Sort(names); !slices.Equal(names, resolve.BuiltinNames()) {
		t.Errorf("the page has\n%s\nand the language has\n%s", names, resolve.BuiltinNames())
	}
}

func TestEachWordLinksToASectionThatHasIt(t *testing.T) {
	for _, items := range words() {
		for _, word := range items {
			topic, anchor, _ := strings.Cut(word.Manual, "#")
			page, _ := docs.FS.ReadFile(topic + ".md")
			heading := regexp.MustCompile(`(?i)\n##+ ` + strings.ReplaceAll(anchor, "-", ",? ") + `\n`)
			_, text, _ := strings.Cut(string(page), heading.FindString(string(page)))
			if anchor != "" && !slices.Contains(syntax.Names(text), strings.Fields(word.Name)[0]) {
				t.Errorf("%s does not mention %s", word.Manual, word.Name)
			}
		}
	}
}
