package mesh

import (
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/luagfx/luagfx/gfx/mesh/internal/scan"
)

// objBlockSize keeps a block's text and results within a core's cache.
const objBlockSize = 256 << 10

// A lineSplitter cuts a stream of text into runs of whole lines.
type lineSplitter struct {
	reader    io.Reader
	blockSize int
	// carried is the start of a line that the last block did not finish.
	carried []byte
	done    bool
}

// next reads the next run of lines into buffer's memory.
func (s *lineSplitter) next(buffer []byte) ([]byte, error) {
	buffer = append(buffer[:0], s.carried...)
	for {
		filled := len(buffer)
		more := max(s.blockSize, filled) // doubling keeps a very long line linear
		buffer = slices.Grow(buffer, more)[:filled+more]
		n, err := io.ReadFull(s.reader, buffer[filled:])
		if err != nil {
			s.done = true
			if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
				err = nil
			}
			return buffer[:filled+n], err
		}
		if whole := scan.WholeLines(buffer); whole > 0 {
			s.carried = append(s.carried[:0], buffer[whole:]...)
			return buffer[:whole], nil
		}
		if len(buffer) > MaxLineBytes {
			s.done = true
			return nil, overLimit("bytes in a line", MaxLineBytes)
		}
	}
}

// parseOBJBlocks parses text on several cores, and calls join with each block in
// the order of the file, on the calling goroutine. The blocks are reused, so
// memory does not grow with the text.
func parseOBJBlocks(text io.Reader, blockSize, workers int, join func(*objBlock) error) error {
	var parsers sync.WaitGroup
	defer parsers.Wait()
	splitter := lineSplitter{reader: text, blockSize: blockSize}
	ahead := 2 * workers
	if workers == 1 {
		ahead = 1
	}
	pending := make(chan *objBlock, ahead)
	var spare *objBlock
	for {
		for !splitter.done && len(pending) < ahead {
			block := spare
			if spare = nil; block == nil {
				block = &objBlock{parsed: make(chan struct{}, 1)}
			}
			var err error
			block.text, err = splitter.next(block.text)
			pending <- block
			parse := func() {
				if err != nil {
					block.objContents = objContents{err: atLine(1, err)}
				} else {
					block.parse()
				}
				block.parsed <- struct{}{}
			}
			if workers == 1 {
				parse()
			} else {
				parsers.Go(parse)
			}
		}
		if len(pending) == 0 {
			return nil
		}
		spare = <-pending
		<-spare.parsed
		if err := join(spare); err != nil {
			return err
		}
	}
}
