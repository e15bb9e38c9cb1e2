package isolate

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"sync"
	"time"

	"github.com/luagfx/luagfx/lua"
)

// job is a request on its way.
type job struct {
	Request
	ctx  context.Context
	args []any
	done chan error

	sync.Mutex
	result Result
	over   bool // Run has returned
}

// update reports whether the caller is still waiting.
func (j *job) update(change func(*Result)) bool {
	j.Lock()
	defer j.Unlock()
	if !j.over {
		change(&j.result)
	}
	return !j.over
}

func (j *job) finish() Result {
	j.Lock()
	defer j.Unlock()
	j.over = true
	return j.result
}

func (j *job) print(stream kind, text []byte) (err error) {
	to := j.Stdout
	if stream == kindStderr {
		to = j.Stderr
	}
	if to != nil {
		_, err = to.Write(text)
	} else {
		j.update(func(r *Result) { r.Output = append(r.Output, text...) })
	}
	return err
}

func (j *job) errorOf(f *failure) error {
	if f == nil {
		return nil
	}
	message, cause := f.Message, f.cause()
	if errors.Is(cause, errCancelled) && j.ctx.Err() != nil {
		cause = context.Cause(j.ctx)
		message = cause.Error()
	}
	return scriptError{&lua.Error{Value: lua.String(message), Message: message, Traceback: f.Traceback}, cause}
}

// serve answers a job, and reports whether the child did, and so may get another.
func (p *process) serve(open context.Context, j *job) (answered bool) {
	p.served++
	outcome := make(chan error, 1)
	var finished bool
	go func() {
		var err error
		finished, err = p.converse(j)
		outcome <- err
	}()
	var reason error
	select {
	case err := <-outcome:
		j.done <- err
		return finished
	case <-open.Done():
		reason = ErrClosed
	case <-j.ctx.Done():
		_ = binary.Write(p.lifeline, binary.LittleEndian, p.served) // if it is dead, the pipes say so
		select {
		case err := <-outcome:
			j.done <- err
			return finished
		case <-time.After(stopGrace):
			reason = fmt.Errorf("%w while the script waited for the graphics driver or the host, so its process was killed", context.Cause(j.ctx))
		}
	}
	p.kill()
	select {
	case <-outcome:
	case <-time.After(killGrace):
	}
	j.done <- reason
	return false
}

// converse sends the request, and serves the child until that has finished or failed.
func (p *process) converse(j *job) (finished bool, err error) {
	r := &run{
		Options: *p.options, Number: p.served, Source: j.Source, Script: j.Script, Width: j.Width, Height: j.Height, Frames: j.Frames,
		Screenshot: j.Screenshot, Transparent: j.Transparent, Windows: j.Windows, AllFrames: j.OnFrame != nil,
		HasFiles: j.Files != nil, DiscardValues: j.DiscardValues,
	}
	broken := p.wire.send(header{Kind: kindRun, Run: r}, j.args...)
	for printed := int64(0); broken == nil && err == nil; {
		var h header
		var values []any
		h, values, broken = p.wire.receive(max(p.options.ResultLimit, 4*int64(p.options.PixelLimit), maxOutputPiece) + valueSize)
		if broken != nil || !j.update(func(*Result) {}) {
			break
		}
		switch h.Kind {
		case kindDone:
			return true, j.errorOf(h.Failure)
		case kindValues:
			j.update(func(r *Result) { r.Values = values })
		case kindPicture:
			j.update(func(r *Result) { r.Picture = pictureOf(h, values) })
		case kindStdout, kindStderr:
			text := firstBuffer(values)
			room := p.options.OutputLimit - printed
			printed += int64(len(text))
			if err = j.print(h.Kind, text[:min(int64(len(text)), room)]); err == nil && printed > p.options.OutputLimit {
				err = fmt.Errorf("the script's output is %w of %d bytes", ErrLimit, p.options.OutputLimit)
			}
		case kindFrame:
			if err = errProtocol; j.OnFrame != nil && pictureOf(h, values) != nil {
				err = j.OnFrame(pictureOf(h, values), h.Time)
			}
		default:
			reply, contents := answer(j.Files, h, p.options.MemoryLimit)
			broken = p.wire.send(reply, contents)
		}
	}
	if err == nil {
		err = p.causeOfDeath()
	}
	return false, err
}

func firstBuffer(values []any) (bytes Buffer) {
	if len(values) > 0 {
		bytes, _ = values[0].(Buffer)
	}
	return bytes
}

// pictureOf returns nil if the message has none.
func pictureOf(h header, values []any) *image.NRGBA {
	pixels := firstBuffer(values)
	if h.Width < 1 || h.Height < 1 || len(pixels)/4/h.Width != h.Height {
		return nil
	}
	return &image.NRGBA{Pix: pixels, Stride: 4 * h.Width, Rect: image.Rect(0, 0, h.Width, h.Height)}
}
