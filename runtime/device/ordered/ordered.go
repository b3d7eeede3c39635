// Package ordered provides a map from addresses to values that keeps its keys in order.
//
// It is a B+ tree that remembers the last leaf it used. Any operation takes
// logarithmic time, and a run of them on nearby keys takes constant time each.
package ordered

import (
	"iter"
	"slices"
)

const width = 32

// A node is a leaf with values or an inner node with children. In an inner
// node keys[i] is the least key that child i may hold, and keys[0] is unused.
// Nodes are not rebalanced: one is dropped when it is empty.
type node[V any] struct {
	n          int
	keys       [width]uintptr
	values     [width]V
	children   []*node[V]
	prev, next *node[V]
}

// rank returns the number of keys, from the first'th on, that are at most key, plus first.
func (n *node[V]) rank(first int, key uintptr) int {
	lo, hi := first, n.n
	if lo == hi || n.keys[hi-1] <= key {
		return hi
	}
	for lo < hi {
		if mid := (lo + hi) >> 1; n.keys[mid] <= key {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo
}

func (n *node[V]) childFor(key uintptr) int { return n.rank(1, key) - 1 }

// A Map is empty when it is zero. Even lookups change it, so callers must lock.
type Map[V any] struct {
	root      *node[V]
	recent    *node[V] // the leaf for keys from low to high, or nil
	low, high uintptr
	spare     []*node[V]
}

func (m *Map[V]) leafFor(key uintptr) *node[V] {
	if m.recent != nil && m.low <= key && key <= m.high {
		return m.recent
	}
	if m.root == nil {
		m.root = m.newLeaf()
	}
	n := m.root
	m.low, m.high = 0, ^uintptr(0)
	for n.children != nil {
		i := n.childFor(key)
		if i > 0 {
			m.low = n.keys[i]
		}
		if i+1 < n.n {
			m.high = n.keys[i+1] - 1
		}
		n = n.children[i]
	}
	m.recent = n
	return n
}

func (m *Map[V]) newLeaf() *node[V] {
	if len(m.spare) == 0 {
		return new(node[V])
	}
	leaf := m.spare[len(m.spare)-1]
	m.spare = m.spare[:len(m.spare)-1]
	return leaf
}

// Floor returns the value of the greatest key that is at most key, or else the zero value.
func (m *Map[V]) Floor(key uintptr) (value V) {
	leaf := m.leafFor(key)
	if i := leaf.rank(0, key); i > 0 {
		return leaf.values[i-1]
	}
	if leaf.prev != nil {
		return leaf.prev.values[leaf.prev.n-1]
	}
	return value
}

// From yields the values in order, starting at Floor(key) if there is one.
// The map must not be changed meanwhile.
func (m *Map[V]) From(key uintptr) iter.Seq[V] {
	return func(yield func(V) bool) {
		leaf := m.leafFor(key)
		i := leaf.rank(0, key) - 1
		if i < 0 && leaf.prev != nil {
			leaf, i = leaf.prev, leaf.prev.n-1
		}
		for i = max(i, 0); leaf != nil; leaf, i = leaf.next, 0 {
			for ; i < leaf.n; i++ {
				if !yield(leaf.values[i]) {
					return
				}
			}
		}
	}
}

// Insert adds a key that is not in the map.
func (m *Map[V]) Insert(key uintptr, value V) {
	leaf := m.leafFor(key)
	if leaf.n == width {
		m.recent = nil
		if right, fence := m.split(m.root, key); right != nil {
			m.root = &node[V]{n: 2, keys: [width]uintptr{1: fence}, children: []*node[V]{m.root, right}}
		}
		leaf = m.leafFor(key)
	}
	i := leaf.rank(0, key)
	if i < leaf.n {
		copy(leaf.keys[i+1:], leaf.keys[i:leaf.n])
		copy(leaf.values[i+1:], leaf.values[i:leaf.n])
	}
	leaf.keys[i], leaf.values[i] = key, value
	leaf.n++
}

// split makes room in the leaf for key. If n itself had to be split, it
// returns the upper part and the least key that belongs there.
func (m *Map[V]) split(n *node[V], key uintptr) (right *node[V], fence uintptr) {
	if n.children == nil {
		return m.splitLeaf(n, key)
	}
	i := n.childFor(key)
	child, fence := m.split(n.children[i], key)
	if child == nil {
		return nil, 0
	}
	copy(n.keys[i+2:], n.keys[i+1:n.n])
	n.keys[i+1] = fence
	n.children = slices.Insert(n.children, i+1, child)
	if n.n++; n.n < width {
		return nil, 0
	}
	right = &node[V]{n: width / 2, children: slices.Clone(n.children[width/2:])}
	copy(right.keys[:], n.keys[width/2:])
	n.n, n.children = width/2, n.children[:width/2]
	return right, right.keys[0]
}

func (m *Map[V]) splitLeaf(leaf *node[V], key uintptr) (right *node[V], fence uintptr) {
	keep := width / 2
	if key > leaf.keys[width-1] {
		keep = width // Rising keys, which are the usual case, leave full leaves behind.
	}
	right = m.newLeaf()
	right.n = copy(right.keys[:], leaf.keys[keep:])
	copy(right.values[:], leaf.values[keep:])
	right.prev, right.next = leaf, leaf.next
	if leaf.next != nil {
		leaf.next.prev = right
	}
	leaf.n, leaf.next = keep, right
	return right, leaf.keys[keep-1] + 1
}

// Delete removes a key that is in the map.
func (m *Map[V]) Delete(key uintptr) {
	leaf := m.leafFor(key)
	if i := leaf.rank(0, key); i < leaf.n {
		copy(leaf.keys[i-1:], leaf.keys[i:leaf.n])
		copy(leaf.values[i-1:], leaf.values[i:leaf.n])
	}
	if leaf.n--; leaf.n > 0 || leaf == m.root {
		return
	}
	if leaf.prev != nil {
		leaf.prev.next = leaf.next
	}
	if leaf.next != nil {
		leaf.next.prev = leaf.prev
	}
	m.spare, m.recent = append(m.spare, leaf), nil
	m.root.prune(key)
	for len(m.root.children) == 1 {
		m.root = m.root.children[0]
	}
}

// prune drops the empty nodes below n on the way to key.
func (n *node[V]) prune(key uintptr) {
	i := n.childFor(key)
	child := n.children[i]
	if child.children != nil {
		child.prune(key)
	}
	if child.n == 0 {
		copy(n.keys[i:], n.keys[i+1:n.n])
		n.children = slices.Delete(n.children, i, i+1)
		n.n--
	}
}
