package diff

// Rules are paired by name. Of those left over, two are taken for one that was renamed if they stand in the
// same place in a rule that is otherwise unchanged, if they alone have some label, or if they alone say the same thing.
// Each rename may reveal more, so the search is repeated until it finds none.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
)

// RuleChange is a definition, an input or a table's declaration that differs.
type RuleChange struct {
	Name, Label   string
	OldName       string // if it was renamed, or ""
	Kind          string // "input", "result", "data" or "rule"
	Status        Status // Renamed only if nothing else has changed
	Before, After string // "" where there is none
}

type rule struct {
	resolve.Rule
	tokens  []token
	partner *rule
}

type rulePairs struct {
	models [2]*resolve.Model
	rules  [2][]*rule
	named  [2]map[string]*rule
	pairs  [][2]*rule
	names  renames
}

func pairRules(models [2]*resolve.Model) *rulePairs {
	p := &rulePairs{models: models, named: [2]map[string]*rule{{}, {}}, names: newRenames()}
	for _, side := range sides {
		for _, declared := range models[side].Rules() {
			r := &rule{Rule: declared, tokens: spell(models[side], declared.Decl)}
			p.rules[side], p.named[side][r.Name] = append(p.rules[side], r), r
		}
	}
	for _, after := range p.rules[New] {
		if before := p.named[Old][after.Name]; before != nil {
			p.pair(before, after)
		}
	}
	for followed := 0; ; {
		for ; followed < len(p.pairs); followed++ {
			p.pairByUse(p.pairs[followed])
		}
		if !p.pairBy(labelOf) && !p.pairBy(p.outline) {
			return p
		}
	}
}

func (p *rulePairs) pair(before, after *rule) {
	before.partner, after.partner = after, before
	p.pairs = append(p.pairs, [2]*rule{before, after})
	if before.Name != after.Name {
		p.names.add(before.Name, after.Name)
	}
}

// single returns the rule that a token names, if it has no partner yet.
func (p *rulePairs) single(side Side, t token) *rule {
	if r := p.named[side][t.text]; t.isName && r != nil && r.partner == nil {
		return r
	}
	return nil
}

func (p *rulePairs) isSameToken(before, after token) bool {
	return before == after || before.isName && after.isName && p.names.on(New, before.text) == after.text
}

// pairByUse pairs the rules that a pair mentions in the same places, if it differs in nothing else.
func (p *rulePairs) pairByUse(pair [2]*rule) {
	var found [][2]*rule
	isAlike := slices.EqualFunc(pair[Old].tokens, pair[New].tokens, func(a, b token) bool {
		if p.isSameToken(a, b) {
			return true
		}
		before, after := p.single(Old, a), p.single(New, b)
		found = append(found, [2]*rule{before, after})
		return before != nil && after != nil && before.Def.Kind == after.Def.Kind
	})
	for _, mentioned := range found {
		if isAlike && mentioned[Old].partner == nil && mentioned[New].partner == nil {
			p.pair(mentioned[Old], mentioned[New])
		}
	}
}

// pairBy pairs the single rules that alone have some mark, which is not "". It reports whether there were any.
func (p *rulePairs) pairBy(mark func(Side, *rule) string) (found bool) {
	var singles [2][]*rule
	for _, side := range sides {
		singles[side] = slices.DeleteFunc(slices.Clone(p.rules[side]), func(r *rule) bool { return r.partner != nil })
	}
	for _, pair := range alone(singles, mark) {
		if pair[Old].Def.Kind == pair[New].Def.Kind && !p.isCoincidence(pair) {
			p.pair(pair[Old], pair[New])
			found = true
		}
	}
	return found
}

// alone returns the pairs of items that are the only ones on their sides to have some mark, which is not "".
func alone[T any](items [2][]T, mark func(Side, T) string) (pairs [][2]T) {
	var order []string
	marked := [2]map[string][]T{{}, {}}
	for _, side := range sides {
		for _, item := range items[side] {
			text := mark(side, item)
			marked[side][text] = append(marked[side][text], item)
			if side == New && text != "" {
				order = append(order, text)
			}
		}
	}
	for _, text := range order {
		if len(marked[Old][text]) == 1 && len(marked[New][text]) == 1 {
			pairs = append(pairs, [2]T{marked[Old][text][0], marked[New][text][0]})
		}
	}
	return pairs
}

// isCoincidence reports whether two rules have different labels, and no formula to show that they are one, as two switches have.
func (p *rulePairs) isCoincidence(pair [2]*rule) bool {
	before, after := pair[Old].Def.Label, pair[New].Def.Label
	mentionsRule := slices.ContainsFunc(pair[New].tokens, func(t token) bool { return t.isName && p.named[New][t.text] != nil })
	return before != "" && after != "" && before != after && !mentionsRule
}

func labelOf(_ Side, r *rule) string { return r.Def.Label }

// outline writes a rule in the new names, with a blank for each rule that has no partner.
func (p *rulePairs) outline(side Side, r *rule) string {
	var text strings.Builder
	for _, t := range r.tokens {
		if p.single(side, t) == nil {
			text.WriteString(p.names.on(New, t.text))
		}
		text.WriteByte(0)
	}
	return text.String()
}

// changes lists the new version's rules in its order, and then those that have gone.
func (p *rulePairs) changes() (changes []RuleChange) {
	for _, side := range []Side{New, Old} {
		for _, r := range p.rules[side] {
			change := RuleChange{Name: r.Name, Label: r.Def.Label, Kind: kindOf(p.models[side], r)}
			switch {
			case r.partner == nil && p.isCopy(side, r), r.partner != nil && side == Old:
				continue
			case side == Old:
				change.Status, change.Before = Removed, ruleText(r.Rule)
			case r.partner == nil:
				change.Status, change.After = Added, ruleText(r.Rule)
			default:
				change.Before, change.After = ruleText(r.partner.Rule), ruleText(r.Rule)
				change.Label = cmp.Or(change.Label, r.partner.Def.Label)
				if r.partner.Def.Name != r.Def.Name { // and not just moved to another file
					change.Status, change.OldName = Renamed, r.partner.Name
				}
				if !slices.EqualFunc(r.partner.tokens, r.tokens, p.isSameToken) {
					change.Status = Changed
				}
			}
			if change.Status != "" {
				changes = append(changes, change)
			}
		}
	}
	return changes
}

// isCopy reports whether a rule belongs to a used file, and the other side has it under its plain name. So it is when one version uses the other.
func (p *rulePairs) isCopy(side Side, r *rule) bool {
	original := p.named[side.other()][r.Def.Name]
	return r.Name != r.Def.Name && original != nil && slices.Equal(original.tokens, r.tokens)
}

func kindOf(model *resolve.Model, r *rule) string {
	switch {
	case r.Def.Kind == ir.DefInput:
		return "input"
	case r.Def.Kind == ir.DefData:
		return "data"
	case model.Result(r.Name) != nil:
		return "result"
	}
	return "rule"
}
