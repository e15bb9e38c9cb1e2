package texture

import (
	"bytes"
	"hash/crc32"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// The checksums are of what Basis Universal's decoders make of the same random blocks. The formats
// that a desktop device has are compared with one, in the tests folder.
func TestBlocksThatNoDeviceHas(t *testing.T) {
	const width, height = 256, 128
	for name, test := range map[string]struct {
		file     []byte
		checksum uint32
	}{
		"UASTC":      {ktx2Bytes(ktx2Fields{model: 166, width: width, height: height}, noise(width*height)), 0x8693bbb7},
		"UASTC sRGB": {ktx2Bytes(ktx2Fields{model: 166, transfer: 2, width: width, height: height}, noise(width*height)), 0x8abfc618},
		"PVRTC":      {glFile(0, 0, 0x8C02, 0, width, height, noise(width*height/2)...), 0x63f4db8a},
		"ATC":        {glFile(0, 0, 0x8C92, 0, width, height, noise(width*height/2)...), 0xe1d7376d},
		"EAC":        {glFile(0, 0, 0x9272, 0, width, height, noise(width*height)...), 0x454b6b8f},
	} {
		img, err := decoded(t, test.file, Options{}).RGBA8()
		require.NoError(t, err, name)
		assert.Equal(t, test.checksum, crc32.ChecksumIEEE(img.Data), name)
	}
}

func TestPVRTCOfTwoBits(t *testing.T) {
	reds := func(modulation, interpolated uint32) (row []byte) { // from black to white
		block := words(modulation, 0xFFFF8000|interpolated)
		img, err := decoded(t, glFile(0, 0, 0x8C01, 0, 16, 8, bytes.Repeat(block, 4)...), Options{}).Decompress()
		require.NoError(t, err)
		for x := range 8 {
			row = append(row, img.Data[4*(16+x)])
		}
		return row
	}
	// The second row stores weights of 0, 3, 5 and 8 eighths, between a row of 0 and one of 8.
	assert.Equal(t, []byte{0, 0, 255, 0, 0, 255, 255, 255}, reds(0x00FFE400, 0), "a bit for each pixel")
	assert.Equal(t, []byte{127, 0, 95, 95, 127, 159, 159, 255}, reds(0x00FFE400, 1), "four neighbours")
	assert.Equal(t, []byte{127, 0, 63, 95, 127, 159, 223, 255}, reds(0x00EFE401, 1), "left and right")
	assert.Equal(t, []byte{127, 0, 127, 95, 127, 159, 127, 255}, reds(0x00FFE401, 1), "above and below")
}

func compressedImage(format Format, width, height, depth int, signed bool, data func(size int) []byte) *Image {
	shape := Shape{Format: format, Width: width, Height: height, Depth: depth, Layers: 1, Mips: FullMipCount(width, height, depth)}
	img := owned(shape, data(shape.Size()))
	img.Signed = signed && format >= BC4 && format <= BC6H
	return img
}

// A slice of a level comes out as it does alone, and a clipped image as the corner of a whole one.
func TestDecompressAnyShape(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		format := Format(rapid.IntRange(int(BC1), int(ASTC12x12)).Filter(func(f int) bool { return Format(f).class() != pvrtc }).Draw(t, "format"))
		side := rapid.IntRange(1, 30)
		img := compressedImage(format, side.Draw(t, "width"), side.Draw(t, "height"), rapid.IntRange(1, 3).Draw(t, "depth"), rapid.Bool().Draw(t, "signed"), noise)
		plain, err := img.Decompress()
		require.NoError(t, err)
		require.Len(t, plain.Data, img.DecompressedSize())
		blockWidth, blockHeight, _ := format.Block()
		for i, s := range img.Surfaces {
			last := img.Bytes(s)[s.Size-s.Size/s.Depth:]
			whole, err := compressedImage(format, ceilDiv(s.Width, blockWidth)*blockWidth, ceilDiv(s.Height, blockHeight)*blockHeight, 1, img.Signed,
				func(size int) []byte { return append(slices.Clone(last), make([]byte, size)...) }).Decompress()
			require.NoError(t, err)
			row := plain.Format.RowSize(s.Width)
			require.Equal(t, appendRows(nil, whole.Data, row, plain.Format.RowSize(whole.Width), s.Height), plain.Bytes(plain.Surfaces[i])[(s.Depth-1)*row*s.Height:])
		}
	})
}

func TestLargeImagesAreTheSameOnAnyNumberOfCores(t *testing.T) {
	img := compressedImage(BC7, 1001, 515, 1, false, noise)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone, err := img.Decompress()
	require.NoError(t, err)
	runtime.GOMAXPROCS(5)
	together, err := img.Decompress()
	require.NoError(t, err)
	assert.True(t, bytes.Equal(alone.Data, together.Data))
}

func TestDecompressRefusals(t *testing.T) {
	_, err := compressedImage(PTC24, 8, 8, 1, false, noise).Decompress()
	assert.ErrorContains(t, err, "PTC24 cannot be decompressed")
	_, err = compressedImage(PTC14, 12, 8, 1, false, noise).Decompress()
	assert.ErrorContains(t, err, "powers of two")
}
