package tests

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	localLink   = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	code        = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	heading     = regexp.MustCompile(`(?m)^#+ (.+)$`)
	punctuation = regexp.MustCompile(`[^\w -]`)
)

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages, err := filepath.Glob("../docs/*.md")
	require.NoError(t, err)
	top, err := filepath.Glob("../*.md")
	require.NoError(t, err)
	require.NotEmpty(t, pages)
	for _, page := range append(top, pages...) {
		text, err := os.ReadFile(page)
		require.NoError(t, err)
		for _, link := range localLink.FindAllStringSubmatch(code.ReplaceAllString(string(text), ""), -1) {
			target := filepath.Join(filepath.Dir(page), cmp.Or(link[1], filepath.Base(page)))
			if _, err := os.Stat(target); assert.NoError(t, err, page) && link[2] != "" {
				assert.Contains(t, anchorsOf(t, target), link[2], "%s links to %s", page, target)
			}
		}
	}
}

func anchorsOf(t *testing.T, page string) (anchors []string) {
	t.Helper()
	text, err := os.ReadFile(page)
	require.NoError(t, err)
	for _, found := range heading.FindAllStringSubmatch(string(text), -1) {
		anchors = append(anchors, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-"))
	}
	return anchors
}
