//go:build unix

package main

import "testing"

func TestEveryWorkloadMatchesItsDigest(t *testing.T) {
	for _, w := range workloads() {
		if w.size == large {
			continue
		}
		if digest, err := answer(t.Context(), w.name, w.inputs); digest != w.digest {
			t.Errorf("%s, %s: digest %s, error %v", w.name, w.size, digest, err)
		}
	}
}

func TestTheSweepAgreesWithPlainGo(t *testing.T) {
	coarse := spellcasting
	coarse.text, coarse.first = "spellcasting=26..27", 26
	axes := []sweptInput{level, coarse, intelligence, school}
	if got, err := sweepInSavant(t.Context(), axes); got != sweepInGo(axes) {
		t.Errorf("got %+v (%v), want %+v", got, err, sweepInGo(axes))
	}
}

func TestBestBuildsAgreeWithPlainGo(t *testing.T) {
	for _, p := range buildProblems(25) {
		if got, err := p.inSavant(t.Context(), t.TempDir()); !agree(got, p.byHand()) {
			t.Errorf("%s: got %v (%v), want %v", p.name, got, err, p.byHand())
		}
	}
}
