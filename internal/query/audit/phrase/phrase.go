// Package phrase compares headers and names by their words, whatever their case, accents, order, plurals and abbreviations.
package phrase

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Words is the words of a header or a name, each in one standard form.
type Words []string

// Of splits text at spaces, punctuation, digits and the capital in "SPCost".
func Of(text string) Words {
	var words Words
	runes := slices.DeleteFunc([]rune(norm.NFKD.String(spelledOut.Replace(text))), isAccent)
	start := 0
	for i := 0; i <= len(runes); i++ {
		inWord := i < len(runes) && unicode.In(runes[i], unicode.Letter, unicode.Digit, unicode.Mn, unicode.Mc)
		if inWord && (i == start || !startsWord(runes, i)) {
			continue
		}
		if word := standardWord(strings.ToLower(string(runes[start:i]))); word != "" {
			words = append(words, word)
		}
		start = i
		if !inWord {
			start++
		}
	}
	return words
}

var spelledOut = strings.NewReplacer("%", " percent ", "'s ", " ", "ß", "ss", "œ", "oe", "æ", "ae", "ø", "o", "ł", "l", "Ł", "L")

// isAccent knows the marks of the Latin, Greek and Cyrillic alphabets, and of emoji. Those of other scripts tell words apart.
func isAccent(r rune) bool {
	return r >= 0x300 && r <= 0x36f || unicode.Is(unicode.Variation_Selector, r)
}

func startsWord(runes []rune, i int) bool {
	if unicode.IsDigit(runes[i]) != unicode.IsDigit(runes[i-1]) {
		return true
	}
	return unicode.IsUpper(runes[i]) && (unicode.IsLower(runes[i-1]) || i+2 < len(runes) && unicode.IsLower(runes[i+1]) && unicode.IsLower(runes[i+2]))
}

// standardWords spells out the usual abbreviations. It gives "" for a word that carries no meaning.
var standardWords = wordsBySpelling(map[string]string{
	"":         "the of to at for by in with your value",
	"level":    "lv lvl lvls lev",
	"damage":   "dmg dam",
	"attack":   "atk",
	"speed":    "spd",
	"cooldown": "cd",
	"attempt":  "try tries",
	"xp":       "exp experience",
	"percent":  "pct percentage",
	"average":  "avg ave mean expected",
	"min":      "minimum least lowest low lo",
	"max":      "maximum most highest greatest high hi",
	"chance":   "probability prob odds",
	"armour":   "armor",
	"defence":  "defense",
})

// kindred holds words that often mean the same, but that a model may tell apart.
var kindred = wordsBySpelling(map[string]string{
	"hp":     "hp health life hitpoint",
	"mp":     "mp mana",
	"cost":   "cost price fee",
	"chance": "chance rate",
	"level":  "level rank",
})

func wordsBySpelling(spellings map[string]string) map[string]string {
	words := map[string]string{}
	for word, list := range spellings {
		for spelling := range strings.FieldsSeq(list) {
			words[spelling] = word
		}
	}
	return words
}

// standardWord also drops plurals.
func standardWord(word string) string {
	if standard, found := standardWords[word]; found {
		return standard
	}
	if len(word) > 3 && !strings.HasSuffix(word, "ss") {
		return strings.TrimSuffix(word, "s")
	}
	return word
}

// Within reports whether all of p's words are in other.
func (p Words) Within(other Words) bool {
	return !slices.ContainsFunc(p, func(word string) bool { return !slices.Contains(other, word) })
}

// Meets reports whether any of p's words is in other.
func (p Words) Meets(other Words) bool { return len(p.Without(other...)) < len(p) }

// Same ignores the words' order, and the spaces between them.
func (p Words) Same(other Words) bool {
	if len(p) == 0 || p.letters() != other.letters() {
		return false
	}
	return p.Within(other) && other.Within(p) || strings.Join(p, "") == strings.Join(other, "")
}

func (p Words) letters() int {
	n := 0
	for _, word := range p {
		n += len(word)
	}
	return n
}

// Without returns a copy that lacks the given words.
func (p Words) Without(words ...string) Words {
	return slices.DeleteFunc(slices.Clone(p), func(word string) bool { return slices.Contains(words, word) })
}

// Abbreviates reports whether each of p's words starts one of other's, as "Int" does "Intelligence", or is akin to one.
func (p Words) Abbreviates(other Words) bool {
	return len(p) > 0 && !slices.ContainsFunc(p, func(short string) bool {
		return !slices.ContainsFunc(other, func(word string) bool {
			return word == short || len(short) >= 3 && strings.HasPrefix(word, short) || kindred[short] != "" && kindred[short] == kindred[word]
		})
	})
}
