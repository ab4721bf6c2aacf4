package audit

// A typo in an input's cell makes every figure beside it look wrong. The input
// is blamed in their place when another value makes them all right, and the
// table itself speaks for that value: it restores the steps or the order of the
// inputs around it, or it is one slip away and mends several figures at once.
// Where it is only one slip away, either cell may be wrong. The figure is named, and neither is rewritten.

import (
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/query/audit/judge"
	"github.com/savant/savant/internal/table/numeral"
)

// finding is the verdict on a cell of a series.
type finding struct {
	reading *reading
	at      place
	judge.Verdict
}

// Beyond this many cells in question, the fault is not a typo.
const mostSuspects = 2000

// blameInputs reports the misprinted cells of a key, and judges again the findings that they explain.
func (t tableCheck) blameInputs(p *plan, k key, findings []finding) {
	if k.direction == above || k.isOutcome {
		return
	}
	if k.stepEnd > 0 {
		t.doubtUnevenStep(k)
	}
	beside := map[int][]*finding{}
	for i := 0; i < len(findings) && len(beside) <= mostSuspects; i++ {
		f := &findings[i]
		if f.reading.hasKey(k) && f.Outcome != judge.Skipped && f.Outcome != judge.Right {
			start := k.startOf(k.index(f.at))
			beside[start] = append(beside[start], f)
		}
	}
	if len(beside) == 0 || len(beside) > mostSuspects {
		return
	}
	var starts []int
	for i, part := range k.parts {
		if part.text() != "" && k.isStart(i) {
			starts = append(starts, i)
		}
	}
	isRare := len(beside) == 1 || 2*len(beside) <= len(starts)
	for n, start := range starts {
		_, isNumber := k.numberAt(start)
		if beside[start] != nil && (isRare || !isNumber) {
			t.blameCell(p, k, starts, n, beside[start])
		}
	}
}

// blameCell tries other values for the nth cell of a key, beside which the findings stand.
func (t tableCheck) blameCell(p *plan, k key, starts []int, n int, findings []*finding) {
	part, end := k.parts[starts[n]], len(k.parts)
	if n+1 < len(starts) {
		end = starts[n+1]
	}
	mends := func(suspect value.Value) bool { return p.allAgree(k, starts[n], end, suspect) }
	_, unread := k.read(part)
	likely, possible := k.suspects(starts, n)
	if unread != "" || len(findings) > 1 && slices.ContainsFunc(findings, func(f *finding) bool { return !f.IsRounding }) {
		likely = append(likely, possible...)
	}
	i := slices.IndexFunc(likely, mends)
	if i < 0 {
		first := findings[0]
		if first.Reason != "" { // a slip explains the figure too, so the input's must not spoil their order
			possible = slices.DeleteFunc(possible, k.neighbours(starts, n).rulesOut)
		}
		first.NoFix = first.NoFix || !first.IsRounding && slices.ContainsFunc(possible, mends)
		return
	}
	for _, f := range findings {
		f.Verdict = f.reading.check(f.at, change{k.axis, likely[i]})
	}
	v := judge.Restated(part.alone(), likely[i], k.scale, "the figures beside it are for that value")
	for i := range v.Changes {
		v.Changes[i].Start += part.start
		v.Changes[i].End += part.start
	}
	v.NoFix = true
	t.addWrong(part.cell, k.heading, "", v)
}

// doubtUnevenStep finds the one step, such as "8 → 5", that differs from all the others. No result may depend on its mistyped end.
func (t tableCheck) doubtUnevenStep(k key) {
	var uneven []part
	for i, p := range k.parts {
		ends := p.alone().Figure().Numbers
		if len(ends) != 2 {
			continue
		}
		// The last step may be a long one.
		order := ends[1].Value().Sub(ends[0].Value()).Cmp(k.step())
		if order < 0 || order > 0 && i < len(k.parts)-1 {
			uneven = append(uneven, p)
		}
	}
	if len(uneven) == 1 && len(k.parts) > 3 {
		t.skip(uneven[0].cell, k.heading, judge.Doubt("it is out of step with the others"), 1)
	}
}

// isStart reports whether the ith part is the first of those that one cell covers.
func (k key) isStart(i int) bool {
	return i == 0 || k.parts[i].cell.Span != k.parts[i-1].cell.Span
}

func (k key) startOf(i int) int {
	for !k.isStart(i) {
		i--
	}
	return i
}

// numberAt returns the ith part's value if it is one plain number, whether or not the input admits it.
func (k key) numberAt(i int) (num.Num, bool) {
	figure := k.parts[i].alone().Figure()
	if figure.Shape != numeral.Single || figure.Bound != 0 || judge.IsMistyped(k.parts[i].text(), figure) {
		return num.Num{}, false
	}
	return figure.Numbers[0].Value().Mul(k.scale), true
}

