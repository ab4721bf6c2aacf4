package api

import (
	"strings"
	"testing"

	"github.com/savant/savant/internal/query/report"
)

func outline(step report.Step, indent string) []string {
	lines := []string{indent + strings.Join([]string{step.Name, step.Formula, step.Working, step.Value}, " | ")}
	for _, used := range step.Steps {
		lines = append(lines, outline(used, indent+"  ")...)
	}
	return lines
}

func TestTheWorkingOfARollOpensItsFunctions(t *testing.T) {
	const text = `input weapon: ["sword", "axe", "bow"] = "axe"
swing(sides, plus) = {
  extra = plus * 2
  total = d(sides) + extra
  if chance(1/2) then total += 1
  total + sides
}
arrow = d4
show damage = case {
  weapon == "sword": swing(8, 1)
  weapon == "axe": swing(12, 3)
  else: arrow
}`
	expect(t, outline(answer[report.Step](t, text, "explain", object{"result": "damage"}), ""), []string{
		"damage | swing(12, 3) |  | 19 to 31, mean 25", // 6.5 + 6 + 0.5 + 12
		`  weapon |  |  | "axe"`,
		"  swing(12, 3) | total + sides | total + 12 | 19 to 31, mean 25",
		"    extra | plus * 2 | 3 * 2 | 6",
		"    total | d(sides) + extra | d(12) + 6 | ",
		"     | if chance(1/2) then total += 1 |  | ",
	})
}
