package sqlstore

import "sync"

// memo remembers values that never change, up to a total weight. It forgets those that were not used for a generation.
type memo[K comparable, V any] struct {
	mu            sync.Mutex
	young, old    map[K]weighed[V]
	weight, limit int // of the young
}

type weighed[V any] struct {
	value  V
	weight int
}

func newMemo[K comparable, V any](limit int) *memo[K, V] {
	return &memo[K, V]{young: map[K]weighed[V]{}, limit: limit / 2}
}

func (m *memo[K, V]) get(key K) (V, bool) {
	m.mu.Lock()
	found, young := m.young[key]
	earlier, old := m.old[key]
	m.mu.Unlock()
	if old && !young {
		found = earlier
		m.put(key, found.value, found.weight)
	}
	return found.value, young || old
}

func (m *memo[K, V]) put(key K, v V, weight int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.weight += weight; m.weight > m.limit {
		m.young, m.old, m.weight = map[K]weighed[V]{}, m.young, weight
	}
	m.young[key] = weighed[V]{v, weight}
}

func (m *memo[K, V]) clear() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.young, m.old, m.weight = map[K]weighed[V]{}, nil, 0
}
