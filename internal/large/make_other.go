//go:build !linux

package large

// Make is make.
func Make[T any](count int) []T { return make([]T, count) }
