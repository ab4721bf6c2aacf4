package fuse_test

import (
	"strings"
	"testing"

	"github.com/savant/savant/internal/lang/resolve"
)

const untracedModel = `
roll = pool(3, d6)
missing(p) = count([n == 0 for face, n in faces(p)])
pair(x, y) = [x, y]
gaps(x, y) = missing([x, y])
three(x, y, z) = missing([x, y, z])
process picked {
  state dice = pool(2, d6)
  state log = []
  until turns == 2
  turn { choose die in dice; log += [die] }
  maximize sum(log)
}
`

func isRefused(t *testing.T, questions ...string) bool {
	t.Helper()
	model, err := resolve.Source{}.Parse("faces", untracedModel)
	if err != nil {
		t.Fatal(err)
	}
	_, err = model.Compile(resolve.Request{Exprs: questions})
	if err != nil && !strings.Contains(err.Error(), "the possible faces of this list cannot be told") {
		t.Fatalf("%v: %v", questions, err)
	}
	return err != nil
}

func TestAListWithoutItsFacesIsRefused(t *testing.T) {
	for _, list := range []string{
		"pair(1, d4)",
		"distinct(pair(1, d4))",
		"roll + pair(1, d4)",
		"{dice: [pair(1, d4)]}.dice[1]",
		"[roll[i] for i in 1..3]",
		"[n for face, n in faces(roll)]",
		"[face for face, n in reverse(faces(roll)) if n > 0]",
		"1..d6",
		"{ x = []; for y in roll { z = y + 1; x += [z] }; x }",
		"{ x = []; for y in roll { if y > 0 then x += [y, y] }; x }",
		"{ x = []; for i in 1..6 { if i in roll then x += [i] }; x }",
		"{ x = [0, 0, 0]; for i in 1..3 { x[i] = d6 }; x }",
		"{ x = roll; x[3] = d6; x }",
		"picked.log",
	} {
		if !isRefused(t, "missing("+list+")") {
			t.Errorf("the faces of %s are not refused", list)
		}
		if isRefused(t, "longest_run("+list+")", "missing(roll)", "missing(picked.dice)", "missing(pair(1, 3))", "gaps(1, 3)") {
			t.Errorf("%s is refused where its faces are not needed", list)
		}
	}
	for _, question := range []string{"mean(gaps(d4, d4))", "[mean(three(d(s), d(s), d(s))) for s in [6, 8]]"} {
		if !isRefused(t, question) || !isRefused(t, question, "gaps(1, 3)", "[three(i, i + 1, i + 2) for i in 1..2]") {
			t.Errorf("%s is not refused", question)
		}
	}
}

func TestOnlyALoopThatMayNoticeZerosNeedsFaces(t *testing.T) {
	for loop, notices := range map[string]bool{
		"for f, n in faces(p) { if n > 0 then t = f }":                 false,
		"for f, n in faces(p) { worth = f + 1; t += worth * n }":       false,
		"for f, n in faces(p) { t = max(t, n) }":                       false,
		"for f, n, m in faces(p, roll) { if n > m then t += 1 }":       false,
		"t = count([n == 2 for f, n in faces(p)])":                     false,
		"t = len([f for f, n in faces(p) if n >= 2])":                  false,
		"for f, n in faces(p) { if n > 0 then t += 1 else t = 0 }":     true,
		"for f, n in faces(p) { t = n }":                               true,
		"for f, n, m in faces(p, roll) { if n >= m then t += 1 }":      true,
		"for f, n in faces(p) { t = max(t, n); if n > 0 then t = -1 }": true,
		"t = count([n < 2 for f, n in faces(p)])":                      true,
		"t = len(faces(p))": true,
	} {
		if got := isRefused(t, "{ p = pair(1, d6); t = 0; "+loop+"; t }"); got != notices {
			t.Errorf("%s: refused is %v, want %v", loop, got, notices)
		}
	}
}
