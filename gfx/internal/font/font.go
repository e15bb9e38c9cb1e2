// Package font makes the bitmaps of the debug text: code page 437 in cells eight
// pixels wide.
//
// ASCII comes from the public-domain X11 fixed font, and the other letters and
// symbols from Go Mono, both by way of golang.org/x/image. Blocks, shades and lines
// are computed, so that they meet their neighbours.
package font

import (
	"image"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/encoding/charmap"
)

const (
	// Glyphs is the number of characters.
	Glyphs = 256

	width, height = 8, 16
	baseline      = 12

	// pictures are what a VGA shows for the control characters.
	pictures = " ☺☻♥♦♣♠•◘○◙♂♀♪♫☼►◄↕‼¶§▬↨↑↓→←∟↔▲▼"
)

// Bitmaps returns, for each character in turn, a byte for each row from the top,
// whose highest bit is the leftmost pixel. The height is 16 or 8. Do not change them.
func Bitmaps(cellHeight int) []byte {
	if cellHeight == height {
		return tall()
	}
	return short()
}

var tall = sync.OnceValue(func() []byte {
	outlines, err := opentype.Parse(gomono.TTF)
	if err != nil {
		panic(err) // the font is compiled in
	}
	// At this size Go Mono advances by one cell.
	mono, err := opentype.NewFace(outlines, &opentype.FaceOptions{Size: width / 0.6, DPI: 72})
	if err != nil {
		panic(err)
	}
	bitmaps := make([]byte, Glyphs*height)
	for code := range Glyphs {
		rows := bitmaps[code*height:][:height]
		switch r := character(byte(code)); {
		case fillBlock(rows, r) || fillLines(rows, r):
		case code >= ' ' && code <= '~':
			draw(rows, basicfont.Face7x13, r)
		default:
			draw(rows, mono, r)
		}
	}
	return bitmaps
})

// shortRows says which rows of a letter make each row of its short form.
var shortRows = [height / 2][2]int{{0, 3}, {4, 5}, {6, 6}, {7, 7}, {8, 8}, {9, 10}, {11, 11}, {12, 13}}

var short = sync.OnceValue(func() []byte {
	bitmaps := make([]byte, Glyphs*height/2)
	for code := range Glyphs {
		r, from, rows := character(byte(code)), tall()[code*height:], bitmaps[code*height/2:][:height/2]
		if fillBlock(rows, r) || fillLines(rows, r) {
			continue
		}
		for y, span := range shortRows {
			if y > 0 && y+1 < len(rows) && from[span[1]] == 0 && from[span[1]+1] != 0 {
				y-- // keep the gap of an i or an exclamation mark
			}
			for _, row := range from[span[0] : span[1]+1] {
				rows[y] |= row
			}
		}
	}
	return bitmaps
})

func character(code byte) rune {
	switch {
	case code < ' ':
		return []rune(pictures)[code]
	case code == 0x7f:
		return '⌂'
	}
	return charmap.CodePage437.DecodeByte(code)
}

func draw(rows []byte, face font.Face, r rune) {
	const threshold = 0x70 // below half, or thin strokes break up
	cell := image.NewAlpha(image.Rect(0, 0, width, height))
	(&font.Drawer{Dst: cell, Src: image.Opaque, Face: face, Dot: fixed.P(0, baseline)}).DrawString(string(r))
	for i, coverage := range cell.Pix {
		if coverage >= threshold {
			rows[i/width] |= 0x80 >> (i % width)
		}
	}
}

// blocks has the even and odd rows of the upper half, then of the lower.
var blocks = map[rune][4]byte{
	'█': {0xff, 0xff, 0xff, 0xff}, '▀': {0xff, 0xff, 0, 0}, '▄': {0, 0, 0xff, 0xff},
	'▌': {0xf0, 0xf0, 0xf0, 0xf0}, '▐': {0x0f, 0x0f, 0x0f, 0x0f},
	'░': {0x11, 0x44, 0x11, 0x44}, '▒': {0x55, 0xaa, 0x55, 0xaa}, '▓': {0xdd, 0x77, 0xdd, 0x77},
}

func fillBlock(rows []byte, r rune) bool {
	pattern, isBlock := blocks[r]
	for y := range rows {
		rows[y] = pattern[2*y/len(rows)*2+y%2]
	}
	return isBlock
}

// lines says whether the arms up, down, left and right are absent, single or double.
var lines = map[rune]string{
	'│': "1100", '┤': "1110", '╡': "1120", '╢': "2210", '╖': "0210", '╕': "0120", '╣': "2220", '║': "2200",
	'╗': "0220", '╝': "2020", '╜': "2010", '╛': "1020", '┐': "0110", '└': "1001", '┴': "1011", '┬': "0111",
	'├': "1101", '─': "0011", '┼': "1111", '╞': "1102", '╟': "2201", '╚': "2002", '╔': "0202", '╩': "2022",
	'╦': "0222", '╠': "2202", '═': "0022", '╬': "2222", '╧': "1022", '╨': "2011", '╤': "0122", '╥': "0211",
	'╙': "2001", '╘': "1002", '╒': "0102", '╓': "0201", '╫': "2211", '╪': "1122", '┘': "1010", '┌': "0101",
}

// fillLines draws a double arm as a wide one with its middle taken out.
func fillLines(rows []byte, r rune) bool {
	arms, isLines := lines[r]
	x, y := width/2-1, len(rows)/2-1
	middles := [4]image.Rectangle{image.Rect(x, 0, x+1, y+1), image.Rect(x, y, x+1, len(rows)), image.Rect(0, y, x+1, y+1), image.Rect(x, y, width, y+1)}
	for i := range len(rows) * width {
		pixel, ink, gap := image.Pt(i%width, i/width), false, false
		for arm, weight := range arms {
			ink = ink || weight != '0' && pixel.In(middles[arm].Inset(int('1'-weight)))
			gap = gap || weight == '2' && pixel.In(middles[arm])
		}
		if ink && !gap {
			rows[pixel.Y] |= 0x80 >> pixel.X
		}
	}
	return isLines
}
