package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/google/pprof/profile"

	"github.com/luagfx/luagfx/lua/profiler"
)

const hottestLines = 10

// printHottest sums a profile up for people who lack pprof. A host function's time goes to the line that called it.
func printHottest(w io.Writer, p *profile.Profile) {
	var total time.Duration
	spent := map[[3]string]time.Duration{} // by line, function and remark
	for _, sample := range p.Sample {
		innermost := sample.Location[0].Line[0]
		line := innermost
		if i := slices.IndexFunc(sample.Location, func(l *profile.Location) bool { return l.Line[0].Line > 0 }); i >= 0 {
			line = sample.Location[i].Line[0]
		}
		remark := ""
		for _, reason := range sample.Label[profiler.InterpretedLabel] {
			remark = "interpreted: " + reason
		}
		spent[[3]string{fmt.Sprintf("%s:%d", line.Function.Filename, line.Line), innermost.Function.Name, remark}] += time.Duration(sample.Value[1])
		total += time.Duration(sample.Value[1])
	}
	if total == 0 {
		fmt.Fprintln(w, "The run was too short for the profile to have a sample.")
		return
	}
	places := slices.SortedFunc(maps.Keys(spent), func(a, b [3]string) int {
		return cmp.Or(cmp.Compare(spent[b], spent[a]), slices.Compare(a[:], b[:]))
	})
	fmt.Fprintf(w, "The hottest lines, of %v:\n", total.Round(time.Millisecond))
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, place := range places[:min(len(places), hottestLines)] {
		fmt.Fprintf(table, "%6.1f%%\t%v\t%s\n", 100*float64(spent[place])/float64(total), spent[place].Round(time.Millisecond),
			strings.TrimSpace(strings.Join(place[:], "\t")))
	}
	table.Flush()
}
