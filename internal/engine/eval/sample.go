package eval

// The plays of a sample are cut into chunks, each with a generator of its own
// that depends only on the seed and the chunk's number. Helpers take chunks as
// they come free, and their counts are added up, so the result is the same on
// any number of cores.

import (
	"context"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
)

const playsPerChunk = 512

// sampler is a Machine's state for drawing at random.
type sampler struct {
	source       *rand.PCG
	rng          *rand.Rand
	rollsMade    int64
	unfinished   int      // the plays of this stream that passed the limit on turns
	vainSearches int      // the searches of this stream for a trap that found none
	journal      *journal // while a play is being told
	isRanging    bool     // each roll gives the range of its outcomes, and not one of them

	lastDie    *dist.Dist // of the latest pool
	lastFaces  value.Value
	lastIsDeep bool // next to no chance is left in its tail

	helpers []*Machine
	players map[*ir.Expr]*player // on a helper, the expressions that it has compiled
}

type player struct {
	free layout
	play scalar
}

// reseed starts the stream of random numbers with that number.
func (m *Machine) reseed(stream uint64) {
	if m.source == nil {
		m.source = &rand.PCG{}
		m.rng = rand.New(m.source)
	}
	m.unfinished, m.vainSearches = 0, 0
	m.setDepth(0) // the plays of one stream must not depend on which streams came before
	// Scrambling keeps neighbouring seeds and streams from starting alike.
	m.source.Seed(m.options.Seed, stream)
	m.source.Seed(m.source.Uint64(), m.source.Uint64())
}

func (m *Machine) player(e *ir.Expr) *player {
	if m.players[e] == nil {
		if m.players == nil {
			m.players = map[*ir.Expr]*player{}
		}
		c := m.newCompiler(drawing)
		m.players[e] = &player{c.layout(e.Free), c.scalar(e)}
	}
	return m.players[e]
}

// sampled compiles an expression for the outcomes of a sample, each weighted by how often it came up.
func (c compiler) sampled(e *ir.Expr) rolling {
	m, free := c.m, c.layout(e.Free)
	return func() *dist.Dist {
		ctx, cancel := context.WithCancel(m.meter.Context())
		defer cancel()
		run := &sampleRun{subject: e, free: free.store(nil), plays: m.options.Samples, cancel: cancel}
		run.chunks = (run.plays-1)/playsPerChunk + 1
		// One chunk is played first, since each helper would find a plan again, or fail again to find it.
		first, helpers := m.helper(ctx, 0), min(int64(runtime.GOMAXPROCS(0)), run.chunks-1)
		first.LimitWork(m.meter.Work)
		counts := []outcomeCounts{run.work(first, 1)}
		if m.meter.Work > 0 && run.failure == nil {
			// Which helper plays a chunk is up to the cores, so all their work is charged now, by that of a second chunk.
			warming := first.Spent()
			counts = append(counts, run.work(first, 1))
			m.meter.Spend(int(warming + (first.Spent()-warming)*(run.chunks-1)))
		}
		if run.failure != nil {
			helpers = 0
		} else if first.holdsLargeChain() {
			helpers = min(helpers, 1)
		}
		var group sync.WaitGroup
		rest := make([]outcomeCounts, helpers)
		for i := range rest {
			helper := m.helper(ctx, i)
			helper.LimitWork(0)
			group.Go(func() { rest[i] = run.work(helper, run.chunks) })
		}
		group.Wait()
		if run.failure != nil {
			m.at = run.failedAt
			panic(run.failure)
		}
		m.gatherUnending()
		mixer := dist.NewMixer(m.meter)
		for _, count := range append(rest, counts...) {
			for i, times := range count.times {
				mixer.AddValue(dist.W(times), count.outcomes.Row(i)[0])
			}
		}
		return mixer.Dist()
	}
}

// helper returns the i-th helper, ready for a new question under m's variables. Only the first reports progress.
func (m *Machine) helper(ctx context.Context, i int) *Machine {
	if i == len(m.helpers) {
		options := m.options
		options.Pass = nil // which serves one goroutine
		if i > 0 {
			options.Progress = nil
		}
		m.helpers = append(m.helpers, New(m.program, options))
	}
	helper := m.helpers[i]
	helper.meter.Restart(ctx)
	helper.copyVariables(m)
	return helper
}

// sampleRun is what the helpers share while they take one sample.
type sampleRun struct {
	subject       *ir.Expr
	free          []value.Value
	plays, chunks int64
	next          atomic.Int64

	cancel   context.CancelFunc
	failOnce sync.Once
	failure  any // the first panic
	failedAt *ir.Expr
}

type outcomeCounts struct {
	outcomes *value.Table
	times    []uint64
}

// work plays up to that many of the chunks that are left.
func (r *sampleRun) work(m *Machine, most int64) outcomeCounts {
	defer func() {
		if problem := recover(); problem != nil {
			r.failOnce.Do(func() { r.failure, r.failedAt = problem, m.at })
			r.cancel()
		}
	}()
	counts, p := outcomeCounts{outcomes: value.NewTable(1)}, m.player(r.subject)
	pace, played := m.meter.Pace(r.plays/int64(runtime.GOMAXPROCS(0))), int64(0)
	for range most {
		chunk := r.next.Add(1) - 1
		if chunk >= r.chunks {
			break
		}
		m.meter.Report("sampling", chunk*playsPerChunk, r.plays)
		m.reseed(uint64(chunk))
		for range min(playsPerChunk, r.plays-chunk*playsPerChunk) {
			m.meter.Spend(4)
			pace.Reach(played)
			played++
			p.free.load(r.free)
			i, isNew := counts.outcomes.Add([]value.Value{p.play()})
			if isNew {
				m.meter.NeedOutcomes(float64(i))
				counts.times = append(counts.times, 0)
			}
			counts.times[i]++
		}
	}
	return counts
}
