package resolve_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/lang/optimise"
	"github.com/savant/savant/internal/lang/resolve"
)

// lines repeats a line n times. In it, %[1]d is its number and %[2]d the next.
func lines(n int, line string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, line+"\n", i, i+1)
	}
	return text.String()
}

// Each of these once took quadratic time, and memory with it. Memory is what a test can count alike on every machine.
func TestLoadingAndLinkingGrowLinearly(t *testing.T) {
	for name, model := range map[string]func(n int) string{
		"a block of rolls": func(n int) string {
			return "x = {\nv0 = d2\n" + lines(n, "v%[2]d = v%[1]d + d2") + fmt.Sprintf("v%d\n}", n)
		},
		"undefined names": func(n int) string { return lines(n, "name%d = missing%d") },
		"branches":        func(n int) string { return "x = {\n" + lines(n, "v%d = 1; if d2 == 1 then v%[1]d += %d") + "v0\n}" },
		"loops":           func(n int) string { return "x = {\nt = 0\n" + lines(n, "for i in 1..2 { t += d2; u%d = %d }") + "t\n}" },
		"live variables": func(n int) string {
			return "input a: 1..9\nx = {\n" + lines(n, "v%d = a + %d") + "sum([" + lines(n, "v%d + %d,") + "])\n}"
		},
		"locals that hide definitions": func(n int) string {
			return lines(n, "v%d = %d") + lines(n, "w%d = %d") + "x = {\n" + lines(n, "v%d = w%[1]d + %d") + "v0\n}"
		},
		"replacements": func(n int) string {
			return "x = 1\nv0 = 1\n" + lines(n, "v%[2]d = v%[1]d + 1; input b%[1]d: 1..3; w%[1]d = v%[1]d + b%[1]d; check w%[1]d(b%[1]d = 2) > 0")
		},
	} {
		allocated := func(n int) float64 {
			text := model(n)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			loaded, err := resolve.Source{}.Parse("m", text)
			if err == nil {
				_, err = loaded.Compile(resolve.Request{Exprs: []string{"x"}})
			}
			if (err != nil) != (name == "undefined names") {
				t.Fatalf("%s: %v", name, err)
			}
			runtime.ReadMemStats(&after)
			return float64(after.TotalAlloc - before.TotalAlloc)
		}
		if growth := allocated(2400) / allocated(600); growth > 7 {
			t.Errorf("%s: four times the lines take %.1f times the memory", name, growth)
		}
	}
}

func TestLoadingStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := (resolve.Source{Context: ctx}).Parse("m", lines(2000, "v%d = %d")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestLinkingCountsItsWork(t *testing.T) {
	model, err := resolve.Source{}.Parse("m", "process p { state a = 0; until a > 3; turn { a += d2 } }")
	if err != nil {
		t.Fatal(err)
	}
	graph, queries, _, err := model.Resolve(resolve.Request{Exprs: []string{"mean(p.turns)"}})
	if err != nil {
		t.Fatal(err)
	}
	_, err = optimise.Link(budget.NewMeter(t.Context(), budget.Limits{Work: 1}, nil), graph, queries, nil)
	if stop, stopped := errors.AsType[*budget.Stop](err); !stopped || stop.Limit != budget.Work {
		t.Errorf("got %v", err)
	}
}
