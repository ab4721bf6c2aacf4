package resolve_test

import (
	"slices"
	"testing"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/resolve"
)

func TestAKnownFixIsOfferedAndMendsTheModel(t *testing.T) {
	const shared = "input size: [\"small\", \"large\"]\nskill = 3\nroll = d6\nunit = {hp: 1}\nhit = skill + 1\nf(n) = n + skill\n"
	for slip, mended := range map[string]string{
		"x = true&&false":            "x = true and false",
		"x = (!true)":                "x = (not true)",
		"x = 2 ** 3":                 "x = 2 ^ 3",
		"x = skill%2":                "x = skill mod 2",
		"x = “it’s”":                 "x = \"it’s\"",
		"// note":                    "# note",
		"x = { a = 1; a--; a }":      "x = { a = 1; a -= 1; a }",
		"x = 1 / (skill - 5 # five":  "x = 1 / (skill - 5) # five",
		"x = sum([1, abs(2))":        "x = sum([1, abs(2)])",
		"x = 2skill":                 "x = 2 * skill",
		"x = 2(skill)":               "x = 2 * (skill)",
		"x = 3 d6":                   "x = 3d6",
		"x = 1,5":                    "x = 1.5",
		"show x = 1/2 as percent(1)": "show x as percent(1) = 1/2",
		"x = 1,000":                  "x = 1000",
		"x = 1 to 5":                 "x = 1 .. 5",
		"x = true AND true":          "x = true and true",
		"let x = 1":                  "x = 1",
		"x = { return 1 }":           "x = { 1 }",
		"x = if true then 1 elif false then 2 else 3": "x = if true then 1 else if false then 2 else 3",
		"x = if true { 1 } else 2":                    "x = if true then { 1 } else 2",
		"x = 1 # one\n  + 2":                          "x = 1 + # one\n   2",
		"max hp = 1":                                  "max_hp = 1",
		"inptu a: bool":                               "input a: bool",
		"x == 1":                                      "x = 1",
		"check skill = 3":                             "check skill == 3",
		"x = { a = 1; a == 2; a }":                    "x = { a = 1; a = 2; a }",
		"x = prob(roll = 6)":                          "x = prob(roll == 6)",
		"x = skil":                                    "x = skill",
		"x = avg(d6)":                                 "x = mean(d6)",
		"x = unit.hpp":                                "x = unit.hp",
		"x = unit[\"hp\"]":                            "x = unit.hp",
		"x = size == \"smal\"":                        "x = size == \"small\"",
		"input a: [\"on\", \"off\"] = off":            "input a: [\"on\", \"off\"] = \"off\"",
		"x = sum(1, 2)":                               "x = sum([1, 2])",
		"x = 2 * [1, 2]":                              "x = 2 * sum([1, 2])",
		"x = chance(roll > 3)":                        "x = prob(roll > 3)",
		"x = pick { true: 1, else: 2 }":               "x = case { true: 1, else: 2 }",
		"g() = roll":                                  "g() = roll()",
		"g(die()) = die":                              "g(die()) = die()",
		"x = [hit for skill in 1..2]":                 "x = [hit(skill = skill) for skill in 1..2]",
		"x = [f(2) for skill in 1..2]":                "x = [f(2, skill = skill) for skill in 1..2]",
		"x = round(1.234, 2)":                         "x = round(1.234, places = 2)",
	} {
		_, err := resolve.Source{}.Parse("m", shared+slip)
		if err == nil {
			t.Errorf("%s: no mistake", slip)
			continue
		}
		mistake := diag.All(err)[0]
		mends := func(fix diag.Fix) bool { return mistake.Span.File.Apply(fix.Edits) == shared+mended }
		if !slices.ContainsFunc(mistake.Fixes, mends) {
			t.Errorf("%s: no fix gives %s\n%v\n%+v", slip, mended, mistake, mistake.Fixes)
		}
		if _, err := (resolve.Source{}).Parse("m", shared+mended); err != nil {
			t.Errorf("%s: %v", mended, err)
		}
	}
}
