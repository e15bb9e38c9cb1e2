package machine

// Labels keeps, for an assembler, where each label is and what refers to it.
type Labels struct {
	offsets []int
	uses    []labelUse
}

type labelUse struct {
	at    int
	label Label
}

// Set puts a label at an offset.
func (l *Labels) Set(label Label, offset int) {
	l.offsets = append(l.offsets, make([]int, max(0, int(label)+1-len(l.offsets)))...)
	l.offsets[label] = offset
}

// Use notes that the instruction at an offset refers to a label.
func (l *Labels) Use(label Label, at int) { l.uses = append(l.uses, labelUse{at, label}) }

// Resolve calls patch for each use, with the offset of its label.
func (l *Labels) Resolve(patch func(at, target int)) {
	for _, use := range l.uses {
		patch(use.at, l.offsets[use.label])
	}
}
