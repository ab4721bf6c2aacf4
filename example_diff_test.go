package savant_test

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/savant/savant"
)

func ExampleModel_Diff() {
	old, _ := savant.Parse("old", "input level: 1..3 = 1\nshow damage = 4 * level")
	patched, _ := savant.Parse("new", "input level: 1..3 = 1\nshow damage = min(4 * level, 9)")
	changes, err := old.Diff(context.Background(), patched, savant.Patch{Rows: []string{"level"}})
	if err != nil {
		panic(err)
	}
	for _, c := range changes.Results {
		fmt.Println(c.Result, "at level", c.Inputs["level"], "goes from", c.Before, "to", c.After, "by", c.Change)
	}
	_ = changes.Write(os.Stdout, "csv")
	// Output:
	// damage at level 3 goes from 12 to 9 by -3
	// part,name,row,field,status,level,before,after,change,relative
	// rule,damage,,,changed,,4 * level,"min(4 * level, 9)",,
	// result,damage,,,changed,3,12,9,-3,-0.25
}

func ExampleModel_Table_ranked() {
	model, _ := savant.Parse("hits", "input armour: 0..5 = 0\nshow hits = ceil(20 / (5 - armour))")
	ranking := savant.Table{Rows: []string{"armour"}, Sort: []string{"-hits"}, Top: 2, KeepGoing: true}
	cases, err := model.Table(context.Background(), ranking)
	for _, c := range cases {
		fmt.Println(c.Inputs["armour"], c.Results[0])
	}
	if failure, ok := errors.AsType[*savant.Error](err); ok {
		fmt.Println(failure.Message)
	}
	// Output:
	// 4 20
	// 3 10
	// 1 case failed; the first: division by zero
}
