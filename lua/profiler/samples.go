package profiler

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/pprof/profile"

	"github.com/luagfx/luagfx/lua"
)

const (
	// maxDepth is how many of the innermost calls a sample keeps.
	maxDepth = 128
	// maxStacks bounds memory. Past it, a sample with a new stack keeps only its innermost call.
	maxStacks = 1 << 16
)

// InterpretedLabel is on each sample whose line the interpreter ran, and says why it did.
const InterpretedLabel = "interpreted"

// samples builds a profile with one sample for each distinct stack.
type samples struct {
	profile   *profile.Profile
	functions map[functionKey]*profile.Function
	locations map[profile.Line]*profile.Location
	stacks    map[string]*profile.Sample // by the ids of their locations
}

// functionKey tells Lua functions apart by their place, and host functions by their name.
type functionKey struct {
	source              string
	firstLine, lastLine int
}

func newSamples() *samples {
	wall := &profile.ValueType{Type: "wall", Unit: "nanoseconds"}
	return &samples{
		profile: &profile.Profile{
			SampleType: []*profile.ValueType{{Type: "samples", Unit: "count"}, wall},
			PeriodType: wall, Period: int64(period),
			// With these set, pprof looks for no executable to read symbols from.
			Mapping: []*profile.Mapping{{ID: 1, File: "lua", HasFunctions: true, HasFilenames: true, HasLineNumbers: true}},
		},
		functions: map[functionKey]*profile.Function{},
		locations: map[profile.Line]*profile.Location{},
		stacks:    map[string]*profile.Sample{},
	}
}

// add blames the calls in progress, but for the innermost skip, for some time.
func (s *samples) add(L *lua.State, skip int, elapsed time.Duration) {
	var stack []*profile.Location
	var interpreted string
	for call := range L.Calls() {
		if skip--; skip >= 0 {
			continue
		}
		if len(stack) == 0 {
			interpreted = call.WhyInterpreted()
		}
		if stack = append(stack, s.location(call)); len(stack) == maxDepth {
			break
		}
	}
	if len(stack) > 0 {
		sample := s.sample(stack, interpreted)
		sample.Value[0]++
		sample.Value[1] += int64(elapsed)
	}
}

func (s *samples) sample(stack []*profile.Location, interpreted string) *profile.Sample {
	key := append([]byte(interpreted), 0)
	for _, location := range stack {
		key = binary.AppendUvarint(key, location.ID)
	}
	if sample, ok := s.stacks[string(key)]; ok {
		return sample
	}
	if len(s.stacks) >= maxStacks && len(stack) > 1 {
		return s.sample([]*profile.Location{stack[0]}, interpreted)
	}
	sample := &profile.Sample{Location: stack, Value: make([]int64, 2)}
	if interpreted != "" {
		sample.Label = map[string][]string{InterpretedLabel: {interpreted}}
	}
	s.stacks[string(key)], s.profile.Sample = sample, append(s.profile.Sample, sample)
	return sample
}

func (s *samples) location(call lua.Frame) *profile.Location {
	line := profile.Line{Function: s.function(call), Line: int64(max(call.Line(), 0))}
	location, ok := s.locations[line]
	if !ok {
		location = &profile.Location{ID: uint64(len(s.locations) + 1), Mapping: s.profile.Mapping[0], Line: []profile.Line{line}}
		s.locations[line], s.profile.Location = location, append(s.profile.Location, location)
	}
	return location
}

func (s *samples) function(call lua.Frame) *profile.Function {
	info := lua.DescribeFunction(call.Function())
	file, isFile := strings.CutPrefix(info.Source, "@")
	if !isFile {
		file = info.ShortSource // the source is the whole chunk
	}
	key := functionKey{file, info.FirstLine, info.LastLine}
	if info.What == "C" {
		key.source = cmp.Or(call.QualifiedName(), "host function")
	}
	function, ok := s.functions[key]
	if ok {
		return function
	}
	function = &profile.Function{ID: uint64(len(s.functions) + 1), Filename: file, StartLine: int64(max(info.FirstLine, 0))}
	// pprof merges functions of one name, so a name includes its place.
	switch info.What {
	case "C":
		function.Name, function.Filename = key.source, "[host]"
	case "main":
		function.Name = "main chunk " + filepath.Base(file)
	default:
		function.Name = fmt.Sprintf("%s %s:%d", cmp.Or(call.QualifiedName(), "function"), filepath.Base(file), info.FirstLine)
	}
	s.functions[key], s.profile.Function = function, append(s.profile.Function, function)
	return function
}
