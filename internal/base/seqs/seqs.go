// Package seqs holds the operations on slices that package slices lacks.
package seqs

import "slices"

// Map returns f of each item. The result is never nil.
func Map[T, U any](items []T, f func(T) U) []U {
	results := make([]U, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}

// All reports whether every item passes a test.
func All[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

// AddNew appends an item, unless it is there already.
func AddNew[T comparable](items *[]T, item T) {
	if !slices.Contains(*items, item) {
		*items = append(*items, item)
	}
}

// WithRoom returns a list with room for n more. It doubles, as the small steps by which append grows a long list would copy it five times over.
func WithRoom[T any](items []T, n int) []T {
	if len(items)+n <= cap(items) {
		return items
	}
	return append(make([]T, 0, 2*len(items)+n), items...)
}

// Push is append for a list that may get very long.
func Push[T any](items []T, item T) []T { return append(WithRoom(items, 1), item) }
