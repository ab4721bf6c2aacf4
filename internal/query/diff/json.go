package diff

import (
	"encoding/json"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/sweep"
)

// In JSON, `before` or `after` is null for what one version does not have.
type reportJSON struct {
	Rules     []ruleJSON   `json:"rules"`
	Data      []rowJSON    `json:"data"`
	Changes   []changeJSON `json:"changes"`
	Undecided []changeJSON `json:"undecided"`
	Failed    []changeJSON `json:"failed"`
}

type ruleJSON struct {
	Name    string  `json:"name"`
	OldName string  `json:"old_name,omitempty"`
	Kind    string  `json:"kind"`
	Status  Status  `json:"status"`
	Before  *string `json:"before"`
	After   *string `json:"after"`
}

type rowJSON struct {
	Table  string `json:"table"`
	Row    string `json:"row,omitempty"`
	Field  string `json:"field,omitempty"`
	Status Status `json:"status"`
	Before any    `json:"before"`
	After  any    `json:"after"`
}

type changeJSON struct {
	Inputs map[string]any `json:"inputs"`
	Result string         `json:"result"`
	Status Status         `json:"status"`
	Before any            `json:"before"`
	After  any            `json:"after"`
	Change any            `json:"change,omitempty"`
}

func (r *Report) json(look Look) reportJSON {
	out := reportJSON{[]ruleJSON{}, []rowJSON{}, []changeJSON{}, []changeJSON{}, []changeJSON{}}
	for _, change := range r.Rules {
		out.Rules = append(out.Rules, ruleJSON{change.Name, change.OldName, change.Kind, change.Status, orNull(change.Before), orNull(change.After)})
	}
	for _, table := range r.Tables {
		for _, change := range table.Rows {
			out.Data = append(out.Data, rowJSON{table.Name, change.Row, change.Field, change.Status, plain(change.Before), plain(change.After)})
		}
	}
	for _, result := range r.Results {
		for _, change := range look.listed(result) {
			list := &out.Changes
			switch change.Status {
			case Undecided:
				list = &out.Undecided
			case Failed:
				list = &out.Failed
			}
			*list = append(*list, r.changeJSON(result, change, look.Style))
		}
	}
	return out
}

func (r *Report) changeJSON(result Result, change Change, style report.Style) changeJSON {
	out := changeJSON{Inputs: map[string]any{}, Result: result.Heading(), Status: change.Status}
	out.Before, out.After = answerJSON(change.Answers[Old], style), answerJSON(change.Answers[New], style)
	for i, input := range change.Inputs {
		out.Inputs[r.Axes[i]] = plain(new(input.Value.Label()))
	}
	if rise := change.Rise(); rise != nil {
		out.Change = rise.JSON(style)
	}
	return out
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func answerJSON(answer *sweep.Outcome, style report.Style) any {
	switch {
	case answer == nil:
		return nil
	case answer.Err != nil:
		return map[string]string{"error": diag.All(answer.Err)[0].Message}
	}
	return report.Answer{Question: report.Question{Format: answer.Format}, Result: answer.Result}.JSON(style)
}

func plain(v *value.Value) json.RawMessage {
	if v == nil {
		return nil
	}
	return report.AppendData(nil, *v)
}
