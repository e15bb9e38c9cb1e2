package texture

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"image"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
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
	return append(patched(header, fields), slices.Concat(rest...)...)
}

func ktxFile(internal, width, height, layers, faces, mips uint32, rest ...[]byte) []byte {
	header := words(0x04030201, 0, 1, 0, internal, 0, width, height, 0, layers, faces, mips, 8)
	return slices.Concat([]byte("\xabKTX 11\xbb\r\n\x1a\n"), header, []byte("metadata"), slices.Concat(rest...))
}

// glFile is a little-endian KTX of one level, with the fields that describe its pixels.
func glFile(kind, format, internal, base, width, height uint32, pixels ...byte) []byte {
	header := words(0x04030201, kind, 1, format, internal, base, width, height, 0, 0, 1, 1, 0, uint32(len(pixels)))
	return slices.Concat([]byte("\xabKTX 11\xbb\r\n\x1a\n"), header, pixels)
}

type ktx2Fields struct {
	format, width, height, depth, layers, faces, scheme uint32
	model, transfer, channel                            byte
	swizzle                                             string
}

func ktx2Bytes(f ktx2Fields, levels ...[]byte) []byte {
	descriptor := slices.Concat(words(44, 0, 40<<16|2), []byte{f.model, 1, f.transfer, 0}, make([]byte, 15), []byte{f.channel}, make([]byte, 12))
	metadata := slices.Concat(words(13), []byte("KTXwriter\x00go\x00\x00\x00\x00"))
	if f.swizzle != "" {
		metadata = slices.Concat(metadata, words(16), []byte("KTXswizzle\x00"+f.swizzle+"\x00"))
	}
	start := uint32(80 + 24*len(levels))
	file := slices.Concat([]byte("\xabKTX 20\xbb\r\n\x1a\n"), words(f.format, 1, f.width, f.height, f.depth, f.layers, max(f.faces, 1),
		uint32(len(levels)), f.scheme, start, 44, start+44, uint32(len(metadata)), 0, 0, 0, 0))
	offset := start + 44 + uint32(len(metadata))
	for _, level := range levels {
		file = append(file, words(offset, 0, uint32(len(level)), 0, 0, 0)...)
		offset += uint32(len(level))
	}
	return slices.Concat(file, descriptor, metadata, slices.Concat(levels...))
}

func hdrFile(size string, rows ...byte) []byte {
	return append([]byte("#?RADIANCE\n# a comment\nFORMAT=32-bit_rle_rgbe\n\n"+size+"\n"), rows...)
}

// patched returns a copy of a file with other words at some offsets.
func patched(file []byte, fields at) []byte {
	file = slices.Clone(file)
	for offset, value := range fields {
		binary.LittleEndian.PutUint32(file[offset:], value)
	}
	return file
}

func testdata(name string) []byte {
	file, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		panic(err)
	}
	return file
}

// noise returns bytes that any language can repeat: the hashes of 0, 1, 2…
func noise(size int) (out []byte) {
	for i := uint32(0); len(out) < size; i++ {
		sum := sha256.Sum256(words(i))
		out = append(out, sum[:]...)
	}
	return out[:size]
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

// bmpWith has a header of the given size, followed by masks or a palette, and then the pixels.
func bmpWith(headerSize, width, height, bits, compression uint32, tables []byte, pixels ...byte) []byte {
	start := 54 + uint32(len(tables))
	return slices.Concat([]byte("BM"), words(0, 0, start, headerSize, width, height, bits<<16|1, compression, 0, 0, 0, 0, 0), tables, pixels)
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
		"bmp runs":   bmpWith(40, 5, 2, 4, 2, ramp(16), 2, 0x12, 0, 3, 0x30, 0x10, 0, 2, 0, 0, 0, 0, 0, 2, 3, 0, 1, 0x20, 0, 1),
		"bmp masks":  bmpWith(56, 2, 1, 16, 3, words(0xF00, 0xF0, 0xF, 0xF000), 0x23, 0x41, 0, 0),
		"ktx bgr":    glFile(0x1401, 0x80E0, 0x8051, 0x1907, 1, 2, ramp(8)...),
		"ktx2":       ktx2Bytes(ktx2Fields{format: 43, width: 2, height: 2, layers: 2}, ramp(32), ramp(8)),
		"ktx2 etc1s": testdata("etc1s-alpha-mips.ktx2"),
		"ktx2 uastc": testdata("uastc-zstd-mips.ktx2"),
		"hdr":        hdrFile("+Y 2 +X 2", 1, 2, 3, 130, 1, 1, 1, 1, 4, 5, 6, 120, 7, 8, 9, 0),
		"hdr runs":   hdrFile("-Y 1 +X 8", 2, 2, 0, 8, 136, 1, 3, 1, 2, 3, 133, 4, 136, 0, 136, 200),
		"jpeg 3x1":   testdata("3x1.jpg"),
		"png":        pngFile(image.NewNRGBA(image.Rect(0, 0, 5, 3))),
		"jpeg":       jpegFile(image.NewGray(image.Rect(0, 0, 9, 9))),
	}
}
