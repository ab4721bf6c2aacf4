package marker

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// declaresLegacyEncoding reports whether a web page tells browsers that it is not in Unicode.
func declaresLegacyEncoding(text string) bool {
	declared := regexp.MustCompile(`(?i)<meta[^>]*charset=["']?([a-z]+)`).FindStringSubmatch(text)
	return declared != nil && !strings.EqualFold(declared[1], "utf")
}

// writable turns what a legacy encoding might lack into character references, which every markup reads.
func (p *Page) writable(text string) string {
	if !p.isLegacy {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if r < utf8.RuneSelf {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "&#%d;", r)
		}
	}
	return b.String()
}
