package api

// Fitting where the formula's shape is known: a model's own constants, and a chance.

import (
	"cmp"

	"github.com/savant/savant/internal/query/fit/rate"
	"github.com/savant/savant/internal/query/fit/unknown"
)

type constantsArgs struct {
	readingsArgs
	Result   string
	Unknowns []string
}

type constantsReply struct {
	*unknown.Result
	Notes   []string `json:"notes"`
	LeftOut int      `json:"left_out"` // rows that could not be used
}

func (a *asker) constants(args constantsArgs) (*constantsReply, error) {
	records, err := a.records(args.readingsArgs)
	if err != nil {
		return nil, err
	}
	result, err := a.Constants(a.ctx, unknown.Request{
		Records: records, Target: args.Target, Result: args.Result, Unknowns: args.Unknowns, Options: a.fitOptions(),
	})
	if err != nil {
		return nil, err
	}
	return &constantsReply{result, wording.Notes(result.Notes), len(result.Skipped)}, nil
}

type rateArgs struct {
	Successes, Trials int64
	Confidence        float64
}

func (*asker) rate(args rateArgs) (rate.Estimate, error) {
	return rate.Count{Successes: args.Successes, Trials: args.Trials}.Estimate(cmp.Or(args.Confidence, rate.UsualConfidence))
}
