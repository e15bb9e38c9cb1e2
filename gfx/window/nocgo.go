//go:build !cgo

package window

import "fmt"

func openNative(*Window, Options) (native, error) {
	return nil, fmt.Errorf("%w: this program was built without cgo, which windows need", ErrNoDisplay)
}
