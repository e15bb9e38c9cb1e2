// Package membuf owns the bytes that a program hands to a renderer.
package membuf
