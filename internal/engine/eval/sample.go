package eval

// Each play of a sample has random numbers of its own, which depend only on the seed
// and the play's number. Helpers take chunks of plays as they come free, and their counts
// are added up, so the result is the same on any number of cores.

import (
	"context"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/batch"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
)

const playsPerChunk = batch.Lanes

// sampler is a Machine's state for drawing at random.
type sampler struct {
	rng          randomSource
	stream       batch.Stream
	rollsMade    int64
	unfinished   int          // the plays of this chunk that passed the limit on turns
	vainSearches int          // the searches of this chunk for a trap that found none
	journal      *journal     // while a play is being told
	isRanging    bool         // each roll gives the range of its outcomes, and not one of them
	isReaching   bool         // and what has no range gives its reach
	search       *reachSearch // that the states of this play are for
	openEnded    []*ir.Expr   // the statistics that were estimated with an end of their range unknown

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

// startPlays forgets the earlier plays, on which the next must not depend.
func (m *Machine) startPlays() {
	m.unfinished, m.vainSearches = 0, 0
	m.setDepth(0)
}

// reseed starts a play that is told, by its number.
func (m *Machine) reseed(number uint64) {
	m.startPlays()
	// Scrambling keeps neighbouring seeds and numbers from starting alike.
	first := rand.NewPCG(m.options.Seed, number)
	m.rng = rand.New(rand.NewPCG(first.Uint64(), first.Uint64()))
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
		run := &sampleRun{subject: e, free: free.store(nil), plays: m.options.Samples, isBatched: !m.options.Unbatched, cancel: cancel}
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
	isBatched     bool // which the first chunk decides for all

	cancel   context.CancelFunc
	failOnce sync.Once
	failure  any // the first panic
	failedAt *ir.Expr
}

type outcomeCounts struct {
	outcomes *value.Table
	times    []uint64
}

func (c *outcomeCounts) add(m *Machine, outcome value.Value, times uint64) {
	i, isNew := c.outcomes.Add([]value.Value{outcome})
	if isNew {
		m.meter.NeedOutcomes(float64(i))
		c.times = append(c.times, 0)
	}
	c.times[i] += times
}

// work plays up to that many of the chunks that are left.
func (r *sampleRun) work(m *Machine, most int64) outcomeCounts {
	defer func() {
		if problem := recover(); problem != nil {
			r.failOnce.Do(func() { r.failure, r.failedAt = problem, m.at })
			r.cancel()
		}
	}()
	counts := outcomeCounts{outcomes: value.NewTable(1)}
	pace, played := m.meter.Pace(r.plays/int64(runtime.GOMAXPROCS(0))), int64(0)
	for range most {
		chunk := r.next.Add(1) - 1
		if chunk >= r.chunks {
			break
		}
		first := chunk * playsPerChunk
		end := min(first+playsPerChunk, r.plays)
		m.meter.Report("sampling", first, r.plays)
		m.startPlays()
		if chunk == 0 {
			// One play by itself shows at little cost if the sample is hopeless.
			r.play(m, 0, &counts)
			first, r.isBatched = 1, r.isBatched && m.unfinished == 0
		}
		if r.isBatched && first < end {
			rest := m.playBatch(r, first, end-first, &counts)
			for _, number := range rest {
				r.play(m, number, &counts)
			}
			if chunk == 0 && len(rest) > playsPerChunk*3/4 {
				r.isBatched = false
			}
			played, first = played+end-first, end
			pace.Reach(played)
		}
		for ; first < end; first++ {
			pace.Reach(played)
			played++
			r.play(m, first, &counts)
		}
	}
	return counts
}

// play makes one play by the ordinary evaluator.
func (r *sampleRun) play(m *Machine, number int64, counts *outcomeCounts) {
	m.meter.Spend(4)
	m.stream = batch.NewStream(m.options.Seed, number)
	m.rng = &m.stream
	p := m.player(r.subject)
	p.free.load(r.free)
	counts.add(m, p.play(), 1)
}
