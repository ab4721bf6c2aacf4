package formula

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/table/chars"
)

// entry is a line of the key.
type entry struct {
	symbol  box
	meaning string
}

// symbol returns what stands for a definition, and notes that it appears.
func (s *sheet) symbol(def *ir.Def) box {
	if s.depths[def] == 0 {
		s.defs = append(s.defs, def)
		s.depths[def], s.symbols[def] = s.depth+1, word(def.Name)
	}
	return s.symbols[def]
}

// initial returns the letter for a number or a roll, which is the first of its name's last word, and the rest of the name.
// Anything else reads better by its name, and has no letter.
func initial(def *ir.Def) (letter, rest string) {
	words := strings.Split(def.Name, "_")
	last := len(words) - 1
	letter = words[last][:min(1, len(words[last]))]
	mayBeNumber := def.Type == nil || def.Type.Is(value.KindNumber)
	if def.Kind == ir.DefFunction || !mayBeNumber || len(def.Name) <= 2 || !chars.StartsWithLetter(letter) {
		return "", def.Name
	}
	return letter, cmp.Or(strings.Join(words[:last], "_"), def.Name)
}

// chooseSymbols gives each definition a symbol of its own, and returns the key.
// Where several share a letter, the rest of each name becomes a subscript. The first name of one word may keep it bare.
func (s *sheet) chooseSymbols(withColours bool) (key []entry) {
	sharing, used := map[string]int{}, map[string]int{}
	for name := range s.taken {
		used[word(name).tex]++
	}
	for _, def := range s.defs {
		letter, _ := initial(def)
		sharing[letter]++
		s.taken[def.Name] = s.taken[def.Name] || letter == ""
	}
	for _, def := range s.defs {
		letter, rest := initial(def)
		symbol := word(cmp.Or(letter, rest))
		if letter != "" && (s.taken[letter] || used[letter] > 0 || sharing[letter] > 1 && rest != def.Name) {
			symbol = symbol.sub(word(rest))
		}
		used[symbol.tex]++
		if n := used[symbol.tex]; n > 1 { // two models may have one name
			symbol = symbol.sub(number(strconv.Itoa(n)))
		}
		s.symbols[def] = symbol
	}
	if withColours {
		s.paint()
	}
	for i, def := range s.defs {
		meaning := def.Label
		if result := s.model.Result(def.Name); i == 0 && result != nil {
			meaning = result.Label
		}
		if letter, _ := initial(def); i == 0 || letter != "" || meaning != "" {
			key = append(key, entry{s.symbols[def], cmp.Or(meaning, strings.ReplaceAll(def.Name, "_", " "))})
		}
	}
	return key
}

// paint colours the inputs by group. A group has the same colour in every formula of a model.
func (s *sheet) paint() {
	var groups []string
	for _, input := range s.model.Inputs {
		if input.Group == "" {
			continue
		}
		seqs.AddNew(&groups, input.Group)
		def := s.model.Definition(input.Name).Def
		s.symbols[def] = s.symbols[def].in(colours[slices.Index(groups, input.Group)%len(colours)])
	}
}
