package readings

import (
	"fmt"
	"strings"
	"testing"

	"github.com/savant/savant/internal/table/read"
)

func records(t *testing.T, text string) *read.Records {
	t.Helper()
	r, err := read.ReadRecords("t.csv", []byte(text), read.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestAColumnsPrecisionComesFromItsFigures(t *testing.T) {
	for figures, want := range map[string]string{
		"1 20 300":      "step 1, slack [0 0 0]",
		"1.5 2 3.25":    "step 1/100, slack [0 0 0]",
		"12.5% 20% 1%":  "step 1/10, slack [0 0 0]",
		"950 1.2k 1500": "step 1, slack [0 50 0]",
		"1/3 2/7 1/9":   "step 0, slack [0 0 0]",
	} {
		c, err := Read(Cells(records(t, "x,y\n1,"+strings.ReplaceAll(figures, " ", "\n1,")).Rows, 1))
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprintf("step %v, slack %v", c.Step, c.Slack); got != want || c.Percent != strings.Contains(figures, "%") {
			t.Errorf("%s: got %s, not %s", figures, got, want)
		}
	}
}

func TestTheTargetIsFoundOrTheCauseNamed(t *testing.T) {
	table := records(t, "Level,Max HP (base),Notes\n1,10,a\n2,20,b\n")
	for _, name := range []string{"", "max_hp", "Max HP (base)"} {
		if at, _, err := FindTarget(table, name); at != 1 || err != nil {
			t.Errorf("%q gave column %d, %v", name, at, err)
		}
	}
	if _, _, err := FindTarget(table, "notes"); !strings.Contains(fmt.Sprint(err), "must hold numbers") {
		t.Errorf("a column of text gave %v", err)
	}
	if _, _, err := FindTarget(records(t, "x,y\n1,"+strings.Repeat("9", 4000)), ""); !strings.Contains(fmt.Sprint(err), "too many to fit") {
		t.Errorf("a long number gave %v", err)
	}
}
