package query

import (
	"context"
	"time"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
)

// WithTimeLimit returns the context for a job of many questions, such as a page or an export.
// If the time runs out, its cause is the error to show. A limit that is not positive is none.
func WithTimeLimit(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if limit <= 0 {
		return context.WithCancel(ctx)
	}
	late := mistake("this takes longer than %v", limit).WithHint("ask for less").WithRemedy(diag.Raise(budget.Time))
	late.Cause = &budget.Stop{Limit: budget.Time, Message: late.Message}
	return context.WithTimeoutCause(ctx, limit, late)
}
