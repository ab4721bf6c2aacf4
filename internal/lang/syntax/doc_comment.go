package syntax

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
)

// isDoc reports whether c is a `##` line. A rule of `####` is an ordinary comment.
func (c comment) isDoc() bool {
	return c.breaks > 0 && strings.HasPrefix(c.text, "##") && !strings.HasPrefix(c.text, "###")
}

// docAbove returns the documentation that stands directly above t.
func docAbove(t *token) Doc { return readDoc(t.comments[attachedFrom(t):]) }

// attachedFrom returns the index of the first comment that no blank line parts from t.
func attachedFrom(t *token) int {
	start, gap := len(t.comments), t.breaks
	for start > 0 && gap == 1 {
		start--
		gap = t.comments[start].breaks
	}
	return start
}

// openingDoc returns the first documentation before t, and whether it stands directly above t.
func openingDoc(t *token) (doc Doc, attached bool) {
	start := slices.IndexFunc(t.comments, comment.isDoc)
	if start < 0 {
		return Doc{}, false
	}
	end := start + 1
	for end < len(t.comments) && t.comments[end].breaks == 1 {
		end++
	}
	return readDoc(t.comments[start:end]), start >= attachedFrom(t)
}

// readDoc joins the `##` lines among comments.
func readDoc(comments []comment) Doc {
	var lines []string
	for _, c := range comments {
		if c.isDoc() {
			lines = append(lines, strings.TrimPrefix(c.text[len("##"):], " "))
		}
	}
	label, help, _ := strings.Cut(strings.Join(lines, "\n"), "\n")
	return Doc{Label: strings.TrimFunc(label, isBlank), Help: strings.Trim(help, "\n")}
}

// docsWithin returns the documentation above the tokens that were last taken, as far back as a span goes, by where each starts.
func (p *parser) docsWithin(span diag.Span) map[int]Doc {
	docs := map[int]Doc{}
	for i := p.pos - 1; i >= 0 && p.tokens[i].Start > span.Start; i-- {
		if doc := docAbove(&p.tokens[i]); doc.Label != "" {
			docs[p.tokens[i].Start] = doc
		}
	}
	return docs
}
