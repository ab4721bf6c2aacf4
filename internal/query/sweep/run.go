package sweep

// The cases of a sweep are numbered in reading order. Each worker has its own
// machine, and claims the next run of cases as a chunk, which joins a queue at
// once; the reader takes chunks from that queue and waits for each to be done.
// So the cells come out in order, and the queue's length bounds the memory.
// A worker starts with one case and doubles its chunks while they take
// little work, so that cheap cases share their overhead and costly ones are spread out.
// Counted steps decide that, and whether cases are batched (batches.go). The clock decides nothing.

import (
	"context"
	"iter"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/table/write"
)

const (
	cellsInFlight = 1 << 16        // across all the chunks that exist at once
	mostCases     = 2 * eval.Lanes // in one chunk, so that its cells stay in the processor's cache
	chunkSteps    = 1 << 20        // about a hundredth of a second
)

// unwritten stands for the audience when answers are wanted as they are.
const unwritten write.Audience = math.MaxUint8

// chunk is a run of cases.
type chunk struct {
	start, end int
	cells      []write.Cell
	answers    []Outcome // in place of cells, for Cases
	quality    quality
	failures   failureLog
	err        error // of the case after the last that has its cells
	done       chan struct{}
}

// dealer hands out chunks, and queues them in the same order.
type dealer struct {
	mu          sync.Mutex
	next, total int
	free        chan *chunk
	queue       chan *chunk // has room for every chunk
}

