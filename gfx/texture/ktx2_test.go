package texture

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"testing"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// byLevel returns all pixels in the order of a KTX file.
func byLevel(img *Image) (pixels []byte) {
	for _, s := range slices.SortedStableFunc(slices.Values(img.Surfaces), func(a, b Surface) int { return cmp.Compare(a.Mip, b.Mip) }) {
		pixels = append(pixels, img.Bytes(s)...)
	}
	return pixels
}

func TestBasisUniversalMatchesItsOwnTranscoder(t *testing.T) {
	for _, test := range []struct {
		name, shape string
		srgb        bool
		checksum    uint32
	}{
		{"etc1s-alpha-mips", "45x70 RGBA8 with 7 mips", true, 0xb7e2d67a},
		{"etc1s-cube", "16x16 RGBA8 cube map with 5 mips", false, 0x558fbb78},
		{"etc1s-video", "16x16 RGBA8 in 4 layers", true, 0xe5af086d},
		{"etc1s-grey", "18x10 RGBA8", true, 0x17668ff5},
		{"uastc-zstd-mips", "35x19 RGBA8 with 6 mips", false, 0xb8d20049},
	} {
		file := testdata(test.name + ".ktx2")
		img := decoded(t, file, Options{})
		assert.Equal(t, test.shape, img.String())
		assert.Equal(t, test.srgb, img.SRGB, test.name)
		assert.Equal(t, test.checksum, crc32.ChecksumIEEE(byLevel(img)), test.name)
		assert.Equal(t, len(img.Data), DecodedSize(file, Options{}), test.name)
	}
}

func TestBasisUniversalKeepsGreenInAlpha(t *testing.T) {
	solid := append(binary.LittleEndian.AppendUint64(nil, 0xCC333333<<5|0x17), make([]byte, 8)...)
	img := decoded(t, ktx2Bytes(ktx2Fields{model: 166, channel: 5, width: 1}, solid), Options{})
	assert.InDeltaSlice(t, []float32{0.2, 0.8, 0, 1}, sampled(t, img), 1e-6)
}

func supercompressed(t require.TestingT, scheme uint32, level []byte) []byte {
	switch scheme {
	case 2:
		return zstd.EncodeTo(nil, level)
	case 3:
		var packed bytes.Buffer
		writer := zlib.NewWriter(&packed)
		_, err := writer.Write(level)
		require.NoError(t, cmp.Or(err, writer.Close()))
		return packed.Bytes()
	}
	return level
}

func TestKTX2OfAnyShapeAndScheme(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := ktx2Fields{format: 16, width: rapid.Uint32Range(1, 9).Draw(t, "width"), scheme: rapid.SampledFrom([]uint32{0, 2, 3}).Draw(t, "scheme")}
		switch rapid.IntRange(0, 2).Draw(t, "kind") {
		case 0:
			f.height, f.layers = rapid.Uint32Max(9).Draw(t, "height"), rapid.Uint32Max(3).Draw(t, "layers")
		case 1:
			f.height, f.faces, f.layers = f.width, 6, rapid.Uint32Max(2).Draw(t, "layers")
		default:
			f.height, f.depth = rapid.Uint32Range(1, 9).Draw(t, "height"), rapid.Uint32Range(1, 9).Draw(t, "depth")
		}
		var want []byte
		var levels [][]byte
		for mip := range rapid.IntRange(1, FullMipCount(int(f.width), int(f.height), int(f.depth))).Draw(t, "mips") {
			level := noise(int(2*max(f.width>>mip, 1)*max(f.height>>mip, 1)*max(f.depth>>mip, 1)*max(f.layers, 1)*max(f.faces, 1)) + mip)[mip:]
			want, levels = append(want, level...), append(levels, supercompressed(t, f.scheme, level))
		}
		img := decoded(t, ktx2Bytes(f, levels...), Options{})
		assert.Equal(t, want, byLevel(img))
		assert.Equal(t, f.scheme == 0, img.Borrowed)
	})
}

func TestALevelMustInflateToItsSize(t *testing.T) {
	for _, scheme := range []uint32{2, 3} {
		for _, size := range []int{15, 17, 1 << 20} {
			_, err := Decode(ktx2Bytes(ktx2Fields{format: 9, width: 4, height: 4, scheme: scheme}, supercompressed(t, scheme, make([]byte, size))), Options{})
			assert.ErrorContains(t, err, "mip level 0", "scheme %d, %d bytes", scheme, size)
		}
	}
}
