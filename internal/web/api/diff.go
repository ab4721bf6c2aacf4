package api

import (
	"bytes"
	"cmp"

	"github.com/savant/savant/internal/query"
	"github.com/savant/savant/internal/query/diff"
	"github.com/savant/savant/internal/table/write"
)

type diffArgs struct {
	Other        Source            // the version that the request's model is compared with
	OtherData    map[string]string `json:"other_data"`
	OtherIsNewer bool              `json:"other_is_newer"`
	Results      []string
	Rows         []string
	Points       int64
	Top          int
	Names        bool
	Format       string
}

// diff gives patch notes. A case that fails is listed as such.
func (a *asker) diff(args diffArgs) (*tableReply, error) {
	const usualPoints = 20
	other, err := args.Other.load(a.ctx, args.OtherData, a.limits)
	if err != nil {
		return nil, err
	}
	spread, err := a.SpreadOver(a.ctx, args.Rows, max(cmp.Or(args.Points, usualPoints), 2))
	if err != nil {
		return nil, err
	}
	request := a.For(args.Results...)
	patch := query.Patch{Old: other, Rows: spread.Axes, MaxCases: a.limits.Cells, KeepGoing: true}
	if args.OtherIsNewer {
		patch.Old, request.Model = a.Model, other
	}
	changes, err := request.Diff(a.ctx, patch)
	if err != nil {
		return nil, err
	}
	out := &tableReply{Values: spread.Values, Notes: wording.Notes(changes.Notes)}
	look := diff.Look{Style: a.Style, Labels: !args.Names, Top: args.Top}
	if args.Format == "" {
		for _, table := range changes.Layout(look, write.People) {
			if err := out.addSheets(table, write.Look{}); err != nil {
				return nil, err
			}
		}
		return out, nil
	}
	format, err := query.FormatNamed(args.Format)
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	err = changes.Write(&file, format, look, write.Options{})
	out.File, out.Extension = file.Bytes(), format.Extensions[0]
	return out, err
}
