package space

import "math/bits"

// rowQueue is a set of rows, from which the earliest is taken. It has a bit for each row, and one for each word of those that is not 0.
type rowQueue struct {
	rows, words []uint64
	first       int // all the earlier of words are 0
	len         int
}

func (q *rowQueue) add(id int32) {
	word := int(id / 64)
	for len(q.rows) <= word {
		q.rows = append(q.rows, make([]uint64, 64)...)
		q.words = append(q.words, 0)
	}
	if q.rows[word]&(1<<(id%64)) != 0 {
		return
	}
	q.rows[word] |= 1 << (id % 64)
	q.words[word/64] |= 1 << (word % 64)
	q.first = min(q.first, word/64)
	q.len++
}

func (q *rowQueue) takeFirst() int32 {
	for q.words[q.first] == 0 {
		q.first++
	}
	word := 64*q.first + bits.TrailingZeros64(q.words[q.first])
	id := 64*word + bits.TrailingZeros64(q.rows[word])
	q.rows[word] &= q.rows[word] - 1
	if q.rows[word] == 0 {
		q.words[q.first] &= q.words[q.first] - 1
	}
	q.len--
	return int32(id)
}