// suspects lists the values that the nth cell of a key may have been meant to have:
// those that the cells around it speak for, and those that are only a slip away.
func (k key) suspects(starts []int, n int) (likely, possible []value.Value) {
	cell := k.parts[starts[n]].alone()
	x, isNumber := k.numberAt(starts[n])
	if !isNumber && !judge.IsMistyped(cell.Text, cell.Figure()) {
		return nil, k.nearestChoice(cell.Name())
	}
	around := k.neighbours(starts, n)
	inStep := around.inStep()
	if isNumber && around.admits(x) && slices.ContainsFunc(inStep, func(y num.Num) bool { return y.Cmp(x) == 0 }) {
		return nil, nil
	}
	var slips []num.Num
	digits, scale := cell.Text, k.scale
	if isNumber {
		number := cell.Figure().Numbers[0]
		digits, scale = number.Digits.Decimal(number.Places), scale.Mul(number.Scale)
	}
	for _, text := range slipsOf(digits) {
		if y, err := num.Parse(text); err == nil && text != digits {
			slips = append(slips, y.Mul(scale))
		}
	}
	if !isNumber || !around.admits(x) {
		inStep = append(inStep, slips...)
	}
	inOrder := slices.DeleteFunc(inStep, func(y num.Num) bool { return !around.admits(y) })
	return k.admitted(inOrder), k.admitted(slips)
}

// nearestChoice returns the choice that a word misspells, if there is one.
func (k key) nearestChoice(word string) []value.Value {
	for i := 0; k.term.domain != nil && i < len(k.term.domain.Choices); i++ {
		name := k.term.domain.Choices[i].String()
		if max(len(name)-len(word), len(word)-len(name)) <= 1 && diag.Nearest(word, []string{name}) != "" {
			return k.term.domain.Choices[i : i+1 : i+1]
		}
	}
	return nil
}

// admitted returns those of some numbers that the input may have.
func (k key) admitted(numbers []num.Num) (values []value.Value) {
	for _, x := range numbers {
		v, err := value.Number(x), error(nil)
		if k.term.domain != nil {
			v, err = k.term.domain.Admit(v)
		}
		if err == nil {
			values = append(values, v)
		}
	}
	return values
}

// neighbours holds the numbers before a cell, and those after it.
type neighbours struct{ before, after []num.Num }

func (k key) neighbours(starts []int, n int) (around neighbours) {
	const reach = 3
	for i := max(n-reach, 0); i <= min(n+reach, len(starts)-1); i++ {
		x, isNumber := k.numberAt(starts[i])
		if isNumber && i < n {
			around.before = append(around.before, x)
		} else if isNumber && i > n {
			around.after = append(around.after, x)
		}
	}
	return around
}

// admits reports whether the numbers only rise or only fall, with x in the middle.
func (s neighbours) admits(x num.Num) bool {
	return isMonotonic(slices.Concat(s.before, []num.Num{x}, s.after))
}

// rulesOut reports whether the numbers are in an order that v would spoil.
func (s neighbours) rulesOut(v value.Value) bool {
	x, isNumber := v.Num()
	return isNumber && isMonotonic(slices.Concat(s.before, s.after)) && !s.admits(x)
}

func isMonotonic(all []num.Num) bool {
	for i := 2; i < len(all); i++ {
		if all[i].Cmp(all[i-1]) != all[1].Cmp(all[0]) {
			return false
		}
	}
	return true
}

// inStep returns the values that continue the steps on either side, or that lie half way.
func (s neighbours) inStep() (values []num.Num) {
	last := len(s.before) - 1
	if last > 0 {
		values = append(values, s.before[last].Add(s.before[last]).Sub(s.before[last-1]))
	}
	if len(s.after) > 1 {
		values = append(values, s.after[0].Add(s.after[0]).Sub(s.after[1]))
	}
	if last >= 0 && len(s.after) > 0 {
		values = append(values, s.before[last].Add(s.after[0]).Mul(num.Frac(1, 2)))
	}
	return values
}

// slipsOf lists the texts that are one slip of the keyboard away.
func slipsOf(text string) []string {
	const longest = 12
	var slips []string
	for i := 0; i <= len(text) && len(text) <= longest; i++ {
		head, tail := text[:i], text[min(i+1, len(text)):]
		slips = append(slips, head+tail)
		if tail != "" {
			slips = append(slips, head+tail[:1]+text[i:i+1]+tail[1:])
		}
		for _, digit := range "0123456789" {
			slips = append(slips, head+string(digit)+text[i:], head+string(digit)+tail)
		}
	}
	return slips
}

// allAgree reports whether every figure beside some of a key's parts is right for another value of it.
func (p *plan) allAgree(k key, from, to int, suspect value.Value) (agreed bool) {
	rows := [2]int{from, to}
	if k.direction == across {
		rows = [2]int{0, len(p.block.Rows)}
	}
	for _, r := range p.readings {
		for at := range r.places(rows[0], rows[1]) {
			if i := k.index(at); !r.hasKey(k) || i < from || i >= to || k.parts[i].text() == "" {
				continue
			}
			switch r.check(at, change{k.axis, suspect}).Outcome {
			case judge.Wrong:
				return false
			case judge.Right:
				agreed = true
			}
		}
	}
	return agreed
}

// shiftedInput returns the neighbouring value of an input for which a wrong figure would be right, as "level = 9", or "".
func (f finding) shiftedInput() string {
	for _, k := range f.reading.keys {
		x, isNumber := k.numberAt(k.index(f.at))
		for _, v := range k.admitted([]num.Num{x.Sub(k.step()), x.Add(k.step())}) {
			if isNumber && f.reading.check(f.at, change{k.axis, v}).Outcome == judge.Right {
				return k.term.expression + " = " + v.Format(value.Readable)
			}
		}
	}
	return ""
}
