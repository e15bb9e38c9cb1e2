package mesh

import (
	"cmp"
	"iter"
	"reflect"
	"slices"
)

// address is only ever compared: the bytes of a model are on the heap, where Go
// does not move them.
func address(data []byte) uintptr { return reflect.ValueOf(data).Pointer() }

// A blockList has blocks of memory that do not overlap, in order of address.
type blockList [][]byte

// find returns the place in the list of the block that holds data.
func (blocks blockList) find(data []byte) (place int, found bool) {
	if len(data) == 0 {
		return 0, false
	}
	return slices.BinarySearchFunc(blocks, address(data), func(block []byte, wanted uintptr) int {
		if start := address(block); wanted < start || wanted >= start+uintptr(len(block)) {
			return cmp.Compare(start, wanted)
		}
		return 0
	})
}

// Storage returns the block of memory that holds one of the model's byte slices,
// and the slice's offset in it. A block is the input, a file that it refers to,
// or else the slice itself. Slices overlap only within one block, so a caller who
// takes the bytes over can tell which belong together.
func (m *Model) Storage(data []byte) (block []byte, offset int) {
	place, found := m.blocks.find(data)
	if !found {
		return data, 0
	}
	return m.blocks[place], int(address(data) - address(m.blocks[place]))
}

// Bytes yields the model's vertices, indices and images, some more than once.
func (m *Model) Bytes() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for _, part := range m.Parts {
			if !yield(part.Vertices) || !yield(part.Indices) {
				return
			}
		}
		for surface := range m.Surfaces() {
			if !yield(surface.Vertices) || !yield(surface.Indices) {
				return
			}
			for _, place := range surface.Material.Maps() {
				if texture := *place; texture != nil && !yield(texture.Image.Data) {
					return
				}
			}
		}
	}
}

// Surfaces yields each surface of the model once, in the order of the nodes.
func (m *Model) Surfaces() iter.Seq[*Surface] {
	return func(yield func(*Surface) bool) {
		seen := map[*Mesh]bool{nil: true}
		for i := range m.Nodes {
			mesh := m.Nodes[i].Mesh
			for k := 0; !seen[mesh] && k < len(mesh.Surfaces); k++ {
				if !yield(&mesh.Surfaces[k]) {
					return
				}
			}
			seen[mesh] = true
		}
	}
}

// mayShare notes a block of which the model may keep slices, and returns it.
func (l *loader) mayShare(block []byte) []byte {
	if len(block) > 0 {
		l.model.blocks = append(l.model.blocks, block)
	}
	return block
}

// dropUnusedBlocks lets go of the blocks of which the model kept no slice.
func (m *Model) dropUnusedBlocks() {
	slices.SortFunc(m.blocks, func(a, b []byte) int { return cmp.Compare(address(a), address(b)) })
	used := make(blockList, len(m.blocks))
	keep := func(data []byte) {
		if place, found := m.blocks.find(data); found {
			used[place] = m.blocks[place]
		}
	}
	for data := range m.Bytes() {
		keep(data)
	}
	m.blocks = slices.DeleteFunc(used, func(block []byte) bool { return block == nil })
}
