package lua

import (
	"math"
	"strings"
)

type weakTable struct {
	*Table
	weakKeys, weakValues bool
}

// scanIfWeak sets a weak table aside for the end of the cycle, after marking what
// it holds strongly.
func (t *tracer) scanIfWeak(table *Table) bool {
	mode, _ := table.meta.field(eventMode).AsString()
	weak := weakTable{table, strings.Contains(mode, "k"), strings.Contains(mode, "v")}
	if !weak.weakKeys && !weak.weakValues {
		return false
	}
	t.weak = append(t.weak, weak)
	t.work += table.size()
	if weak.weakKeys && !weak.weakValues {
		t.markAll(table.Array())
		t.markEphemerons(table)
	} else if !weak.weakKeys {
		for _, n := range table.allNodes() {
			if !n.value.IsNil() {
				t.mark(n.key)
			}
		}
	}
	return true
}

// markEphemerons marks the objects whose keys are marked. When values are being
// kept waiting, the others wait for their keys.
func (t *tracer) markEphemerons(table *Table) {
	for _, n := range table.allNodes() {
		switch {
		case !t.isUnmarked(n.value):
		case !t.isUnmarked(n.key):
			t.mark(n.value)
		case t.waiting != nil:
			t.waiting[n.key.p] = append(t.waiting[n.key.p], n.value)
		}
	}
}

// converge marks all that is reachable. A pass over the ephemeron tables nearly
// always settles it. A long chain of them would take a pass per link, so after a
// few the values wait for their keys instead.
func (t *tracer) converge() {
	const plainPasses = 3
	t.propagate(math.MaxInt)
	for pass := 1; ; pass++ {
		if pass > plainPasses {
			t.waiting = map[*byte][]Value{}
		}
		for _, weak := range t.weak {
			if weak.weakKeys && !weak.weakValues {
				t.markEphemerons(weak.Table)
			}
		}
		settled := len(t.gray) == 0 || t.waiting != nil
		t.propagate(math.MaxInt)
		if settled {
			t.waiting = nil
			return
		}
	}
}

// clearWeakValues removes the entries whose weak values are unmarked.
func (t *tracer) clearWeakValues(tables []weakTable) {
	for _, weak := range tables {
		if !weak.weakValues {
			continue
		}
		array, nodes := weak.Array(), weak.allNodes()
		for i := range array {
			if t.isUnmarked(array[i]) {
				array[i] = Nil
			}
		}
		for i := range nodes {
			if t.isUnmarked(nodes[i].value) {
				nodes[i].value = Nil
			}
		}
	}
}

// clearWeakKeys removes the entries whose weak keys are unmarked, and counts the
// strings in the entries that stay.
func (t *tracer) clearWeakKeys() {
	for _, weak := range t.weak {
		if weak.weakValues {
			t.markAll(weak.Array())
		}
		nodes := weak.allNodes()
		for i := range nodes {
			if weak.weakKeys && t.isUnmarked(nodes[i].key) {
				nodes[i].value = Nil
			}
		}
		t.scanNodes(nodes)
	}
}
