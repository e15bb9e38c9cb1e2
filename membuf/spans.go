package membuf

import (
	"cmp"
	"slices"
	"sort"
)

// A span is the bytes from start up to, but not including, end.
type span struct{ start, end int32 }

func (s span) overlaps(other span) bool {
	return max(s.start, other.start) < min(s.end, other.end)
}

// A spanSet answers whether a range touches any of many spans. Adding and
// asking both take O(log² n), amortised, whatever the order.
//
// The slice is a row of runs, one for each bit set in its length, longest
// first. Within a run the spans are sorted by start, and each end is raised to
// the furthest end so far, which leaves their union as it was.
type spanSet struct{ spans []span }

// reset empties the set, which may be nil.
func (s *spanSet) reset() {
	if s != nil {
		s.spans = s.spans[:0]
	}
}

func (s *spanSet) add(added span) {
	if added.start == added.end {
		return
	}
	s.spans = append(s.spans, added)
	run := lastRun(s.spans)
	slices.SortFunc(run, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	for i := 1; i < len(run); i++ {
		run[i].end = max(run[i].end, run[i-1].end)
	}
}

// overlaps takes a target that is not empty.
func (s *spanSet) overlaps(target span) bool {
	for rest := s.spans; len(rest) > 0; {
		run := lastRun(rest)
		rest = rest[:len(rest)-len(run)]
		if run[len(run)-1].end <= target.start {
			continue
		}
		before := sort.Search(len(run), func(i int) bool { return run[i].start >= target.end })
		if before > 0 && run[before-1].end > target.start {
			return true
		}
	}
	return false
}

func lastRun(spans []span) []span { return spans[len(spans)&(len(spans)-1):] }
