package audit

import (
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/query/audit/judge"
	"github.com/savant/savant/internal/table/numeral"
)

// run is the cells of an axis, in order, each once however many places it covers.
type run struct {
	key
	starts    []int     // the index of each cell in the axis
	values    []num.Num // its number, where isNumber
	isNumber  []bool
	usualStep *num.Num // between most neighbours, if there is one
	order     int      // 1 or -1 if nearly all the values rise or fall, else 0
}

func runOf(k key) *run {
	r := &run{key: k}
	steps := map[string]int{}
	pairs, rises, falls, commonest := 0, 0, 0, 0
	for i, p := range k.parts {
		if p.text() == "" || i > 0 && p == k.parts[i-1] || len(r.starts) > 0 && p.cell.Span == k.parts[r.starts[len(r.starts)-1]].cell.Span {
			continue
		}
		figure := p.alone().Figure()
		x, isNumber := num.Num{}, figure.Shape == numeral.Single && figure.Bound == 0 && !judge.IsMistyped(p.text(), figure)
		if isNumber {
			x = figure.Numbers[0].Value().Mul(k.scale)
		}
		if n := len(r.starts); isNumber && n > 0 && r.isNumber[n-1] {
			step := x.Sub(r.values[n-1])
			pairs, rises, falls = pairs+1, rises+max(step.Cmp(num.Num{}), 0), falls+max(-step.Cmp(num.Num{}), 0)
			if steps[step.String()]++; steps[step.String()] > commonest {
				commonest, r.usualStep = steps[step.String()], &step
			}
		}
		r.starts, r.values, r.isNumber = append(r.starts, i), append(r.values, x), append(r.isNumber, isNumber)
	}
	if commonest < 2 || 2*(commonest+2) < pairs {
		r.usualStep = nil
	}
	if pairs >= 4 && max(rises, falls) >= pairs-1-pairs/20 {
		r.order = min(max(rises-falls, -1), 1)
	}
	return r
}

// cellAt returns which of the run's cells stands over or beside a place.
func (r *run) cellAt(at place) int {
	n, found := slices.BinarySearch(r.starts, r.index(at))
	if found {
		return n
	}
	return n - 1
}

// inStep returns the values that would put the nth cell in step with its neighbours: by the usual step, or else by their own.
func (r *run) inStep(n int) []num.Num {
	has := func(i int) bool { return i >= 0 && i < len(r.values) && r.isNumber[i] }
	var values []num.Num
	for _, side := range []int{-1, 1} {
		if r.usualStep != nil && has(n+side) {
			values = append(values, r.values[n+side].Sub(r.usualStep.Mul(num.Int(int64(side)))))
		} else if has(n+side) && has(n+2*side) {
			values = append(values, r.values[n+side].Mul(num.Int(2)).Sub(r.values[n+2*side]))
		}
	}
	if has(n-1) && has(n+1) {
		values = append(values, r.values[n-1].Add(r.values[n+1]).Mul(num.Frac(1, 2)))
	}
	return values
}

func (r *run) isInStep(n int) bool {
	return r.isNumber[n] && slices.ContainsFunc(r.inStep(n), func(x num.Num) bool { return x.Cmp(r.values[n]) == 0 })
}

func (r *run) isInOrder(n int, x num.Num) bool {
	return r.order == 0 || (n == 0 || !r.isNumber[n-1] || x.Cmp(r.values[n-1]) == r.order) &&
		(n+1 == len(r.values) || !r.isNumber[n+1] || r.values[n+1].Cmp(x) == r.order)
}

// suspects lists the values that the nth cell may have been meant to have.
// unread says that it has none now, and mends is how many figures are wrong beside it.
func (r *run) suspects(n int, unread bool, mends int) []value.Value {
	cell := r.parts[r.starts[n]].alone()
	figure := cell.Figure()
	if domain := r.term.domain; domain != nil && domain.Choices != nil && !r.isNumber[n] {
		names := make([]string, len(domain.Choices))
		for i, choice := range domain.Choices {
			names[i] = choice.String()
		}
		if nearest := diag.Nearest(cell.Name(), names); unread && nearest != "" && max(len(nearest)-len(cell.Name()), len(cell.Name())-len(nearest)) <= 1 {
			return []value.Value{domain.Choices[slices.Index(names, nearest)]}
		}
		return nil
	}
	if r.isInStep(n) || !r.isNumber[n] && !judge.IsMistyped(cell.Text, figure) {
		return nil
	}
	numbers := r.inStep(n)
	if r.isNumber[n] && (unread || mends > 1 || !r.isInOrder(n, r.values[n])) {
		number, isAstray := figure.Numbers[0], unread && !r.isInOrder(n, r.values[n])
		for _, text := range slipsOf(number.Digits.Decimal(number.Places)) {
			if x, err := num.Parse(text); err == nil && (isAstray || r.isInOrder(n, x.Mul(number.Scale).Mul(r.scale))) {
				numbers = append(numbers, x.Mul(number.Scale).Mul(r.scale))
			}
		}
	}
	var values []value.Value
	for _, x := range numbers {
		v, err := value.Number(x), error(nil)
		if r.term.domain != nil {
			v, err = r.term.domain.Admit(v)
		}
		if err == nil {
			values = append(values, v)
		}
	}
	return values
}

// slipsOf lists the texts that are one slip of the keyboard away.
func slipsOf(text string) []string {
	const longest = 12
	var slips []string
	for i := 0; i <= len(text) && len(text) <= longest; i++ {
		if i+1 < len(text) {
			slips = append(slips, text[:i]+text[i+1:i+2]+text[i:i+1]+text[i+2:])
		}
		if i < len(text) {
			slips = append(slips, text[:i]+text[i+1:])
		}
		for digit := '0'; digit <= '9'; digit++ {
			slips = append(slips, text[:i]+string(digit)+text[i:])
			if i < len(text) {
				slips = append(slips, text[:i]+string(digit)+text[i+1:])
			}
		}
	}
	return slips
}
