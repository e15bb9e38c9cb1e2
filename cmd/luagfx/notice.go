package main

import (
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/opengl"
	"github.com/luagfx/luagfx/gfx/window"
)

// The background is 0xRRGGBBAA, and the rest index gfx.TextColors.
const (
	errorBackground, calmBackground = 0x401418ff, 0x202630ff
	yellow, white, grey             = 14, 15, 7
)

// A notice fills the window between runs: with an error, or with word that the script has ended.
// A nil one draws nothing.
type notice struct {
	window                      *window.Window
	renderer                    *gfx.Renderer
	background                  uint32
	heading, message, traceback string
	advice                      string
}

// newNotice returns nil, having said why, if it cannot draw.
func newNotice(w *window.Window, failure error, advice string) *notice {
	n := &notice{window: w, background: calmBackground, heading: "The script has ended.", advice: advice}
	if failure != nil {
		n.background, n.heading, n.message, n.traceback = errorBackground, "Error", failure.Error(), tracebackOf(failure)
	}
	driver, err := opengl.New(opengl.Options{Window: w.Context()})
	if err == nil {
		width, height := w.Size()
		n.renderer, err = gfx.New(driver, gfx.Config{Width: width, Height: height})
	}
	if err != nil {
		report(fmt.Errorf("cannot draw in the window: %w", err))
		return nil
	}
	return n
}

func (n *notice) draw() {
	if n == nil || n.renderer.Closed() {
		return
	}
	r := n.renderer
	width, height := n.window.Size()
	err := errors.Join(r.Reset(width, height, 0, 0), r.SetViewRect(0, 0, 0, width, height), r.SetViewClear(0, gfx.ClearColor, n.background, 1, 0),
		r.Encoder().Touch(0), r.SetDebug(gfx.DebugText), r.ClearText(0, false))
	for y, row := range n.layOut(r.TextSize()) {
		err = errors.Join(err, r.PrintText(margin, y, row.color, row.text))
	}
	_, frameErr := r.Frame()
	if err = errors.Join(err, frameErr); err != nil {
		report(fmt.Errorf("cannot draw in the window: %w", err))
		n.close()
	}
}

func (n *notice) close() {
	if n != nil && !n.renderer.Closed() {
		if err := n.renderer.Shutdown(); err != nil {
			report(err)
		}
	}
}

const margin = 2 // columns

type row struct {
	color uint8
	text  string
}

// layOut cuts what does not fit, but keeps the advice if there is any room for it.
func (n *notice) layOut(columns, rows int) []row {
	page := []row{{}}
	add := func(color uint8, text string) {
		if text != "" {
			for _, line := range wrap(text, max(columns-2*margin, 1), rows) {
				page = append(page, row{color, line})
			}
			page = append(page, row{})
		}
	}
	add(yellow, n.heading)
	add(white, n.message)
	add(grey, n.traceback)
	if room := max(rows-3, 6); len(page) > room+1 {
		page = append(page[:room-1], row{grey, "..."}, row{})
	}
	add(yellow, n.advice)
	return page
}

// wrap returns the first rows of a text in the debug font's code page. Control characters, which
// the font would read as commands, become question marks like all else that it lacks.
func wrap(text string, columns, rows int) (wrapped []string) {
	text = text[:min(len(text), 4*columns*rows)]
	for line := range strings.Lines(strings.ReplaceAll(text, "\t", "    ")) {
		line = encodeForFont(strings.TrimRight(line, "\r\n"))
		for len(line) > columns {
			end := strings.LastIndexByte(line[:columns], ' ') + 1
			if end < columns/2+1 {
				end = columns
			}
			wrapped, line = append(wrapped, line[:end]), line[end:]
		}
		wrapped = append(wrapped, line)
	}
	return wrapped[:min(len(wrapped), rows)]
}

func encodeForFont(text string) string {
	var encoded []byte
	for _, r := range text {
		code, ok := charmap.CodePage437.EncodeRune(r)
		if !ok || code < ' ' {
			code = '?'
		}
		encoded = append(encoded, code)
	}
	return string(encoded)
}
