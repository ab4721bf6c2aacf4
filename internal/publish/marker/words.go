package marker

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
)

// Empty writes a marker that has no text yet. Its command reads back as the words.
func Empty(words []string, isBlock bool) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	opening := commentStart + " savant: " + strings.Join(quoted, " ") + " " + commentEnd
	if isBlock {
		opening += "\n"
	}
	return opening + closing
}

// An empty quotation parts whatever would start or end a comment.
var escapeInQuotes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "<!>", `<""!"">`, "<!", `<""!`, "->", `-"">`, "!>", `!"">`)

func quote(word string) string {
	read, _ := splitWords(diag.Span{File: &diag.File{Text: word}, End: len(word)})
	if slices.Equal(read, []string{word}) && !commentMark().MatchString(word) {
		return word
	}
	return `"` + escapeInQuotes.Replace(word) + `"`
}

var commentMark = pattern(`<!|[-!]>`)

// splitWords parts a command as a shell would, with two differences. Nothing is
// ever expanded. And brackets keep what is in them as it stands, so that
// prob(size == "large") needs no quotes around it.
func splitWords(at diag.Span) ([]string, *diag.Error) {
	var words []string
	var word strings.Builder
	var quote rune
	depth, inWord, isEscaped := 0, false, false
	runes := []rune(at.Source() + " ")
	for i, r := range runes {
		switch {
		case isEscaped:
			isEscaped = false
			if r == '\n' || r == '\r' {
				continue
			}
			inWord = true
		case r == '\\' && depth == 0 && (quote == 0 || quote == '"' && strings.ContainsRune(`"\`, runes[i+1])):
			isEscaped = i+2 < len(runes)
			continue
		case r == '\\' && depth > 0:
			isEscaped = i+2 < len(runes)
		case quote != 0 && r != quote:
		case quote != 0, r == '"', r == '\'' && depth == 0:
			if quote == 0 {
				quote = r
			} else {
				quote = 0
			}
			inWord = true
			if depth == 0 {
				continue
			}
		case strings.ContainsRune(spaces, r) && depth == 0:
			if inWord {
				words = append(words, word.String())
			}
			word.Reset()
			inWord = false
			continue
		case strings.ContainsRune("([{", r):
			depth, inWord = depth+1, true
		case strings.ContainsRune(")]}", r):
			depth, inWord = max(depth-1, 0), true
		default:
			inWord = true
		}
		word.WriteRune(r)
	}
	switch {
	case quote != 0:
		return nil, diag.Errorf(at, "a quote is not closed in this marker").WithHint(`put a word that has an apostrophe in double quotes, as in "spell=Trog's Hand"`)
	case depth > 0:
		return nil, diag.Errorf(at, "a bracket is not closed in this marker")
	}
	return words, nil
}
