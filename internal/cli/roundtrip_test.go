package cli

import (
	"bytes"
	"encoding/json"
	"flag"
	"maps"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/savant/savant/internal/table/write"
)

const awkwardModel = `
## Power level
input level: -3..9 = 1
input size: ["small", "a|b", "extra large", "R&D <3", "=1+2", "it''s *so* big"] = "small"
input lucky: bool = false
## Net gain
show gain = level * len(size) - 12 + lucky
show share as percent(1) = (level + 4) / (len(size) + 20)
show spread = "{len(size)}-{level + 14}"
show cost as grouped = 1001 * level + len(size)
show price as grouped(2) = 9 ^ level / 7
`

func TestCheckReadsBackEveryFormat(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("awkward.savant", []byte(awkwardModel), 0o644))
	const skilling = "cryptids/skilling percent --pages enhancee_rarity=2,5 --rows enhancer_rarity=1..3 --rows enhancer_level=1..4 --cols current_level=1..5"
	const angel = "adventurequest/angel sp_cost claw_range claw_stat_pct --rows level=0..30"
	for request, cells := range map[string]int{
		skilling: 120,
		skilling + " --labels --colour axes,values": 120,
		skilling + " --transpose":                   120,
		skilling + " --wrap 3":                      120,
		angel:                                       93,
		angel + " --transpose --wrap 16 --labels":   93,
		angel + " --wrap 16":                        93,
		"cryptids/skilling percent --rows enhancee_rarity --cols enhancer_rarity=1..3 --cols current_level=1..4": 72,
		"awkward.savant --rows level --rows size":                                              390,
		"awkward.savant gain --rows level --cols size":                                         78,
		"awkward.savant gain share --rows level --cols size --pages lucky":                     312,
		"awkward.savant gain --rows level --cols size --caption Growth":                        78,
		"awkward.savant gain --rows level --cols size --caption Growth --pages lucky --labels": 156,
		"awkward.savant gain --cols level --transpose":                                         13,
		"awkward.savant cost --rows level=1..9":                                                9,
		"awkward.savant cost price --cols level":                                               26,
		"awkward.savant gain share --cols level --transpose":                                   26,
		"awkward.savant gain share --cols size --transpose":                                    12,
		"awkward.savant gain spread --cols level --wrap 5":                                     26,
		"awkward.savant gain share --cols size --cols level --cols lucky --labels":             312,
		"awkward.savant gain --cols level":                                                     13,
	} {
		expectReadBack(t, strings.Fields(request), cells)
	}
}

func expectReadBack(t *testing.T, words []string, cells int) {
	for _, format := range write.Formats() {
		file := "table" + format.Extensions[0]
		output(t, slices.Concat([]string{"table", "--out", file, "-m"}, words)...)
		var stdout, stderr bytes.Buffer
		newApp(nil, &stdout, &stderr).run(t.Context(), []string{"check", "-m", words[0], file, "--format", "json"})
		var found struct {
			Checked        int
			Wrong, Skipped []any
		}
		_ = json.Unmarshal(stdout.Bytes(), &found) // nothing counts as checked if this fails
		if found.Checked != cells || len(found.Wrong)+len(found.Skipped) > 0 {
			t.Errorf("%s as %s: %d of %d cells were checked, %d wrong: %.200v %s", strings.Join(words, " "), format.Name, found.Checked, cells, len(found.Wrong), found.Skipped[:min(len(found.Skipped), 1)], &stderr)
		}
	}
}

var layouts = flag.Int("layouts", 12, "how many random layouts to read back")

const hostileModel = `
input level: -2..3 = 1
input rate: 0..1 step 0.25 = 0.5
input lucky: bool = false
input kind: ["fire", "Ice storm", "total", "N/A"] = "fire"
input mark: ["<b>x</b>", "[[a|b]]", "*big*", "\{\{t\}\}", "# 1", "a, b", "火の玉", "[i]y", "&amp;"] = "*big*"
input tier: [1, 5, 1000] = 5
seed = level * 7 + rate * 100 + lucky * 3 + len(kind) * 11 + len(mark) * 13 + tier
## Net gain
show gain = seed - 60
show share as percent(1) = seed / (seed + 900)
show word = if seed mod 2 == 0 then mark else "{kind}!"
show even = seed mod 2 == 0
show roll = d4 + seed
`

func TestCheckReadsBackRandomLayouts(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("hostile.savant", []byte(hostileModel), 0o644))
	sizes := map[string]int{"level": 6, "rate": 5, "lucky": 2, "kind": 4, "mark": 9, "tier": 3}
	random := rand.New(rand.NewPCG(1, uint64(*layouts)))
	some := func(most int, items ...string) []string {
		random.Shuffle(len(items), reflect.Swapper(items))
		return items[:1+random.IntN(most)]
	}
	for range *layouts {
		results := some(3, "gain", "share", "word", "even", "roll")
		request, cells := append([]string{"hostile.savant"}, results...), len(results)
		for _, axis := range some(3, slices.Sorted(maps.Keys(sizes))...) {
			request, cells = append(request, some(1, "--rows", "--rows", "--cols", "--cols", "--pages")[0], axis), cells*sizes[axis]
		}
		request = append(request, strings.Fields(some(1, "", "", "--labels", "--transpose", "--wrap 3", "--caption Growth", "--digits 1", "--fraction")[0])...)
		expectReadBack(t, request, cells)
	}
}
