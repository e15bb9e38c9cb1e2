package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/internal/picture"
	"github.com/luagfx/luagfx/isolate"
	"github.com/luagfx/luagfx/lua"
)

type isolateFlags struct {
	Isolate bool    `help:"Run a script that you do not trust in a process of its own. It can read only its folder, and has 256M of memory by default."`
	Timeout timeout `placeholder:"TIME" help:"With --isolate, fail after this long, such as 500ms or 10s."`
}

type timeout time.Duration

// UnmarshalText takes a bare number as seconds.
func (t *timeout) UnmarshalText(text []byte) error {
	word := string(text)
	if _, err := strconv.ParseFloat(word, 64); err == nil {
		word += "s"
	}
	limit, err := time.ParseDuration(word)
	if err != nil || limit <= 0 {
		return fmt.Errorf("expected a time such as 500ms or 10s, got %q", text)
	}
	*t = timeout(limit)
	return nil
}

func (c *runCommand) runIsolated(words []string) (err error) {
	switch {
	case !c.Isolate:
		return errors.New("--timeout needs --isolate: only a process of its own can be stopped in the middle of a draw")
	case c.Watch || c.Interactive || c.Profile != "" || c.TraceBuffers != "" || len(c.Library) > 0:
		return errors.New("--isolate cannot be used with --watch, --profile, --trace-buffers, -l or the prompt")
	}
	request, err := c.request(words)
	if err != nil {
		return err
	}
	ctx := untilSignal()
	if limit := time.Duration(c.Timeout); limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, limit, fmt.Errorf("timed out after %v", limit))
		defer cancel()
	}
	if c.Record != "" {
		recording := picture.Record(string(c.Record))
		request.OnFrame = recording.Add
		defer func() { err = cmp.Or(err, recording.Close()) }()
	}
	result, err := isolate.Run(ctx, isolate.Options{Renderer: luagfx.Renderer(c.Renderer), MemoryLimit: int64(c.MemoryLimit)}, request)
	if exit, ok := errors.AsType[*lua.ExitError](err); ok {
		return exitStatus(exit.Code)
	}
	if err == nil && c.Screenshot != "" {
		err = picture.Save(string(c.Screenshot), result.Picture)
	}
	return err
}

func (c *runCommand) request(words []string) (isolate.Request, error) {
	request := isolate.Request{
		Width: c.Size.width, Height: c.Size.height, Frames: int(c.Frames), Screenshot: c.Screenshot != "", Transparent: c.Transparent,
		Windows: !c.Headless, DiscardValues: true, Stdout: os.Stdout, Stderr: os.Stderr,
	}
	if c.Warnings {
		request.Source = `warn "@on" `
	}
	for _, chunk := range c.Execute {
		request.Source += "do " + chunk + "\nend "
	}
	if len(words) == 0 {
		return request, nil
	}
	for _, word := range words[1:] {
		request.Args = append(request.Args, word)
	}
	if words[0] == "-" {
		source, err := io.ReadAll(os.Stdin)
		request.Source += string(source) + "\n"
		return request, err
	}
	// A root keeps links from leading out of the folder. It stays open as long as the command runs.
	folder, err := os.OpenRoot(filepath.Dir(words[0]))
	if err != nil {
		return request, err
	}
	request.Files, request.Script = folder.FS(), filepath.Base(words[0])
	return request, nil
}
