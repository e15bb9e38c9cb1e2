// Package console keeps a screen of debug text.
package console

import (
	"strings"

	"github.com/luagfx/luagfx/gfx/driver"
)

// Console is a grid of characters that lasts from frame to frame. The zero value has no cells.
type Console struct {
	driver.TextGrid
	written bool
}

// Visible reports whether some cell may show.
func (c *Console) Visible() bool { return c.written }

// Clear fills the cells with blanks of an attribute.
func (c *Console) Clear(attribute uint8) {
	for cells := c.Cells; len(cells) > 0; cells = cells[2:] {
		cells[0], cells[1] = 0, attribute
	}
	c.written = attribute != 0
}

// Paste writes rows of width cells, which lie pitch bytes apart.
func (c *Console) Paste(x, y, width, height int, cells []byte, pitch int) {
	for row := 0; row < height && c.rest(x, y+row) != nil; row++ {
		copy(c.rest(x, y+row), cells[row*pitch:][:2*width])
	}
	c.written = true
}

// Fit gives the grid the cells of a back buffer, keeping those that remain.
func (c *Console) Fit(width, height, cellHeight, scale int) {
	old := *c
	c.Columns, c.Rows = max(width/scale/driver.CellWidth, 1), max(height/scale/cellHeight, 1)
	c.CellHeight, c.Scale = cellHeight, scale
	if c.Columns == old.Columns && c.Rows == old.Rows {
		return
	}
	c.Cells = make([]byte, 2*c.Columns*c.Rows)
	for y := range min(c.Rows, old.Rows) {
		copy(c.Row(y), old.Row(y))
	}
}

// rest returns the cells from x, y to the right edge: none if that is outside the grid.
func (c *Console) rest(x, y int) []byte {
	if x < 0 || x >= c.Columns || y < 0 || y >= c.Rows {
		return nil
	}
	return c.Row(y)[2*x:]
}

// Print writes into one row, up to the right edge or a zero byte, and follows colour escapes.
func (c *Console) Print(x, y int, attribute uint8, text string) {
	const escape = 0x1b
	current := attribute
	c.written = true
	for cells := c.rest(x, y); len(cells) > 0 && text != "" && text[0] != 0; {
		if text[0] == escape {
			current, text = readEscape(text[1:], attribute)
			continue
		}
		cells[0], cells[1] = text[0], current
		cells, text = cells[2:], text[1:]
	}
}

// readEscape reads "[fg;bgm" or "[0m", and returns the attribute that it stands for.
func readEscape(text string, own uint8) (uint8, string) {
	text, bracketed := strings.CutPrefix(text, "[")
	if !bracketed {
		return own, text
	}
	if rest, isReset := strings.CutPrefix(text, "0m"); isReset {
		return own, rest
	}
	foreground, text := readEscapeField(text, ';', own&15)
	background, text := readEscapeField(text, 'm', own>>4)
	return background<<4 | foreground, text
}

func readEscapeField(text string, end byte, fallback uint8) (uint8, string) {
	length := strings.IndexByte(text[:min(len(text), 3)], end)
	if length < 0 {
		return fallback, text
	}
	var value uint8
	for _, digit := range []byte(text[:length]) {
		if digit < '0' || digit > '9' {
			break
		}
		value = 10*value + digit - '0'
	}
	return value & 15, text[length+1:]
}
