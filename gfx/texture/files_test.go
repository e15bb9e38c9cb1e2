package texture

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/jpeg"
	"image/png"
	"slices"
)

// These write files field by field, at the offsets of the specifications, not through the
// decoder's own header types.

func words(values ...uint32) []byte {
	var out []byte
	for _, value := range values {
		out = binary.LittleEndian.AppendUint32(out, value)
	}
	return out
}

func fourCC(code string) uint32 { return binary.LittleEndian.Uint32([]byte(code)) }

type at map[int]uint32

// ddsFile has a header with the given fields, by byte offset, followed by the rest.
func ddsFile(width, height uint32, fields at, rest ...[]byte) []byte {
	header := make([]byte, 128)
	copy(header, slices.Concat([]byte("DDS "), words(124, 0, height, width)))
	for offset, value := range fields {
		binary.LittleEndian.PutUint32(header[offset:], value)
	}
	return append(header, slices.Concat(rest...)...)
}

func ktxFile(internal, width, height, layers, faces, mips uint32, rest ...[]byte) []byte {
	header := words(0x04030201, 0, 1, 0, internal, 0, width, height, 0, layers, faces, mips, 8)
	return slices.Concat([]byte("\xabKTX 11\xbb\r\n\x1a\n"), header, []byte("metadata"), slices.Concat(rest...))
}

func pvrFile(format string, width, height, faces, mips uint32, pixels []byte) []byte {
	return slices.Concat([]byte("PVR\x03"), words(0), []byte(format), words(0, 0, height, width, 1, 1, faces, mips, 0), pixels)
}

func pngFile(picture image.Image) []byte {
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		panic(err)
	}
	return file.Bytes()
}

func jpegFile(picture image.Image) []byte {
	var file bytes.Buffer
	if err := jpeg.Encode(&file, picture, &jpeg.Options{Quality: 100}); err != nil {
		panic(err)
	}
	return file.Bytes()
}

func tgaFile(kind, bits, descriptor byte, palette []byte, body ...byte) []byte {
	header := []byte{1, min(byte(len(palette)), 1), kind, 0, 0, byte(len(palette) / 3), 0, 24, 0, 0, 0, 0, 2, 0, 2, 0, bits, descriptor}
	return slices.Concat(header, []byte("n"), palette, body)
}

// bmpFile has one column of 24-bit pixels, from the bottom.
func bmpFile(pixels ...uint32) []byte {
	height := uint32(len(pixels))
	return slices.Concat([]byte("BM"), words(54+4*height, 0, 54, 40, 1, height, 24<<16|1, 0, 0, 0, 0, 0, 0), words(pixels...))
}

// ramp returns the bytes 0, 1, 2…, so that a byte tells where it came from.
func ramp(size int) []byte {
	out := make([]byte, size)
	for i := range out {
		out[i] = byte(i)
	}
	return out
}

func goodFiles() map[string][]byte {
	return map[string][]byte{
		"dds cube":   ddsFile(5, 5, at{28: 3, 80: 4, 84: fourCC("DXT1"), 108: 0x400000, 112: 0xFE00}, ramp(6*48)),
		"dds array":  ddsFile(2, 1, at{80: 4, 84: fourCC("DX10")}, words(29, 3, 0, 3, 0), ramp(24)),
		"dds volume": ddsFile(2, 2, at{24: 2, 28: 2, 80: 4, 84: 111, 108: 0x400000, 112: 0x200000}, ramp(18)),
		"dds bgr":    ddsFile(2, 1, at{80: 0x40, 88: 24, 92: 0xFF0000, 96: 0xFF00, 100: 0xFF}, ramp(6)),
		"ktx cube":   ktxFile(0x8058, 2, 2, 0, 6, 2, words(16), ramp(96), words(4), ramp(24)),
		"ktx padded": ktxFile(0x8229, 3, 2, 0, 1, 2, words(8), ramp(8), words(4), []byte{9, 0, 0, 0}),
		"ktx tight":  ktxFile(0x8229, 3, 2, 1, 0, 2, words(6), ramp(6), words(1), []byte{9}),
		"pvr":        pvrFile("rgba\x08\x08\x08\x08", 2, 2, 6, 2, ramp(120)),
		"tga":        tgaFile(2, 24, 0, nil, ramp(12)...),
		"tga runs":   tgaFile(9, 8, 0x20, ramp(6), 0x82, 1, 0, 0),
		"bmp":        bmpFile(0x010203, 0x040506),
		"png":        pngFile(image.NewNRGBA(image.Rect(0, 0, 5, 3))),
		"jpeg":       jpegFile(image.NewGray(image.Rect(0, 0, 9, 9))),
	}
}
