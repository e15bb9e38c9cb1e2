package pipeline

// PaletteSize is the number of colours that clears and texture borders can name.
const PaletteSize = 16

// Color is red, green, blue and alpha, from 0 to 1.
type Color = [4]float32

// RGBA converts 0xRRGGBBAA.
func RGBA(rgba uint32) Color {
	return Color{float32(rgba>>24) / 255, float32(rgba>>16&255) / 255, float32(rgba>>8&255) / 255, float32(rgba&255) / 255}
}
