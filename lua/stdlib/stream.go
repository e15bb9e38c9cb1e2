package stdlib

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"syscall"

	"github.com/luagfx/luagfx/lua"
)

// buffering says how long output may wait, in the order of setvbuf's options.
type buffering uint8

const (
	bufferNothing buffering = iota
	bufferFully
	bufferLines
)

const streamRoom = 8 << 10

// stream is what C calls a FILE. Its room holds either input that has been read
// ahead or output that waits, never both; bufio has nothing that does both and seeks.
type stream struct {
	// Each of these is nil if the stream cannot do that.
	reader io.Reader
	writer io.Writer
	seeker io.Seeker
	// flushFirst is a stream whose output must appear before this one is used.
	flushFirst *stream
	mode       buffering
	unread     []byte
	waiting    int
	room       [streamRoom]byte
}

// fill reads ahead unless there is unread input. It returns io.EOF at the end, which
// need not be final: a file may grow.
func (s *stream) fill() error {
	if len(s.unread) > 0 {
		return nil
	}
	n, err := s.readDirectly(s.room[:])
	s.unread = s.room[:n]
	return err
}

// readDirectly passes the buffer by, and returns either some bytes or an error.
func (s *stream) readDirectly(into []byte) (int, error) {
	if s.reader == nil {
		return 0, syscall.EBADF
	}
	s.keepOrder()
	if err := s.flush(); err != nil {
		return 0, err
	}
	return io.ReadAtLeast(s.reader, into, 1)
}

// keepOrder leaves a failure unreported, since it is not this stream's.
func (s *stream) keepOrder() {
	if s.flushFirst != nil && s.flushFirst.waiting > 0 {
		_ = s.flushFirst.flush()
	}
}

// write adds to the output. A settle or a flush follows the last write of each call.
func (s *stream) write(text string) error {
	if s.writer == nil {
		return syscall.EBADF
	}
	s.keepOrder()
	if len(s.unread) > 0 {
		_, _ = s.seek(0, io.SeekCurrent) // a pipe cannot, and need not
		s.unread = nil
	}
	if len(text) > streamRoom-s.waiting {
		if err := s.flush(); err != nil {
			return err
		}
		if file, ok := s.writer.(*os.File); ok && len(text) > streamRoom {
			_, err := file.WriteString(text)
			return err
		}
	}
	for {
		n := copy(s.room[s.waiting:], text)
		if s.waiting, text = s.waiting+n, text[n:]; text == "" {
			return nil
		}
		if err := s.flush(); err != nil {
			return err
		}
	}
}

// settle flushes if the stream's mode asks for it.
func (s *stream) settle() error {
	if s.mode == bufferFully || s.mode == bufferLines && bytes.IndexByte(s.room[:s.waiting], '\n') < 0 {
		return nil
	}
	return s.flush()
}

func (s *stream) flush() error {
	if s.waiting == 0 {
		return nil
	}
	output := s.room[:s.waiting]
	s.waiting = 0
	_, err := s.writer.Write(output)
	return err
}

func (s *stream) seek(offset int64, whence int) (int64, error) {
	if s.seeker == nil {
		return 0, syscall.ESPIPE
	}
	if err := s.flush(); err != nil {
		return 0, err
	}
	if whence == io.SeekCurrent {
		offset -= int64(len(s.unread))
	}
	position, err := s.seeker.Seek(offset, whence)
	if err == nil {
		s.unread = nil
	}
	return position, err
}

// unlessEOF drops io.EOF, which to a script is a result and not a failure.
func unlessEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// readerOf makes a source that may block stop when the script's context is done.
func readerOf(L *lua.State, source io.Reader) io.Reader {
	if _, inMemory := source.(packedFile); inMemory {
		return source
	}
	if file, ok := source.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return file
		}
	}
	return &interruptibleReader{L: L.Main(), source: source}
}

// interruptibleReader waits for a goroutine to do the read. One that is abandoned
// stays pending, so that the next read gets its bytes.
type interruptibleReader struct {
	L       *lua.State
	source  io.Reader
	pending chan error
	// received belongs to the goroutine while a read is pending.
	received []byte
	room     []byte
}

func (r *interruptibleReader) Read(into []byte) (int, error) {
	ctx := r.L.Context()
	if r.pending == nil && len(r.received) == 0 {
		if ctx.Done() == nil {
			return r.source.Read(into)
		}
		r.start()
	}
	var err error
	if r.pending != nil {
		select {
		case err = <-r.pending:
			r.pending = nil
		case <-ctx.Done():
			r.L.Abort(context.Cause(ctx))
		}
	}
	n := copy(into, r.received)
	r.received = r.received[n:]
	return n, err
}

func (r *interruptibleReader) start() {
	if r.room == nil {
		r.room = make([]byte, streamRoom)
	}
	done := make(chan error, 1)
	r.pending = done
	go func() {
		n, err := io.ReadAtLeast(r.source, r.room, 1)
		r.received = r.room[:n]
		done <- err
	}()
}
