package texture

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

const (
	ktx2Magic      = "\xabKTX 20\xbb\r\n\x1a\n"
	ktx2HeaderSize = 80
	ktx2LevelSize  = 24
)

// The schemes that compress a whole mip level.
const (
	ktx2Plain = iota
	ktx2BasisLZ
	ktx2Zstandard
	ktx2Zlib
)

// ktx2Ratios has the most that a scheme can shrink its data.
var ktx2Ratios = [...]int{ktx2Plain: 1, ktx2Zstandard: 128 << 10 / 4, ktx2Zlib: 1032}

type ktx2Header struct {
	_                    [len(ktx2Magic)]byte
	Format, _            uint32
	Dimensions           dimensions
	Scheme               uint32
	Descriptor, Metadata struct{ Offset, Size uint32 }
	Global               struct{ Offset, Size uint64 }
}

// ktx2File is a file whose sections have been found, and are large enough for the shape.
type ktx2File struct {
	*stored
	scheme  uint32
	global  []byte
	levels  [][]byte
	offsets []int // of the levels
}

func measureKTX2(file []byte) (Shape, error) {
	k, err := readKTX2(file)
	if err != nil {
		return Shape{}, err
	}
	return k.after(Options{SRGB: k.srgb}), nil
}

func decodeKTX2(file []byte) (*Image, error) {
	k, err := readKTX2(file)
	if err != nil {
		return nil, err
	}
	switch k.scheme {
	case ktx2BasisLZ:
		return k.decodeETC1S()
	case ktx2Plain:
		for mip, offset := range k.offsets {
			k.placeLevel(mip, offset)
		}
		return k.image(file, true), nil
	}
	data, start := make([]byte, k.storedSize()), 0
	for mip, level := range k.levels {
		end := k.placeLevel(mip, start)
		if err := inflate(data[start:end:end], level, k.scheme); err != nil {
			return nil, fmt.Errorf("mip level %d: %w", mip, err)
		}
		start = end
	}
	return k.image(data, false), nil
}

func readKTX2(file []byte) (*ktx2File, error) {
	var h ktx2Header
	if _, err := binary.Decode(file, binary.LittleEndian, &h); err != nil {
		return nil, shortHeader(file, ktx2HeaderSize)
	}
	if h.Scheme > ktx2Zlib {
		return nil, fmt.Errorf("supercompression scheme %d is not supported (expected BasisLZ, Zstandard, zlib or none)", h.Scheme)
	}
	descriptor, err1 := section(file, "format descriptor", uint64(h.Descriptor.Offset), uint64(h.Descriptor.Size))
	metadata, err2 := section(file, "metadata", uint64(h.Metadata.Offset), uint64(h.Metadata.Size))
	global, err3 := section(file, "codebook", h.Global.Offset, h.Global.Size)
	if err := cmp.Or(err1, err2, err3); err != nil {
		return nil, err
	}
	pixels, err := h.encoding(descriptor)
	if err != nil {
		return nil, err
	}
	swizzle := Swizzle(ktx2Value(metadata, "KTXswizzle"))
	if err := swizzle.check(); err != nil {
		return nil, err
	}
	k := &ktx2File{scheme: h.Scheme, global: global}
	if k.stored, err = h.Dimensions.stored(pixels.through(swizzle)); err != nil {
		return nil, err
	}
	return k, k.findLevels(file)
}

func (k *ktx2File) findLevels(file []byte) error {
	if want := ktx2HeaderSize + k.Mips*ktx2LevelSize; len(file) < want {
		return shortHeader(file, want)
	}
	for mip := range k.Mips {
		entry := file[ktx2HeaderSize+mip*ktx2LevelSize:]
		offset := binary.LittleEndian.Uint64(entry)
		level, err := section(file, fmt.Sprint("mip level ", mip), offset, binary.LittleEndian.Uint64(entry[8:]))
		if err != nil {
			return err
		}
		if need := k.surfaceSize(mip) * k.images(); k.scheme != ktx2BasisLZ && need > len(level)*ktx2Ratios[k.scheme] {
			return fmt.Errorf("mip level %d of %v needs %d bytes, which its %d cannot hold", mip, k.Shape, need, len(level))
		}
		k.levels, k.offsets = append(k.levels, level), append(k.offsets, int(offset))
	}
	return nil
}

func section(file []byte, name string, offset, size uint64) ([]byte, error) {
	switch have := uint64(len(file)); {
	case size == 0:
		return nil, nil
	case offset > have || size > have-offset:
		return nil, fmt.Errorf("the file is cut short: its %s takes %d bytes from byte %d, and it has %d", name, size, offset, have)
	}
	return file[offset:][:size], nil
}

// ktx2Value returns the text that the metadata has for a key, if any.
func ktx2Value(metadata []byte, key string) string {
	for len(metadata) >= 4 {
		size, rest := int(binary.LittleEndian.Uint32(metadata)), metadata[4:]
		if value, ok := bytes.CutPrefix(rest[:min(size, len(rest))], []byte(key+"\x00")); ok {
			return string(bytes.TrimRight(value, "\x00"))
		}
		metadata = rest[min(align4(size), len(rest)):]
	}
	return ""
}

// zstandard never writes past the capacity that it is given, and starts no goroutine.
var zstandard = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderConcurrency(0))
})

// inflate fills out, whose capacity is its length.
func inflate(out, in []byte, scheme uint32) error {
	if scheme == ktx2Zlib {
		stream, err := zlib.NewReader(bytes.NewReader(in))
		if err != nil {
			return err
		}
		if _, err := io.ReadFull(stream, out); err != nil {
			return err
		}
		if _, err := io.ReadFull(stream, make([]byte, 1)); !errors.Is(err, io.EOF) { // the end has the checksum
			return cmp.Or(err, fmt.Errorf("it holds more than %d bytes", len(out)))
		}
		return nil
	}
	decoder, err := zstandard()
	if err != nil {
		return err
	}
	inflated, err := decoder.DecodeAll(in, out[:0])
	if err == nil && len(inflated) != len(out) {
		return fmt.Errorf("it holds %d bytes, not %d", len(inflated), len(out))
	}
	return err
}