// deal returns nil when no work is left.
func (d *dealer) deal(ctx context.Context, size int) *chunk {
	var c *chunk
	select {
	case c = <-d.free:
	case <-ctx.Done():
		return nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.next == d.total {
		d.free <- c
		return nil
	}
	*c = chunk{start: d.next, end: min(d.next+size, d.total), cells: c.cells[:0], done: make(chan struct{})}
	d.next = c.end
	d.queue <- c
	return c
}

// chunks yields the finished chunks in order. Each holds only until the next is yielded.
func (s *Sweep) chunks(parent context.Context, style report.Style, audience write.Audience) iter.Seq[*chunk] {
	return func(yield func(*chunk) bool) {
		total := s.size()
		workers := min(runtime.GOMAXPROCS(0), total)
		count := 4 * workers
		d := &dealer{total: total, free: make(chan *chunk, count), queue: make(chan *chunk, count)}
		for range count {
			d.free <- new(chunk)
		}

		var running sync.WaitGroup
		defer running.Wait()
		ctx, cancel := context.WithCancel(parent)
		defer cancel()
		for _, options := range s.options.ForWorkers(workers) {
			running.Go(func() {
				s.newWorker(options, style, audience).run(ctx, d, min(max(1, cellsInFlight/count/len(s.questions)), mostCases))
			})
		}

		for done := 0; done < total; {
			var c *chunk
			select {
			case c = <-d.queue:
				<-c.done
			case <-ctx.Done():
				yield(&chunk{err: ctx.Err()})
				return
			}
			done = c.end
			if s.options.Progress != nil {
				s.options.Progress("table", int64(done), int64(total))
			}
			if !yield(c) {
				return
			}
			d.free <- c
		}
	}
}

type worker struct {
	odometer
	sweep    *Sweep
	machine  *eval.Machine
	pass     *budget.Pass
	applied  []int // the position of each level in the machine
	answers  []report.Answer
	style    report.Style
	audience write.Audience

	steps     int64   // of work on the current chunk
	uncounted []int64 // by query: the steps to add to the machine's own count

	race    race
	columns []eval.Column // for each of the program's variables
	batch   *eval.Answers // to the cases at hand, or nil
	written []int32       // by query and group of the batch: one more than the place of its cell in the chunk, or 0
	lane    int           // of the current case in that

	largestCell int64 // in bytes; it is copied several times, and many are on their way at once
}

func (s *Sweep) newWorker(options eval.Options, style report.Style, audience write.Audience) *worker {
	w := &worker{odometer: newOdometer(s.levels()), sweep: s, machine: eval.New(s.program, options), pass: options.Pass, style: style, audience: audience}
	w.largestCell = options.Limits.OrDefault().Memory / 32
	for _, l := range w.levels {
		if axis, ok := l.(axisLevel); ok && axis.slot >= 0 {
			w.machine.Foresee(axis.slot, axis.Len(), axis.At)
		}
	}
	for _, query := range s.program.Queries {
		w.uncounted = append(w.uncounted, uncountedSteps(query, options))
	}
	w.race = newRace(s.canBatch())
	w.applied = slices.Repeat([]int{-1}, len(w.levels))
	for _, question := range s.questions {
		w.answers = append(w.answers, report.Answer{Question: question})
	}
	return w
}

func (w *worker) run(ctx context.Context, d *dealer, largest int) {
	for size := 1; ; {
		c := d.deal(ctx, size)
		if c == nil {
			return
		}
		w.steps = 0
		err := w.fill(ctx, c)
		c.err = err
		close(c.done)
		if err != nil {
			return
		}
		if w.steps < chunkSteps {
			size = min(2*size, largest)
		} else {
			size = max(size/2, 1)
		}
	}
}

func (w *worker) fill(ctx context.Context, c *chunk) (err error) {
	defer func() { // nobody else can recover a panic on this goroutine
		if cause := recover(); cause != nil {
			err = diag.Bug(cause)
		}
	}()
	w.pass.Begin(c.start)
	defer w.pass.End()
	if w.audience != unwritten {
		c.cells = slices.Grow(c.cells, (c.end-c.start)*len(w.answers))
	}
	for start := c.start; start < c.end && err == nil; start += eval.Lanes {
		err = w.addCases(ctx, c, start, min(start+eval.Lanes, c.end))
	}
	return err
}

// addCases adds no more cases than one batch holds.
func (w *worker) addCases(ctx context.Context, c *chunk, start, end int) error {
	const stepsPerCell = 3 // to put it in its place
	isBatched, before := w.race.prefersBatch(end-start), w.steps
	w.steps += int64(stepsPerCell * len(w.answers) * (end - start))
	w.batch = nil
	if isBatched {
		w.runBatch(ctx, start, end)
	}
	w.seek(start)
	for position := start; position < end; position++ {
		if w.sweep.isSelected {
			w.seek(w.sweep.caseAt(position))
		}
		w.lane = position - start
		if err := w.addCase(ctx, c, position); err != nil {
			return err
		}
		w.advance()
	}
	w.race.record(isBatched, end-start, w.steps-before)
	return nil
}

// applyInputs brings the machine to the current case.
func (w *worker) applyInputs() {
	for i, digit := range w.digits {
		if digit != w.applied[i] {
			w.levels[i].apply(w.machine, digit, w.applied[i])
			w.applied[i] = digit
		}
	}
}

func (w *worker) addCase(ctx context.Context, c *chunk, position int) error {
	fault := w.fault()
	for query := range w.answers {
		if w.repeatCell(c, query) {
			continue
		}
		err := fault
		if err == nil {
			err = w.addCell(ctx, c, position, query)
		}
		if err != nil {
			if err = w.addFailure(c, position, query, err); err != nil {
				return err
			}
		}
		if query < w.sweep.conditions && !c.answers[len(c.answers)-1].mayHold() {
			c.answers = append(c.answers, make([]Outcome, len(w.answers)-query-1)...)
			break
		}
	}
	return nil
}

// fault returns why the current case cannot be worked out at all, or nil.
func (w *worker) fault() error {
	for i := 0; w.sweep.keepGoing && i < len(w.levels); i++ {
		if err := w.levels[i].fault(w.digits[i]); err != nil {
			return err
		}
	}
	return nil
}

// addFailure marks a cell that has failed, or returns the error that ends the sweep.
func (w *worker) addFailure(c *chunk, position, query int, err error) error {
	located := w.locate(err)
	switch {
	case budget.IsAbort(err):
		return located
	case !w.sweep.keepGoing:
		return OfferToGoOn(located)
	case w.audience == unwritten:
		c.answers = append(c.answers, Outcome{report.Answer{Question: w.answers[query].Question}, located})
	default:
		c.cells = append(c.cells, report.FailedCell(err))
	}
	c.failures.add(w.sweep.caseAt(position), located)
	return nil
}

// answer works out one question, unless the rows were sorted by it.
func (w *worker) answer(ctx context.Context, position, query int) error {
	s, result := w.sweep, &w.answers[query].Result
	if s.isSelected && s.keyOf[query] >= 0 {
		if key := s.kept[position/combinations(s.columns)].keys[s.keyOf[query]]; key.isFinal {
			*result = eval.Result{Value: key.Value}
			return nil
		}
	}
	if v, isDone := w.batch.Answer(query, w.lane); isDone {
		*result = eval.Result{Value: v}
		return nil
	}
	w.applyInputs()
	err := w.machine.EvalTo(ctx, query, result)
	w.steps += w.machine.Spent() + w.uncounted[query]
	return err
}

func (w *worker) addCell(ctx context.Context, c *chunk, position, query int) error {
	if err := w.answer(ctx, position, query); err != nil {
		return err
	}
	answer := &w.answers[query]
	if w.audience == unwritten {
		c.answers = append(c.answers, Outcome{Answer: *answer})
		return nil
	}
	if answer.Dist != nil && w.audience == write.Programs && answer.JSONSize() > w.largestCell {
		return diag.Unplaced("the outcomes of `%s` would take more than %s in one cell", answer.Expression, budget.Size(w.largestCell)).
			WithHint("ask for its mean(…) or a prob(…)").WithRemedy(diag.Ask("eval", "ask for it alone"), diag.Raise(budget.Memory))
	}
	cell, shortened := answer.Cell(w.style, w.audience)
	c.cells = append(c.cells, cell)
	w.noteCell(c, query)
	c.quality.shortened = c.quality.shortened || shortened
	if answer.Accuracy != num.Exact {
		c.quality.include(quality{accuracy: answer.Accuracy, reason: answer.Reason()})
	}
	if (answer.Unending != nil || answer.IsOpenEnded) && c.quality.notes == nil {
		_, where := w.describe()
		for _, note := range answer.Notes() {
			c.quality.notes = append(c.quality.notes, diag.Notef("where %s, %s", where, note.Message))
		}
	}
	return nil
}

// locate adds the current inputs to an error.
func (w *worker) locate(err error) error {
	if len(w.levels) == 0 {
		return err
	}
	place, where := w.describe()
	return diag.Noted(err, place, "in the cell where %s", where)
}

// describe names the current inputs, and their place if they come from a file.
func (w *worker) describe() (place diag.Span, where string) {
	settings := make([]string, len(w.levels))
	for i, l := range w.levels {
		note := l.describe(w.digits[i])
		settings[i] = note.Message
		if note.Span.File != nil {
			place = note.Span
		}
	}
	return place, strings.Join(settings, ", ")
}

// Affordable returns how many such tables some steps of work would pay for, or 0 if that is plainly not two.
// It goes by the first, the middle and the last case on one machine, so the cores make no difference.
// The first case also pays for what all the cases share.
func (t *Table) Affordable(ctx context.Context, steps int64) float64 {
	const stepsAround = 200 // what a cell costs outside the engine
	s := t.sweep
	options, cases := s.options, s.size()
	options.Limits.Time, options.Limits.Work = -1, steps/2
	w := s.newWorker(options, t.style, write.People)
	var spent [3]float64
	for i, position := range []int{0, cases / 2, cases - 1} {
		if w.fill(ctx, &chunk{start: position, end: position + 1}) != nil {
			return 0
		}
		spent[i] = float64(w.machine.Spent() + stepsAround)
		w.machine.LimitWork(steps/int64(cases) + 1)
	}
	return max(float64(steps)-spent[0], 0) / (float64(cases) * (spent[1] + spent[2]) / 2)
}
