//go:build !linux

package mesh

func makeLarge[T any](count int) []T { return make([]T, count) }
