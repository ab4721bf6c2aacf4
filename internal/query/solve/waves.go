package solve

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
)

// Cases are tried in waves, whose sizes do not depend on the number of cores, and so neither does any answer or error.
const largestWave = 1 << 14

// inWaves tries the cases from first up to end on every core, with their
// unknowns set. After each wave, gather sees that wave's results in order.
func inWaves[T any](ctx context.Context, s *search, first, end int,
	try func(ctx context.Context, m *eval.Machine, index int) (T, error), gather func(index int, result T) error,
) error {
	if end-first > s.MaxCases-s.tried {
		return s.tooMany()
	}
	s.tried += end - first
	var results []T
	for start, size := first, 8; start < end; start, size = start+size, min(2*size, largestWave) {
		size = min(size, end-start)
		results = slices.Grow(results[:0], size)[:size]
		err := s.share(ctx, start, size, func(ctx context.Context, m *eval.Machine, index int) (err error) {
			results[index-start], err = try(ctx, m, index)
			return err
		})
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		for offset, result := range results {
			if err := gather(start+offset, result); err != nil {
				return s.locate(err, start+offset)
			}
		}
		if s.Options.Progress != nil {
			s.Options.Progress("searching", int64(start+size-first), int64(end-first))
		}
	}
	return nil
}

// attempt tries one case, on a machine that has its unknowns set.
type attempt func(ctx context.Context, m *eval.Machine, index int) error

// share spreads a wave over the workers in pieces, and returns the error of its first case that has one.
// A piece that fails stops those after it, whose results can no longer matter.
func (s *search) share(ctx context.Context, start, size int, try attempt) error {
	const mostPieces = 64
	length := (size-1)/mostPieces + 1
	count := (size-1)/length + 1
	contexts, stops, failures := make([]context.Context, count), make([]context.CancelFunc, count), make([]error, count)
	for i := range count {
		ctx, stops[i] = context.WithCancel(ctx) // so each piece's context ends with the one before it
		contexts[i] = ctx
	}
	defer stops[0]()
	var next atomic.Int64
	var group sync.WaitGroup
	for _, w := range s.workers[:min(count, len(s.workers))] {
		group.Go(func() {
			for i := int(next.Add(1) - 1); i < count; i = int(next.Add(1) - 1) {
				failures[i] = s.tryPiece(contexts[i], w, start+i*length, start+min(size, (i+1)*length), try)
				if failures[i] != nil {
					stops[i]()
					return
				}
			}
		})
	}
	group.Wait()
	return cmp.Or(failures...)
}

// tryPiece tries the cases from first up to end, as far as the first that has an error.
func (s *search) tryPiece(ctx context.Context, w worker, first, end int, try attempt) error {
	w.pass.Begin(first)
	defer w.pass.End()
	var values []value.Value
	for index := first; index < end; index++ {
		values = s.valuesAt(values[:0], index)
		for i, v := range values {
			w.Set(i, v)
		}
		if err := try(ctx, w.Machine, index); err != nil {
			return s.locate(err, index)
		}
	}
	return nil
}
