package phrase

import "testing"

func TestHeadersAreComparedByTheirWords(t *testing.T) {
	for _, c := range []struct {
		header, name    string
		same, shortened bool
	}{
		{"Max. HP", "hp_maximum", true, true},
		{"Dégâts ⚔️", "degats", true, true},
		{"Größe", "grosse", true, true},
		{"ガード", "カード", false, false},
		{"SPCost", "sp_cost", true, true},
		{"Avg Dmg", "mean of the damage", true, true},
		{"Hitpoints", "hit_points", true, false},
		{"Int", "intelligence", false, true},
		{"Health", "max_hp", false, true},
		{"In", "intelligence", false, false},
		{"Min damage", "max_damage", false, false},
		{"", "", false, false},
	} {
		header, name := Of(c.header), Of(c.name)
		if header.Same(name) != c.same || header.Abbreviates(name) != c.shortened {
			t.Errorf("%v and %v: want same %t, shortened %t", header, name, c.same, c.shortened)
		}
	}
}
