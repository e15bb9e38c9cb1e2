package picture

// Package png tries five filters on every row and compresses with the standard deflate, which makes
// saving slower than drawing. One filter and a faster deflate take a third to a seventh of its time, for
// files up to a quarter larger; see BenchmarkEncodePNG.

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"

	"github.com/klauspost/compress/zlib"
)

// writePNG takes rows of RGBA, with big-endian channels of one or two bytes. It leaves alpha out if all is opaque.
func writePNG(w io.Writer, pixels []byte, width, height, channelSize int) error {
	const rgb, rgba, paethFilter = 2, 6, 4
	if len(pixels) == 0 {
		return errors.New("the picture is empty")
	}
	pixelSize, colorType := 4*channelSize, byte(rgba)
	if isOpaque(pixels, channelSize) {
		pixelSize, colorType = 3*channelSize, rgb
	}
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(width)), uint32(height))
	_, err := io.WriteString(w, "\x89PNG\r\n\x1a\n")
	if err == nil {
		_, err = chunkWriter{w, "IHDR"}.Write(append(header, byte(8*channelSize), colorType, 0, 0, 0))
	}
	if err != nil {
		return err
	}

	chunks := bufio.NewWriterSize(chunkWriter{w, "IDAT"}, 1<<16)
	compressor := zlib.NewWriter(chunks)
	// Rows start with a pixel of zeros, which the filter sees to the left of the first.
	above, row, filtered := make([]byte, (width+1)*pixelSize), make([]byte, (width+1)*pixelSize), make([]byte, 1+width*pixelSize)
	filtered[0] = paethFilter
	for source := range slices.Chunk(pixels, 4*channelSize*width) {
		packRow(row[pixelSize:], source, pixelSize, 4*channelSize)
		paeth(filtered[1:], row[pixelSize:], row, above[pixelSize:], above)
		if _, err := compressor.Write(filtered); err != nil {
			return err
		}
		above, row = row, above
	}
	if err := cmp.Or(compressor.Close(), chunks.Flush()); err != nil {
		return err
	}
	_, err = chunkWriter{w, "IEND"}.Write(nil)
	return err
}

func isOpaque(pixels []byte, channelSize int) bool {
	for i := 3 * channelSize; i < len(pixels); i += 4 * channelSize {
		if pixels[i]&pixels[i+channelSize-1] != 0xff {
			return false
		}
	}
	return true
}

func packRow(row, source []byte, size, sourceSize int) {
	if size == sourceSize {
		copy(row, source)
		return
	}
	for ; len(row) > 0; row, source = row[size:], source[sourceSize:] {
		for i := 0; i < size; i += 3 {
			*(*[3]byte)(row[i:]) = [3]byte(source[i:])
		}
	}
}

// paeth subtracts from each byte the neighbour that is nearest to left + above - corner.
func paeth(filtered, row, left, above, corner []byte) {
	row, left, above, corner = row[:len(filtered)], left[:len(filtered)], above[:len(filtered)], corner[:len(filtered)]
	for i := range filtered {
		a, b, c := int(left[i]), int(above[i]), int(corner[i])
		nearest, distance := a, abs(b-c)
		if d := abs(a - c); d < distance {
			nearest, distance = b, d
		}
		if abs(a+b-2*c) < distance {
			nearest = c
		}
		filtered[i] = row[i] - byte(nearest)
	}
}

// chunkWriter makes a chunk of each write.
type chunkWriter struct {
	w    io.Writer
	kind string
}

func (c chunkWriter) Write(data []byte) (int, error) {
	chunk := slices.Concat(binary.BigEndian.AppendUint32(nil, uint32(len(data))), []byte(c.kind), data)
	if _, err := c.w.Write(binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))); err != nil {
		return 0, err
	}
	return len(data), nil
}
