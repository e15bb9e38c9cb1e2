package membuf_test

import (
	"fmt"

	"github.com/luagfx/luagfx/membuf"
)

func Example() {
	pool := membuf.NewPool(membuf.Options{})
	defer pool.Close()

	buffer, _ := pool.New(3)
	_ = buffer.Write(0, []byte("old"))
	loan := buffer.Lend() // what a renderer does with a Source
	_ = buffer.Write(0, []byte("new"))
	fmt.Printf("the renderer sees %s, the program %s\n", loan.Bytes, buffer.Bytes())

	buffer.Close()
	fmt.Println("live while in flight:", pool.Stats().Live)
	loan.Release()
	pool.EndFrame()
	fmt.Println("live after the release:", pool.Stats().Live)
	// Output:
	// the renderer sees old, the program new
	// live while in flight: 1
	// live after the release: 0
}
