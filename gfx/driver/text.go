package driver

// CellWidth is the width of a character of debug text, before scaling.
const CellWidth = 8

// TextGrid is a screen of debug text.
type TextGrid struct {
	Columns, Rows int
	// CellHeight is 16 or 8 pixels, and Scale magnifies a cell.
	CellHeight, Scale int
	// Cells has two bytes for each cell, by row from the top: a character of code
	// page 437, and an attribute whose low and high four bits index TextColors for
	// the foreground and the background.
	Cells []byte
}

// TextColors are the colours of debug text, as 0xRRGGBB. Index 0 is transparent.
var TextColors = [16]uint32{
	0, 0x3465A4, 0x4E9A06, 0x06989A, 0xCC0000, 0x75507B, 0xC4A000, 0xD3D7CF,
	0x555753, 0x729FCF, 0x8AE234, 0x34E2E2, 0xEF2929, 0xAD7FA8, 0xFCE94F, 0xEEEEEC,
}

// Row returns the cells of one row.
func (g *TextGrid) Row(y int) []byte { return g.Cells[2*y*g.Columns:][:2*g.Columns] }
