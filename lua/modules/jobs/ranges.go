package jobs

import (
	"cmp"
	"sync/atomic"
)

// ranges deals out the indexes of one jobs.each. Each seat starts on a stretch of its own, whose
// data is still in its core's cache from the last frame, and then helps with the others.
type ranges struct {
	stretches []stretch
	// A stretch goes in many ranges, so that work of uneven cost is balanced, and ends in
	// small ones, so that the cores finish together.
	largest, smallest int64
}

// stretch is the indexes after taken, up to last.
type stretch struct {
	taken atomic.Int64
	last  int64
	_     [48]byte // fills a cache line
}

const rangesPerCore, smallestPerCore = 32, 256

func newRanges(count int64, cores int) ranges {
	seats := max(1, min(int64(cores), count))
	r := ranges{make([]stretch, seats), max(1, count/(rangesPerCore*seats)), max(1, count/(smallestPerCore*seats))}
	if seats == 1 {
		r.largest, r.smallest = count, count
	}
	taken := int64(0)
	for i := range r.stretches {
		r.stretches[i].taken.Store(taken)
		taken += (count - taken) / (seats - int64(i))
		r.stretches[i].last = taken
	}
	return r
}

// next returns a range for a seat. size is what the seat asks for, or else 0.
func (r *ranges) next(seat int, size int64) (first, last int64, ok bool) {
	for i := range r.stretches {
		s := &r.stretches[(seat+i)%len(r.stretches)]
		for taken := s.taken.Load(); taken < s.last; taken = s.taken.Load() {
			left := s.last - taken
			last = taken + min(left, cmp.Or(size, max(r.smallest, min(r.largest, left/3))))
			if s.taken.CompareAndSwap(taken, last) {
				return taken + 1, last, true
			}
		}
	}
	return 0, 0, false
}

func (r *ranges) anyLeft() bool {
	for i := range r.stretches {
		if r.stretches[i].taken.Load() < r.stretches[i].last {
			return true
		}
	}
	return false
}

func (r *ranges) dropAll() {
	for i := range r.stretches {
		r.stretches[i].taken.Store(r.stretches[i].last)
	}
}
