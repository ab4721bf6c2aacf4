package browsertest

import (
	"fmt"
	"strings"
	"testing"
)

func TestFindAFormula(t *testing.T) {
	readings := "level\tmax hp\n"
	for level := 1; level <= 30; level++ {
		readings += fmt.Sprintf("%d\t%d\n", level, 8+11*level/2)
	}
	onBoth(t, func(t *testing.T, page *tab) {
		page.open("v=1&view=fit")
		page.fill("readings", strings.Replace(readings, "\t74\n", "\t47\n", 1))
		page.expect(".notice", "29 of 30 readings")
		page.expect(".sheet tr", "13\tlevel = 12\t47\t74")
		page.press(".picture", "")
		page.expect(".tip", "level: 1\nFormula: 13\nReading: 13")
		if faults := append(unnamedControls(page), evaluate[[]string](page, survey)...); len(faults) > 0 {
			t.Error(faults)
		}
		page.push("Open in the playground")
		page.fill("level", "12")
		page.expectResult("max_hp", "74")
	})
}

func TestFindConstantsAndADropRate(t *testing.T) {
	onBoth(t, func(t *testing.T, page *tab) {
		page.open("v=1&view=fit")
		page.push("fit.kind.constants")
		page.fill("text", "input level: 1..99 = 1\ninput rate: 1..5 step 0.1 = 1\nshow damage = floor(rate * level)")
		page.fill("readings", "level,damage\n1,2\n2,5\n3,7\n")
		page.expect(".solution", "2.5 to 2.6") // at least 5/2, and below 8/3

		page.push("fit.kind.rate")
		page.fill("fit.successes", "0")
		page.fill("fit.trials", "1,000")
		page.expect(".solution", "At most 0.368%") // 1 - 0.025^(1/1000)
	})
}

func TestNoReadingIsSilentlyDroppedOrMisread(t *testing.T) {
	page := onServer(t)
	page.open("v=1&view=fit")
	page.fill("readings", "x,y\n1,3\n2,6\n3,9\n4,12\n5,15\n6,18\n7,21l\n8,24\n")
	page.expect(".notice.trouble", "21l")
	page.expect(".notice", "7 of 8 readings")

	page.push("fit.kind.rate")
	page.fill("fit.successes", "0")
	page.fill("fit.trials", "10.000")
	page.expect(".solution", "At most 0.0369%") // 1 - 0.025^(1/10000)
}
