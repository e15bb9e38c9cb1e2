package mesh

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/luagfx/luagfx/gfx/mesh/internal/meshopt"
)

// maxViewStride is the largest stride that glTF and its extensions allow.
const maxViewStride = 256

func isDataURI(uri string) bool {
	const scheme = "data:"
	return len(uri) >= len(scheme) && strings.EqualFold(uri[:len(scheme)], scheme)
}

func decodeDataURI(uri string) ([]byte, error) {
	kind, payload, found := strings.Cut(uri, ",")
	if !found {
		return nil, errors.New("the data URI has no comma")
	}
	payload, err := url.PathUnescape(payload)
	if err != nil {
		return nil, fmt.Errorf("the data URI is damaged: %w", err)
	}
	if !strings.HasSuffix(kind, ";base64") {
		return []byte(payload), nil
	}
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(payload, "="))
	if err != nil {
		return nil, fmt.Errorf("the data URI is damaged: %w", err)
	}
	return data, nil
}

// fileOfURI undoes percent-encoding. Some exporters leave it out, and then a
// name such as "50% grey.png" stands for itself.
func fileOfURI(uri string) string {
	if name, err := url.PathUnescape(uri); err == nil {
		return name
	}
	return uri
}

func (r *gltfReader) buffer(index natural) ([]byte, error) {
	return loadOnce(r, r.buffers, r.Buffers, "buffers", index, func(buffer *gltfBuffer) (data []byte, err error) {
		switch {
		case buffer.URI == "" && index == 0 && r.binaryChunk != nil:
			data = r.binaryChunk
		case buffer.URI == "":
			err = errors.New("the buffer has no uri, and is not the binary chunk of a GLB file")
		case isDataURI(buffer.URI):
			data, err = decodeDataURI(buffer.URI)
			r.mayShare(data)
		default:
			if data, _, err = r.readReference(r.folder.start, fileOfURI(buffer.URI)); err != nil {
				err = fmt.Errorf("cannot read %q: %w", fileOfURI(buffer.URI), err)
			}
		}
		if err != nil {
			return nil, err
		}
		if int(buffer.ByteLength) > len(data) {
			return nil, fmt.Errorf("the data ends early: it has %d bytes, and byteLength is %v", len(data), buffer.ByteLength)
		}
		return data[:buffer.ByteLength:buffer.ByteLength], nil
	})
}

// bytesOf returns a range of a buffer. Its capacity runs to the buffer's end.
func (r *gltfReader) bytesOf(part gltfRange) ([]byte, error) {
	buffer, err := r.buffer(part.Buffer)
	if err != nil {
		return nil, err
	}
	if int(part.ByteOffset+part.ByteLength) > len(buffer) {
		return nil, fmt.Errorf("%v bytes from offset %v reach past a buffer of %d", part.ByteLength, part.ByteOffset, len(buffer))
	}
	return buffer[part.ByteOffset:][:part.ByteLength], nil
}

func (r *gltfReader) view(index natural) ([]byte, error) {
	return loadOnce(r, r.views, r.BufferViews, "bufferViews", index, func(view *gltfBufferView) ([]byte, error) {
		if view.ByteStride > maxViewStride {
			return nil, fmt.Errorf("byteStride cannot be %v", view.ByteStride)
		}
		if compressed := cmp.Or(view.Extensions.Meshopt, view.Extensions.OlderMeshopt); compressed != nil {
			return r.decompress(compressed, view.ByteLength)
		}
		return r.bytesOf(view.gltfRange)
	})
}

var meshoptModes = map[string]streamDecoder{
	"ATTRIBUTES": meshopt.DecodeVertices, "TRIANGLES": meshopt.DecodeTriangles, "INDICES": meshopt.DecodeSequence,
}

func (r *gltfReader) decompress(compressed *gltfCompressedRange, size natural) ([]byte, error) {
	decode := meshoptModes[compressed.Mode]
	if decode == nil {
		return nil, fmt.Errorf("unknown compression mode %q", compressed.Mode)
	}
	if compressed.ByteStride > maxViewStride || compressed.Count*compressed.ByteStride != size {
		return nil, fmt.Errorf("%v compressed elements of %v bytes do not make the view's %v bytes",
			compressed.Count, compressed.ByteStride, size)
	}
	stream, err := r.bytesOf(compressed.gltfRange)
	if err != nil {
		return nil, err
	}
	count, stride := int(compressed.Count), int(compressed.ByteStride)
	if err := r.reserve(count, stride); err != nil {
		return nil, err
	}
	data, err := decode(stream, count, stride)
	if err != nil {
		return nil, err
	}
	return r.mayShare(data), meshopt.Unfilter(compressed.Filter, data, stride)
}
