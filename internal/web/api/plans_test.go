package api

import (
	"fmt"
	"strings"
	"testing"
)

func TestAPlanIsInThePlayersWords(t *testing.T) {
	const text = `kinds = ["Bombs", "Darts"]
process raid {
  ## {kinds} left
  state bag = [1, 1]
  state is_hit = false
  ## Gold spent
  state spent = 0
  until is_hit or sum(bag) == 0
  turn {
    choose weapon in ["bomb", "dart"] if bag[if weapon == "bomb" then 1 else 2] > 0
    bag = [bag[1] - (weapon == "bomb"), bag[2] - (weapon == "dart")]
    spent += if weapon == "bomb" then 9 else 1
    is_hit = chance(1/2)
  }
  ## Chance of a hit
  maximize is_hit as percent(1), -spent
}`
	type plan struct {
		Achieves []struct{ Title, Text string }
		Moves    []struct{ Text string }
		File     []byte
	}
	out := answer[plan](t, text, "plan", object{"process": "raid", "format": "csv"})
	var achieved []string
	for _, a := range out.Achieves {
		achieved = append(achieved, a.Title+" "+a.Text)
	}
	// The dart goes first, for 1 + 9/2. The bomb first would cost 9 + 1/2.
	expect(t, achieved, []string{"Chance of a hit 75.0%", "Gold spent, on average 5.5", "Average turns 1.5"})
	expect(t, strings.Split(strings.TrimSpace(string(out.File)), "\n"), []string{
		"Bombs left,Darts left,Weapon,Next best,Its loss (Chance of a hit)",
		"1,0,bomb,,",
		`1,1,dart,bomb,"4 (Gold spent, on average)"`,
	})

	type form struct {
		Fields []struct{ Name, Label, Example string }
	}
	forms := answer[struct{ Forms []form }](t, text, "forms", object{"process": "raid"}).Forms
	expect(t, fmt.Sprint(forms), "[{[{bag[1] Bombs left 1} {bag[2] Darts left 1} {spent Gold spent 0}]}]")
	// With two bombs and a dart, one of three throws hits 7 times in 8.
	out = answer[plan](t, text, "situation", object{"process": "raid", "values": object{"bag[1]": "2"}})
	expect(t, out.Achieves[0].Text+" "+out.Moves[0].Text, "87.5% dart")

	tidied := answer[textReply](t, "", "tidy", object{"text": text})
	expect(t, strings.Contains(tidied.Text, "  ## Chance of a hit\n  maximize is_hit as percent(1), -spent\n"), true)
}
