package browsertest

import (
	"strings"
	"testing"
)

func TestPatchNotesCompareModelsAndDataFiles(t *testing.T) {
	page := onServer(t)
	page.open("v=1&model=crawl/spells-0.34&tab=patch&patch=shown_percent")
	page.choose("patch.with", "model.crawl/spells-0.16")
	page.expect("figcaption", "Rules: ")
	page.expect(".sheet tr", "Failure shown in the game (%)\t12\t10\t-2")
	page.push("patch.is.newer")
	page.expect(".sheet tr", "Failure shown in the game (%)\t10\t12\t+2")

	page.choose("patch.with", "data.Shields")
	page.expect(".empty", "Open the file")
	page.upload("patch.open", "name,encumbrance\nnone,0\norb,0\nbuckler,25\nkite shield,10\n")
	page.expect(".sheet tr", "buckler\tencumbrance\t5\t25\t+20")
	page.push("patch.add")
	page.choose("patch.rows.0", "shield")
	page.expect("figcaption", "rose in 1 of 4 cases")
	if copied := page.copied("Copy"); !strings.Contains(copied, "|+ Shields: 1 row removed") {
		t.Errorf("copied %q", copied)
	}
}

func TestPatchNotesOnASite(t *testing.T) {
	page := onSite(t)
	page.open("v=1&model=shop.savant&tab=patch&patch.with=data.Goods")
	page.upload("patch.open", "name,price\nRope,20\nLamp,25\n")
	page.expect(".sheet tr", "Rope\tprice\t20\t10\t-10") // the file is taken for the older one
}

func TestTablesAreFilteredAndRanked(t *testing.T) {
	page := onServer(t)
	page.open("v=1&view=edit&tab=table")
	page.fill("text", "input armour: 0..9 = 0\nshow hits = ceil(36 / (9 - armour))")
	page.expect(".notice", "Division by zero")
	page.unfold("Filter and sort")
	page.push("table.going")
	page.expect(".sheet tr", "9\terror")
	page.choose("table.sort", "-hits")
	page.fill("table.where", "armour != 7")
	page.fill("table.top", "2")
	page.waitFor(`document.querySelector('.sheet tbody')?.innerText.trim() === '8\t36\n6\t12'`)
}
