package isolate

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"time"
)

// answer serves a child's question about a file.
func answer(files fs.FS, question header, sizeLimit int64) (header, Buffer) {
	reply, contents, err := header{Kind: kindAnswer}, Buffer(nil), fs.ErrNotExist
	note := func(info fs.FileInfo) {
		reply.Files = append(reply.Files, fileInfo{info.Name(), info.Size(), info.Mode(), info.ModTime()})
	}
	var info fs.FileInfo
	if files != nil && fs.ValidPath(question.Name) {
		info, err = fs.Stat(files, question.Name) // first, since opening a pipe would wait for a writer
	}
	switch {
	case err != nil:
	case question.Kind == kindStat || question.Kind == kindRead && info.IsDir():
		note(info)
	case question.Kind == kindList && info.IsDir():
		var entries []fs.DirEntry
		entries, err = fs.ReadDir(files, question.Name)
		for _, entry := range entries {
			reply.Files = append(reply.Files, fileInfo{Base: entry.Name(), Bits: entry.Type()})
		}
	case question.Kind == kindList || !info.Mode().IsRegular():
		err = errors.New("it is not that kind of file")
	case info.Size() > sizeLimit:
		err = fmt.Errorf("its %d bytes are %w of the script's memory", info.Size(), ErrLimit)
	default:
		note(info)
		contents, err = fs.ReadFile(files, question.Name)
	}
	if inPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = inPath.Err // the host's path is its own business
	}
	reply.Failure = failureOf(err)
	return reply, contents
}

// hostFiles is the request's Files, as the child sees them.
type hostFiles struct{ *child }

func (h hostFiles) ask(question kind, name string) (found []fileInfo, contents Buffer, err error) {
	h.turns.Lock()
	defer h.turns.Unlock()
	orExit(h.wire.send(header{Kind: question, Name: name}))
	reply, values, err := h.wire.receive(noLimit)
	orExit(err)
	if reply.Failure != nil {
		return nil, nil, &fs.PathError{Op: "open", Path: name, Err: reply.Failure.cause()}
	}
	return reply.Files, values[0].(Buffer), nil
}

func (h hostFiles) Stat(name string) (fs.FileInfo, error) {
	found, _, err := h.ask(kindStat, name)
	if err != nil {
		return nil, err
	}
	return found[0], nil
}

func (h hostFiles) Open(name string) (fs.File, error) {
	found, contents, err := h.ask(kindRead, name)
	if err != nil {
		return nil, err
	}
	return hostFile{bytes.NewReader(contents), found[0]}, nil
}

func (h hostFiles) ReadDir(name string) (entries []fs.DirEntry, err error) {
	found, _, err := h.ask(kindList, name)
	for _, info := range found {
		entries = append(entries, fs.FileInfoToDirEntry(info))
	}
	return entries, err
}

type hostFile struct {
	*bytes.Reader
	info fileInfo
}

func (f hostFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (hostFile) Close() error                 { return nil }

func (f fileInfo) Name() string       { return f.Base }
func (f fileInfo) Size() int64        { return f.Bytes }
func (f fileInfo) Mode() fs.FileMode  { return f.Bits }
func (f fileInfo) ModTime() time.Time { return f.Modified }
func (f fileInfo) IsDir() bool        { return f.Bits.IsDir() }
func (fileInfo) Sys() any             { return nil }
