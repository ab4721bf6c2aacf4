package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/savant/savant/internal/table/write"
)

func (p presenter) rulesCaption() string {
	var statuses []Status
	for _, change := range p.Rules {
		statuses = append(statuses, change.Status)
	}
	return "Rules: " + tally(statuses)
}

// ruleCells returns a rule's name, what became of it, and its two texts.
func (p presenter) ruleCells(change RuleChange) (name, status, before, after string) {
	name, status = change.Name, string(change.Status)
	if p.Labels {
		name = cmp.Or(change.Label, name)
	}
	before, after = shorten(change.Before, change.After)
	switch {
	case change.Status == Renamed:
		status, before, after = "renamed from "+change.OldName, "", ""
	case change.OldName != "":
		status += ", and renamed from " + change.OldName
	}
	if change.Kind != "rule" {
		status = change.Kind + " " + status
	}
	return name, status, before, after
}

func (p presenter) rules() *write.Table {
	var rows [][]write.Cell
	for _, change := range p.Rules {
		rows = append(rows, texts(p.ruleCells(change)))
	}
	return newTable(p.rulesCaption(), []string{"Rule", "What", "Before", "After"}, rows)
}

// narrowRules puts a rule's two texts one above the other, as a terminal is too narrow for both.
func (p presenter) narrowRules() *write.Table {
	var rows [][]write.Cell
	for _, change := range p.Rules {
		name, status, before, after := p.ruleCells(change)
		lines := wrap("", before+after)
		if before != "" && after != "" {
			lines = slices.Concat(wrap("was ", before), wrap("now ", after))
		}
		for _, line := range lines {
			rows = append(rows, texts(name, status, line))
			name, status = "", ""
		}
	}
	return newTable(p.rulesCaption(), []string{"Rule", "What", "Text"}, rows)
}

// wrap breaks a text between its words. The lines hang from a lead.
func wrap(lead, text string) (lines []string) {
	const width = 76
	for len(text) > width {
		end := strings.LastIndexByte(text[:width], ' ')
		if end < 0 {
			break
		}
		lines = append(lines, lead+text[:end])
		lead, text = strings.Repeat(" ", len(lead)), text[end+1:]
	}
	return append(lines, lead+text)
}

// shorten leaves out most of the words that two long texts start or end with alike.
func shorten(before, after string) (string, string) {
	const longest, context = 80, 4
	if max(len(before), len(after)) <= longest {
		return before, after
	}
	a, b := strings.Fields(before), strings.Fields(after)
	head, tail := 0, 0
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for head+tail < min(len(a), len(b)) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	cut := func(words []string) string {
		if tail > context+1 {
			words = append(words[:len(words)-tail+context], "…")
		}
		if head > context+1 {
			words = append([]string{"…"}, words[head-context:]...)
		}
		return strings.Join(words, " ")
	}
	return cut(a), cut(b)
}
