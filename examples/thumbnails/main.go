// Command thumbnails is an HTTP server that renders its users' scripts.
//
//	go run ./examples/thumbnails &
//	curl --data-binary 'require("app").run { clear = 0x3060c0ff }' 'localhost:8080/?size=128' -o blue.png
//
// The body is a script, or a zip archive with a main.lua.
package main

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"image/png"
	"io"
	"log"
	"net/http"
	"strconv"
	"time"

	"github.com/luagfx/luagfx/isolate"
	"github.com/luagfx/luagfx/lua"
)

const (
	maxUpload = 16 << 20
	maxSize   = 1024
)

var limits = isolate.Options{MemoryLimit: 64 << 20, OutputLimit: 64 << 10, PixelLimit: maxSize * maxSize}

func main() {
	isolate.Main(nil) // a child never gets past this line

	address := flag.String("listen", "localhost:8080", "the address to serve")
	timeout := flag.Duration("timeout", 5*time.Second, "the most time for one thumbnail")
	flag.Parse()
	pool, err := isolate.NewPool(limits)
	if err != nil {
		log.Fatal(err)
	}
	server := http.Server{Addr: *address, Handler: routes(pool, *timeout), ReadTimeout: time.Minute, WriteTimeout: time.Minute + *timeout}
	log.Fatal(server.ListenAndServe()) // the children end with this process
}

func routes(pool *isolate.Pool, timeout time.Duration) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /", func(w http.ResponseWriter, r *http.Request) {
		request, err := readRequest(w, r)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		ctx, cancel := context.WithTimeout(r.Context(), timeout)
		defer cancel()
		result, err := pool.Run(ctx, request)
		if err != nil {
			explain(w, err, result.Output)
			return
		}
		w.Header().Set("Content-Type", "image/png")
		_ = png.Encode(w, result.Picture) // it fails only if the client has gone
	})
	return mux
}

func readRequest(w http.ResponseWriter, r *http.Request) (request isolate.Request, err error) {
	size, _ := strconv.Atoi(cmp.Or(r.URL.Query().Get("size"), "256"))
	if size < 1 || size > maxSize {
		return request, fmt.Errorf("size must be a number from 1 to %d", maxSize)
	}
	request = isolate.Request{Width: size, Height: size, Screenshot: true, DiscardValues: true}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxUpload))
	switch {
	case err != nil:
	case bytes.HasPrefix(body, []byte("PK\x03\x04")):
		request.Script = "main.lua"
		request.Files, err = zip.NewReader(bytes.NewReader(body), int64(len(body)))
	default:
		request.Source = string(body)
	}
	return request, err
}

// explain gives the author what they need to mend their script.
func explain(w http.ResponseWriter, err error, output []byte) {
	status, text := http.StatusUnprocessableEntity, err.Error()
	if errors.Is(err, context.DeadlineExceeded) {
		status = http.StatusGatewayTimeout
	}
	if failure, ok := errors.AsType[*lua.Error](err); ok {
		text += "\n" + failure.Traceback
	}
	http.Error(w, string(output)+text, status)
}
