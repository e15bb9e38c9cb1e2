package membuf

// Fill repeats a pattern over target. The two may overlap. An empty pattern
// writes nothing.
func Fill(target, pattern []byte) {
	for filled := copy(target, pattern); filled > 0 && filled < len(target); {
		filled += copy(target[filled:], target[:filled])
	}
}
