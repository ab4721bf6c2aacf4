package browsertest

import "testing"

// With 30 gold, the best pair is the axe and the band (9 + 3), and then the axe alone (9) and the sword and the signet (5 + 4).
const armoury = `Weapons = [{name: "Sword", power: 5, price: 10}, {name: "Axe", power: 9, price: 24}, {name: "Stick", power: 1, price: 0}]
Rings = [{name: "None", power: 0, price: 0}, {name: "Band", power: 3, price: 6}, {name: "Signet", power: 4, price: 15}]
## Weapon
input weapon: ["Stick", "Sword", "Axe"]
## Ring
input ring: ["None", "Band", "Signet"]
## Strength
input strength: 1..30 = 1
## Price
show price = Weapons[weapon].price + Rings[ring].price
## Damage
show damage = Weapons[weapon].power + Rings[ring].power + floor(strength / 4)`

func TestBestBuildAndStatWeights(t *testing.T) { onBoth(t, bestBuildAndStatWeights) }

func bestBuildAndStatWeights(t *testing.T, page *tab) {
	// A runner-up may have the figure that the next question's best build will.
	const best = ".build:not(.runner-up)"
	page.open("v=1&view=edit&tab=build")
	page.fill("text", armoury)
	page.expect(best+" .value", "13")
	page.choose("build.limit", "price")
	page.fill("build.target", "30")
	page.expect(best+" .value", "12")
	page.expect(best+" dl", "Band")
	page.expect(".runner-up .value", "9")
	page.expect(".frontier h3", "The best Damage against Price")
	page.push("use.0")
	page.expectResult("damage", "12")

	page.fill("build.target", "29")
	page.unfold("Inputs to lock")
	page.click(named("build.lock.ring"))
	page.expect(best+" dl", "Sword")
	page.expect(best+" .value", "8")
	page.fill("build.target", "5")
	page.expect(".notice", "No build meets these conditions")

	page.follow("v=1&view=edit&tab=weights&weights=damage")
	page.expect(".sheet", "Strength")
	page.expect(".sheet", "0.333333")
}
