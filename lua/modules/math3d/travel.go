package math3d

import (
	"errors"

	"github.com/luagfx/luagfx/lua"
)

func init() {
	refClass.Travels(func(trip *lua.Trip, r *ref, _ lua.Value) (lua.Arrive, error) {
		held, copied := trip.Include(r.held), trip.Passage != lua.Returned
		return func(a *lua.Arrival) lua.Value {
			r, value := refClass.New(a.L)
			*r = ref{a.Get(held), copied}
			return value
		}, nil
	})
	arrayClass.Travels(func(trip *lua.Trip, self *array, _ lua.Value) (lua.Arrive, error) {
		if self.data.IsNil() {
			return nil, errors.New("it aliases the bytes at a pointer; send the buffer")
		}
		original := *self
		trip.Include(self.data)
		return func(a *lua.Arrival) lua.Value {
			copied, value := arrayClass.New(a.L)
			*copied = original
			return value
		}, nil
	})
}

func (r *ref) checkChange(L *lua.State) {
	if r.copied {
		L.Errorf("attempt to change a copied ref, which is read-only in a job: the change would be lost")
	}
}

// Inherit returns a function that gives another state the flags that L has now.
func Inherit(L *lua.State) func(heir *lua.State) {
	flags := *settingsKey.Get(L)
	return func(heir *lua.State) { *settingsKey.Get(heir) = flags }
}
