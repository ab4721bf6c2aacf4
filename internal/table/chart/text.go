package chart

import "strings"

// textWidth is generous, since the reader's font is not known.
func textWidth(text string) (width float64) {
	for _, letter := range text {
		width += letterWidth(letter)
	}
	return width
}

func letterWidth(letter rune) float64 {
	const firstWide = 0x2E80 // East Asian letters start here
	switch {
	case letter >= firstWide || strings.ContainsRune("%…≈≥≤+MWmw", letter):
		return fontSize
	case strings.ContainsRune(" .,:;'-/()fijlrtI", letter):
		return 0.38 * fontSize
	}
	return 0.64 * fontSize
}

func shorten(text string, width float64) string {
	if textWidth(text) <= width {
		return text
	}
	used := letterWidth('…')
	for i, letter := range text {
		used += letterWidth(letter)
		if used > width {
			return text[:i] + "…"
		}
	}
	return text
}
