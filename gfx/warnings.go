package gfx

import (
	"fmt"
	"log"
	"slices"

	"github.com/luagfx/luagfx/gfx/internal/frame"
)

// This file reports mistakes that are found too late to refuse, or that may be meant.

const maxWarnings = 100

func (r *Renderer) warn(message string) {
	if r.warnings++; r.warnings > maxWarnings {
		return
	}
	if r.config.Warn != nil {
		r.config.Warn(message)
	} else {
		log.Print("gfx: ", message)
	}
}

func (r *Renderer) noteFirstUse(p *program) {
	p.used, r.firstUsed = true, append(r.firstUsed, p)
}

// checkFirstUses waits for the end of the frame, until when a uniform may still be created.
func (r *Renderer) checkFirstUses() {
	for _, p := range r.firstUsed {
		for _, v := range p.reads {
			preset := slices.ContainsFunc(p.shaders.all(), func(s *shaderObject) bool { return slices.Contains(s.source.Preset, v.Name) })
			if !v.known && !preset {
				v.known = true
				r.warn(fmt.Sprintf("a shader reads the uniform %s, which was never created; is one of the two names misspelt?", v.Name))
			}
		}
	}
	r.firstUsed = frame.Emptied(r.firstUsed)
}
