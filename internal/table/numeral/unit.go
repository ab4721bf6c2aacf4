package numeral

import (
	"strings"
	"sync"
	"unicode"
)

// Unit is what a number counts, in one spelling.
type Unit struct {
	Name     string
	Quantity string // what it measures; units of one quantity can be mistaken for each other
}

// commonUnits has the well-known units by their spellings.
var commonUnits = sync.OnceValue(func() map[string]Unit {
	units := map[string]Unit{}
	for quantity, names := range map[string]string{
		"time":   "s/sec/second ms min/minute h/hr/hour day turn round tick frame",
		"length": "m km ft tile",
		"weight": "g kg lb",
		"money":  "gp/gold coin sp $ £ € ¥",
		"factor": "x/×", "hp": "hp", "mp": "mp", "xp": "xp/exp", "points": "pt/point", "stars": "star/★/⭐", "damage": "dmg/damage",
	} {
		for _, spellings := range strings.Fields(names) {
			name, _, _ := strings.Cut(spellings, "/")
			for spelling := range strings.SplitSeq(spellings, "/") {
				units[spelling] = Unit{name, quantity}
			}
		}
	}
	return units
})

// commonUnit takes a word in any letter case and in the plural. A single letter must be a small one.
func commonUnit(word string) (Unit, bool) {
	if unit, ok := commonUnits()[word]; ok || len(word) <= 1 {
		return unit, ok
	}
	word = strings.ToLower(strings.TrimSuffix(word, "."))
	if unit, ok := commonUnits()[word]; ok {
		return unit, true
	}
	unit, ok := commonUnits()[strings.TrimSuffix(word, "s")]
	return unit, ok
}

// UnitOf returns the unit that a word or a sign after a number stands for.
func UnitOf(word string) Unit {
	if unit, ok := commonUnit(word); ok {
		return unit
	}
	return Unit{strings.TrimSuffix(word, "s"), "other"}
}

// HasMultiples reports whether a bare number beside one in this unit could well be in another.
func (u Unit) HasMultiples() bool {
	return u.Quantity == "time" || u.Quantity == "length" || u.Quantity == "weight"
}

// IsCommonUnit reports whether a word after a number is a well-known unit.
func IsCommonUnit(word string) bool {
	_, ok := commonUnit(word)
	return ok || word != "" && strings.TrimFunc(word, isPicture) == ""
}

// isPicture reports whether a character is a sign such as °, ★ or an emoji.
func isPicture(r rune) bool { return unicode.Is(unicode.So, r) || r == '\ufe0f' }

// Currency returns the sign before the digits, as in "$5", or "".
func (n Number) Currency() string { return strings.TrimSpace(n.currency) }
