package batch

import "github.com/savant/savant/internal/base/budget"

// arena hands out the words of columns, and takes them back all at once, so that the same few stay in the processor's cache.
type arena struct {
	meter  *budget.Meter
	blocks [][]int64
	used   int // words, with those left over at the ends of blocks
}

const (
	blockWords = 1 << 15
	mostWords  = 1 << 24
)

// abandon gives up a batch for the memory that it would take.
func abandon() { budget.Overrun(budget.Memory, "is too large for a batch") }

// alloc returns room for n words, which hold anything. Every kernel comes here, so this is where work is counted.
func (a *arena) alloc(n int) []int64 {
	a.meter.Spend(2 + n/8)
	if a.used+n > mostWords {
		abandon()
	}
	if n > blockWords {
		a.used += n
		return make([]int64, n)
	}
	if left := blockWords - a.used%blockWords; n > left {
		a.used += left
	}
	block, start := a.used/blockWords, a.used%blockWords
	for block >= len(a.blocks) {
		a.blocks = append(a.blocks, nil)
	}
	if a.blocks[block] == nil {
		a.blocks[block] = make([]int64, blockWords)
	}
	a.used += n
	return a.blocks[block][start : start+n : start+n]
}

// zeros is alloc for words that start at 0.
func (a *arena) zeros(n int) []int64 {
	words := a.alloc(n)
	clear(words)
	return words
}

// release takes back all that was handed out since that many words were in use.
func (a *arena) release(used int) { a.used = used }
