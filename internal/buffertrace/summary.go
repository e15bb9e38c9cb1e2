package buffertrace

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/luagfx/luagfx/membuf"
)

// maxRows is how many lines each table of the summary names.
const maxRows = 20

// survivors are the buffers from one line that outlived the script.
type survivors struct {
	place
	count, bytes   int
	oldest, newest int // frames
}

// NoteSurvivors lists the buffers that are alive now, for the summary. Call it when the script has
// ended, and before closing the state frees them all. Unless a collection has just run,
// some may be garbage.
func (t *Trace) NoteSurvivors(collected bool) {
	t.collected = collected
	byPlace := map[place]survivors{}
	for _, life := range t.live {
		if life.dropped {
			continue
		}
		s, frame := byPlace[life.site.place], life.made.frame
		byPlace[life.site.place] = survivors{
			life.site.place, s.count + 1, s.bytes + life.size, min(cmp.Or(s.oldest, frame), frame), max(s.newest, frame),
		}
	}
	t.survivors = slices.SortedFunc(maps.Values(byPlace), func(a, b survivors) int {
		return cmp.Or(b.bytes-a.bytes, a.compare(b.place))
	})
}

func (p place) compare(other place) int {
	return cmp.Or(strings.Compare(p.file, other.file), p.line-other.line)
}

// printable quotes a name that would disturb a terminal or the table.
func (p place) printable() string {
	if text := p.String(); strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return p.String()
}

// Summary returns the totals by line, most bytes first, and the survivors.
func (t *Trace) Summary() string {
	if t.total[membuf.Made] == 0 {
		return "Buffers: none were made.\n"
	}
	sites := slices.SortedFunc(maps.Values(t.sites), func(a, b *site) int { return cmp.Or(b.bytes-a.bytes, a.compare(b.place)) })
	sites = slices.DeleteFunc(sites, func(s *site) bool { return s.counts[membuf.Made] == 0 })

	var text strings.Builder
	fmt.Fprintf(&text, "Buffers: made %d, handoffs %d, releases %d, resurrections %d, copies %d\n", t.total[membuf.Made],
		t.total[membuf.HandedOver], t.total[membuf.Released], t.total[membuf.Resurrected], t.total[membuf.Copied])
	writeTable(&text, "made at\tbuffers\tbytes\thandoffs\treleases\tresurrections\tcopies\tthe first one, by frame", sites, func(s *site) string {
		return fmt.Sprintf("%s\t%d\t%d\t%d\t%d\t%d\t%d\t%s", s.printable(), s.counts[membuf.Made], s.bytes, s.counts[membuf.HandedOver],
			s.counts[membuf.Released], s.counts[membuf.Resurrected], s.counts[membuf.Copied], tell(s.story))
	})
	if len(t.survivors) == 0 {
		return text.String() + "Still alive at exit: none\n"
	}
	if t.collected {
		text.WriteString("Still alive at exit:\n")
	} else {
		text.WriteString("Still alive at exit, or not yet collected:\n")
	}
	writeTable(&text, "made at\tbuffers\tbytes\tin frames", t.survivors, func(s survivors) string {
		frames := strconv.Itoa(s.oldest)
		if s.newest != s.oldest {
			frames += "-" + strconv.Itoa(s.newest)
		}
		return fmt.Sprintf("%s\t%d\t%d\t%s", s.printable(), s.count, s.bytes, frames)
	})
	return text.String()
}

func writeTable[Row any](text *strings.Builder, heading string, rows []Row, format func(Row) string) {
	table := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "  %s\n", heading)
	for _, row := range rows[:min(len(rows), maxRows)] {
		fmt.Fprintf(table, "  %s\n", format(row))
	}
	table.Flush()
	if len(rows) > maxRows {
		fmt.Fprintf(text, "  and %d more lines\n", len(rows)-maxRows)
	}
}

// tell words a life as "1: made, handoff; 2: release".
func tell(story []step) string {
	var text strings.Builder
	for i, s := range story {
		switch {
		case i == maxSteps:
			return text.String() + " ..."
		case i == 0:
			fmt.Fprintf(&text, "%d: ", s.frame)
		case s.frame != story[i-1].frame:
			fmt.Fprintf(&text, "; %d: ", s.frame)
		default:
			text.WriteString(", ")
		}
		text.WriteString(eventNames[s.kind])
	}
	return text.String()
}
