package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/samples"
)

type sampleCommand struct {
	sceneFlags
	Name string `arg:"" optional:"" help:"The sample to run."`
}

func (c *sampleCommand) Run() error {
	list := samples.List()
	if c.Name == "" {
		for _, sample := range list {
			fmt.Printf("%-11s %s\n", sample.Name, sample.Summary)
		}
		return nil
	}
	names := make([]string, len(list))
	for i, sample := range list {
		names[i] = sample.Name
	}
	index := slices.Index(names, c.Name)
	if index < 0 {
		return fmt.Errorf("there is no sample %q; the samples are %s", c.Name, strings.Join(names, ", "))
	}
	script := list[index].Script()
	return c.withEngine(func(engine *luagfx.Engine) error {
		if err := engine.SetArg([]string{script}, 0); err != nil {
			return err
		}
		_, err := engine.RunFS(samples.Files, script)
		return err
	})
}
