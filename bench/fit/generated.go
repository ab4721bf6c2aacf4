package main

import (
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/savant/savant/bench/fit/sample"
	"github.com/savant/savant/internal/query/fit"
)

type tally struct{ cases, right, certain, wronglyCertain int }

func (t *tally) add(right, certain bool) {
	t.cases++
	if right {
		t.right++
	}
	if certain {
		t.certain++
	}
	if certain && !right {
		t.wronglyCertain++
	}
}

func (t *tally) print(name string) {
	fmt.Printf("%-20s %5d %6d %8d %16d\n", name, t.cases, t.right, t.certain, t.wronglyCertain)
}

// generated counts a formula as right only if it gives the true value on every unseen input, up to twice the observed range.
func (b bench) generated(count int) error {
	wanted, err := regexp.Compile(b.only)
	if err != nil {
		return err
	}
	var all tally
	var times []time.Duration
	byKind := map[string]*tally{}
	for number := range count {
		c := sample.New(b.seed, number)
		name := fmt.Sprintf("%d %s", number, c.Kind)
		if !wanted.MatchString(name) {
			continue
		}
		r, took, err := b.find(c.CSV, "y", c.Inputs)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		right := r.Verdict != fit.Approximate && c.IsRight(r.Model)
		if right {
			printCase(name, "right", r, took)
		} else {
			printCase(name, "WRONG", r, took)
			fmt.Printf("%55s  %s (%d typos)\n", "truly", c.Formula, c.Typos)
		}
		if byKind[c.Kind] == nil {
			byKind[c.Kind] = &tally{}
		}
		byKind[c.Kind].add(right, r.Verdict == fit.Certain)
		all.add(right, r.Verdict == fit.Certain)
		times = append(times, took)
	}
	fmt.Printf("\n%-20s %5s %6s %8s %16s\n", "kind", "cases", "right", "certain", "wrongly certain")
	for _, kind := range sample.Kinds() {
		if t := byKind[kind]; t != nil {
			t.print(kind)
		}
	}
	all.print("all")
	slices.Sort(times)
	if len(times) > 0 {
		fmt.Printf("median time %.1fs, with %v allowed\n", times[len(times)/2].Seconds(), b.options.Time)
	}
	return nil
}
