package main

import (
	"fmt"
	"os"
	"path/filepath"
)

// pictures converts a rendered frame beside ImageMagick, records a sample, and starts a built program.
func pictures(luagfx command) {
	folder := must(os.MkdirTemp("", "luagfx-bench-"))
	defer os.RemoveAll(folder)
	in := func(name string) string { return filepath.Join(folder, name) }
	plain := command{words: luagfx.words[:1]}
	plain.with("sample", "shadows", "--headless", "--size=1920x1080", "--screenshot", in("frame.png")).once()

	header("Work", "luagfx", "Peer", "Ratio")
	row := func(work, peer string, ours, theirs command) {
		times := measure(ours, theirs)
		fmt.Printf("| %s | %.3f s | %s: %.3f s | %.2f |\n", work, times[0].seconds, peer, times[1].seconds, times[0].seconds/times[1].seconds)
	}
	for _, ending := range []string{".png", ".jpg"} {
		convert := fmt.Sprintf("require('image').load(%q):save(%q)", in("frame.png"), in("ours"+ending))
		row("A 1920×1080 PNG to "+ending, "ImageMagick", luagfx.with("-e", convert), commandOf("convert").with(in("frame.png"), in("theirs"+ending)))
	}
	sample := plain.with("sample", "cubes", "--headless", "--size=640x360", "--frames=30")
	row("30 frames of 640×360 to PNG files", "not recorded", sample.with("--record", in("frames")), sample)
	row("The same to a GIF", "not recorded", sample.with("--record", in("frames.gif")), sample)

	luagfx.with("-e", fmt.Sprintf("require('files').write(%q, '')", in("main.lua"))).once()
	plain.with("build", folder, "-o", in("program")).once()
	row("An empty built program", "`luagfx run`", command{words: []string{in("program")}}, luagfx.with(folder))
}
