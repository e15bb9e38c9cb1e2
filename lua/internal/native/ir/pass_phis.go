package ir

// After this pass no Phi stands for a single value, and no two of a block are alike.

import "slices"

func (f *Func) mergePhis(forward forwarding) {
	for changed := true; changed; {
		changed = false
		for _, b := range f.Blocks {
			kept := b.Phis[:0]
			for _, phi := range b.Phis {
				forward.resolveAll(f.InputsOf(phi))
				if forward[phi] = f.equalOfPhi(phi, kept); forward[phi] == 0 {
					kept = append(kept, phi)
				} else {
					changed = true
				}
			}
			b.Phis = kept
		}
	}
}

func (f *Func) equalOfPhi(phi Ref, others []Ref) Ref {
	inputs := f.InputsOf(phi)
	if !slices.ContainsFunc(inputs, func(input Ref) bool { return input != inputs[0] && input != phi }) {
		return inputs[0]
	}
	for _, other := range others {
		if slices.Equal(inputs, f.InputsOf(other)) {
			return other
		}
	}
	return 0
}
