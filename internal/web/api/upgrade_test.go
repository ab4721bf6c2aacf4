package api

import (
	"encoding/json"
	"testing"
)

func TestAnOldDraftIsUpgradedDespiteItsOtherMistakes(t *testing.T) {
	request := `{"op":"upgrade","model":{"name":"draft","text":"a = missing\nb = round(7, 2)"}}`
	var got struct{ Result upgradeReply }
	if err := json.Unmarshal(NewEngine(Limits{}, Calculating()).Handle(t.Context(), []byte(request)), &got); err != nil {
		t.Fatal(err)
	}
	if want := "a = missing\nb = round(7, step = 2)"; got.Result.Text != want || !got.Result.Changed || len(got.Result.Notes) != 1 {
		t.Errorf("got %+v, want the text %q", got.Result, want)
	}
}
