package picture

import (
	"bytes"
	"image"
	"image/draw"
	"image/gif"
	"io"
	"math"

	"github.com/luagfx/luagfx/internal/wholefile"
)

// animation streams a GIF file. Package gif wants all frames at once, so each is encoded as a file
// of its own, whose middle is copied.
type animation struct {
	frames  chan timedFrame
	done    chan struct{}
	failure error // set before done closes
}

type timedFrame struct {
	*image.NRGBA
	time float64
}

const (
	gifHeaderSize = 13
	gifLoop       = "\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
	gifTrailer    = ";"
	// Delays are in hundredths of a second, and viewers take one below 2 for 10.
	shortestDelay = 2
)

func newAnimation(path string) *animation {
	a := &animation{frames: make(chan timedFrame, 2), done: make(chan struct{})}
	go func() {
		defer close(a.done)
		a.failure = wholefile.Write(path, a.encode)
	}()
	return a
}

func (a *animation) Add(frame *image.NRGBA, time float64) error {
	select {
	case a.frames <- timedFrame{frame, time}:
		return nil
	case <-a.done:
		return a.failure
	}
}

func (a *animation) Close() error {
	close(a.frames)
	<-a.done
	return a.failure
}

func (a *animation) encode(w io.Writer) error {
	frame, more := <-a.frames
	if !more {
		return errNoFrames
	}
	var (
		one      bytes.Buffer
		reducer  quantizer
		screen   = frame.Rect
		delay    = shortestDelay
		preamble = gifLoop
	)
	for more {
		single := gif.GIF{Image: []*image.Paletted{reducer.reduce(fitted(frame.NRGBA, screen))}, Disposal: []byte{gif.DisposalBackground}}
		shown := math.Round(100 * frame.time)
		if frame, more = <-a.frames; more {
			delay = int(min(max(math.Round(100*frame.time)-shown, shortestDelay), math.MaxUint16))
		}
		single.Delay = []int{delay}
		one.Reset()
		if err := gif.EncodeAll(&one, &single); err != nil {
			return err
		}
		part := one.Bytes()[gifHeaderSize : one.Len()-len(gifTrailer)]
		if preamble != "" {
			part, preamble = bytes.Join([][]byte{one.Bytes()[:gifHeaderSize], part}, []byte(preamble)), ""
		}
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	_, err := io.WriteString(w, gifTrailer)
	return err
}

// fitted crops or pads the frame of a window that has been resized, since a GIF has one size.
func fitted(frame *image.NRGBA, screen image.Rectangle) *image.NRGBA {
	if frame.Rect == screen {
		return frame
	}
	resized := image.NewNRGBA(screen)
	draw.Draw(resized, screen, frame, image.Point{}, draw.Src)
	return resized
}
