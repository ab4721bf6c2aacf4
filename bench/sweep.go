//go:build unix

package main

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/query/library"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/sweep"
	"github.com/savant/savant/internal/table/write"
)

// sweptInput is an axis, as Savant reads it and as the Go function is given it.
type sweptInput struct {
	text        string
	first, last int
	set         func(c *caster, n int)
}

var (
	school           = sweptInput{"school_skill=0..27 step 0.1", 0, 270, func(c *caster, n int) { c.schools[0], c.schools[1] = n, n }}
	spellcasting     = sweptInput{"spellcasting=0..27", 0, 27, func(c *caster, n int) { c.spellcasting = 10 * n }}
	fineSpellcasting = sweptInput{"spellcasting=0..27 step 0.1", 0, 270, func(c *caster, n int) { c.spellcasting = n }}
	intelligence     = sweptInput{"intelligence=1..72", 1, 72, func(c *caster, n int) { c.intelligence = n }}
	level            = sweptInput{"spell_level=5..9", 5, 9, func(c *caster, n int) { c.level = n }}
)

// Only what depends on the last axis is computed for every cell, so the order matters.
var sweeps = [][]sweptInput{
	{level, spellcasting, school, intelligence},
	{level, intelligence, spellcasting, school},
	{fineSpellcasting, school}, // no two cells have the same skills
}

// compareSweeps times a table of shown_percent, up to its cells' text, beside the same rule in plain Go.
func compareSweeps(ctx context.Context, runs int) error {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	fmt.Printf("\n%-54s %12s %8s %6s\n", "sweep, a cell", "Savant, ns", "Go, ns", "ratio")
	for _, axes := range sweeps {
		var ours, plain []time.Duration
		var got, want checksum
		var err error
		for range runs {
			ours = append(ours, cpuTime(func() { got, err = sweepInSavant(ctx, axes) }))
			plain = append(plain, cpuTime(func() { want = sweepInGo(axes) }))
		}
		if err != nil {
			return err
		}
		if got != want {
			return fmt.Errorf("the sweep gave %+v, and plain Go %+v", got, want)
		}
		perCell := func(times []time.Duration) float64 { return float64(slices.Min(times)) / float64(want.cells) }
		var names []string
		for _, axis := range axes {
			names = append(names, sweep.AxisName(axis.text))
		}
		fmt.Printf("%-54s %12.0f %8.1f %6.1f\n", strings.Join(names, ", "), perCell(ours), perCell(plain), perCell(ours)/perCell(plain))
	}
	return nil
}

type checksum struct {
	cells int
	hash  int64
}

func (c *checksum) add(cell int64) { c.cells, c.hash = c.cells+1, 31*c.hash+cell }

func sweepInSavant(ctx context.Context, axes []sweptInput) (sum checksum, err error) {
	model, err := library.Builtins().Load("crawl/spells-0.16")
	if err != nil {
		return sum, err
	}
	last := len(axes) - 1
	layout := sweep.Layout{Columns: []string{axes[last].text}}
	for _, axis := range axes[:last] {
		layout.Rows = append(layout.Rows, axis.text)
	}
	s, err := sweep.New(ctx, model, sweep.Query{Expressions: []string{"shown_percent"}}, layout, eval.Options{})
	if err != nil {
		return sum, err
	}
	for line, err := range s.Table(ctx, report.Style{}, write.Spreadsheets).Lines {
		if err != nil {
			return sum, err
		}
		for i := range line.Cells {
			cell, _ := line.Cells[i].Value.Int64()
			sum.add(cell)
		}
	}
	return sum, nil
}

func sweepInGo(axes []sweptInput) (sum checksum) {
	c := &caster{level: 9, intelligence: 32, strength: 12, sizeFactor: 5, schools: make([]int, 2)}
	var nest func(axes []sweptInput)
	nest = func(axes []sweptInput) {
		for n := axes[0].first; n <= axes[0].last; n++ {
			if axes[0].set(c, n); len(axes) > 1 {
				nest(axes[1:])
			} else {
				sum.add(int64(c.shownPercent()))
			}
		}
	}
	nest(axes)
	return sum
}
