// Command fit measures how well `savant fit` recovers formulas.
//
//	go run ./bench/fit -generated 200           made-up formulas of every kind
//	go run ./bench/fit -folder DIR              real tables, listed in DIR/index.json
//	go run ./bench/fit -cells FILE -target y -inputs a,b
//	                                            random samples of a complete table
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/savant/savant/internal/query/fit"
	"github.com/savant/savant/internal/query/fit/work"
	"github.com/savant/savant/internal/table/read"
)

type bench struct {
	options work.Options
	seed    uint64
	only    string
}

func main() {
	b := bench{options: work.Options{Patient: true}}
	generated := flag.Int("generated", 0, "how many formulas to make up")
	folder := flag.String("folder", "", "a folder of tables with an index.json")
	cells := flag.String("cells", "", "a complete table to draw samples from")
	target := flag.String("target", "", "its column to explain")
	inputs := flag.String("inputs", "", "its input columns, with commas between")
	flag.DurationVar(&b.options.Time, "time", work.DefaultTime, "the time for each search")
	flag.IntVar(&b.options.Workers, "workers", 0, "cores to use; 0 for all")
	flag.Uint64Var(&b.seed, "seed", 1, "for the formulas and the samples")
	flag.StringVar(&b.only, "only", "", "run only the cases whose name matches this regular expression")
	flag.Parse()

	var err error
	switch {
	case *generated > 0:
		err = b.generated(*generated)
	case *folder != "":
		err = b.folder(*folder)
	case *cells != "":
		err = b.cells(*cells, *target, strings.Split(*inputs, ","))
	default:
		flag.Usage()
		os.Exit(2)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(2)
	}
}

// find searches a CSV table, and says how long that took.
func (b bench) find(csv, target string, inputs []string) (*fit.Result, time.Duration, error) {
	records, err := read.ReadRecords("table.csv", []byte(csv), read.Options{})
	if err != nil {
		return nil, 0, err
	}
	data, err := fit.Read(records, target, inputs)
	if err != nil {
		return nil, 0, err
	}
	start := time.Now()
	result, err := fit.Find(context.Background(), data, b.options)
	return result, time.Since(start), err
}

func printCase(name, outcome string, r *fit.Result, took time.Duration) {
	fmt.Printf("%-26s %-9s %-11s %5.1fs  %s\n", name, outcome, r.Verdict, took.Seconds(), r.Text)
}
