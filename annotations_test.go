package luagfx_test

import (
	"context"
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/lua"
)

type tower struct {
	Range float32 `lua:"range"`
}

func (*tower) Aim(mgl32.Vec3) bool { return true }

func ExampleAnnotations() {
	type wave struct {
		Name  string        `lua:"name,required"`
		Every time.Duration `lua:"every"`
		Next  *wave         `lua:"next"`
	}
	towers := lua.NewClass[tower]("Tower")
	towers.Define(lua.Spec[tower]{Properties: lua.FieldsOf[tower](), Methods: lua.MethodsOf[tower]()})
	fmt.Print(luagfx.Annotations(&lua.Module{
		Funcs: []lua.Func{
			lua.BindFunc("attack", func(context.Context, []wave, func(*tower) bool) (map[string]int, error) { return nil, nil },
				"Starts the waves.", "waves", "target"),
		},
		Classes: []*lua.ClassDoc{towers.Docs()},
	}))
	// Output:
	// ---@meta _
	// -- Generated from the host's Go code.
	//
	// --- Starts the waves.
	// ---@param waves { name: string, every?: number, next?: any }[]
	// ---@param target fun(arg1: Tower): boolean
	// ---@return table<string, integer>
	// function attack(waves, target) end
	//
	// ---@class Tower
	// ---@field range number
	// local Tower = {}
	//
	// --- Tells whether the object can still be used.
	// ---@return boolean
	// function Tower:valid() end
	//
	// ---
	// ---@param arg1 MathValue
	// ---@return boolean
	// function Tower:Aim(arg1) end
}
