package diag

import (
	"fmt"
	"strconv"
	"strings"
)

// Nearest returns the candidate that word is most likely a misspelling or a
// shortening of, or "" if none is close.
func Nearest(word string, candidates []string) string {
	typed := []rune(strings.ToLower(word))
	best, bestDistance := "", mostSlips(typed)+1
	for _, candidate := range candidates {
		letters := []rune(strings.ToLower(candidate))
		if candidate == word || max(len(letters)-len(typed), len(typed)-len(letters)) >= bestDistance {
			continue
		}
		if d := editDistance(typed, letters); d < bestDistance {
			best, bestDistance = candidate, d
		}
	}
	if best != "" || len(typed) < 3 {
		return best
	}
	for _, holds := range []func(string, string) bool{strings.HasPrefix, strings.Contains} {
		for _, candidate := range candidates {
			if candidate != word && holds(strings.ToLower(candidate), string(typed)) {
				return candidate
			}
		}
	}
	return ""
}

// IsMisspelling reports whether word is a slip or two away from name. Words of one or two letters are too short to tell.
func IsMisspelling(word, name string) bool {
	typed := []rune(strings.ToLower(word))
	return strings.EqualFold(word, name) || len(typed) > 2 && editDistance(typed, []rune(strings.ToLower(name))) <= mostSlips(typed)
}

func mostSlips(typed []rune) int { return (len(typed) + 1) / 3 }

// editDistance counts insertions, deletions, changes and swaps of neighbours.
func editDistance(a, b []rune) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			change := old[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}

// Join lists items in prose, as in "a, b or c", and cuts a long list short.
func Join(items []string, conjunction string) string {
	const most = 12
	if len(items) > most {
		items = append(items[:most-1:most-1], fmt.Sprintf("%d more", len(items)-most+1))
	}
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " " + conjunction + " " + items[len(items)-1]
}

// Count writes "1 row" or "3 rows".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Shorten cuts a text after that many characters, and marks the place if it has to.
func Shorten(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}

// Quote puts a text in quotes, cut to a length that suits a message.
func Quote(text string) string {
	const most = 40
	return strconv.Quote(Shorten(text, most))
}
