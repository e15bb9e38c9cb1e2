// Package large allocates memory in huge pages, where the system has them.
package large
