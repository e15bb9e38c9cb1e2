package mesh

import "strings"

// DecodeOBJInBlocks is Decode with blocks of any size, so that small texts reach
// the code that joins them.
func DecodeOBJInBlocks(text string, blockSize int) ([]Part, error) {
	l := newLoader("test.obj", Options{}, folder{start: "."})
	if err := l.readOBJText(strings.NewReader(text), len(text), blockSize); err != nil {
		return nil, err
	}
	model, err := l.finish()
	if err != nil {
		return nil, err
	}
	return model.Parts, nil
}
