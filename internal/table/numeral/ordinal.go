package numeral

import (
	"cmp"
	"slices"
	"strings"
)

var romanNumerals = strings.Split("I II III IV V VI VII VIII IX X XI XII XIII XIV XV XVI XVII XVIII XIX XX", " ")

// Roman returns the value of a Roman numeral up to XX, or 0 for any other text.
func Roman(text string) int { return slices.Index(romanNumerals, text) + 1 }

// Stars counts the stars of a rating such as "★★☆". Hollow ones count only if none is filled. It returns 0 for any other text.
func Stars(text string) int {
	if strings.Trim(text, "★⭐☆\ufe0f ") != "" {
		return 0
	}
	return cmp.Or(strings.Count(text, "★")+strings.Count(text, "⭐"), strings.Count(text, "☆"))
}
