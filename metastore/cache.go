package metastore

import (
	"slices"
	"sync"
)

const (
	maxCachedObjects = 20000
	// A list of names is kept only for a few databases and tables, and only if it takes a few megabytes at most.
	maxCachedLists  = 16
	maxCachedLength = 100_000
)

// A cache holds objects that were read, until a transaction changes them.
type cache[K comparable, V any] struct {
	limit      int
	mu         sync.RWMutex
	objects    map[K]*V
	generation int64 // rises whenever something is forgotten, so that a load that raced with it is not kept
}

func (c *cache[K, V]) get(key K, load func() (*V, error)) (*V, error) {
	c.mu.RLock()
	object, generation := c.objects[key], c.generation
	c.mu.RUnlock()
	if object != nil {
		return object, nil
	}
	object, err := load()
	if object == nil || err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.objects == nil || len(c.objects) >= c.limit {
		c.objects = map[K]*V{}
	}
	if c.generation == generation {
		c.objects[key] = object
	}
	return object, nil
}

// peek returns an object only if it is held.
func (c *cache[K, V]) peek(key K) *V {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.objects[key]
}

// cachedNames returns a copy of a list.
func cachedNames[K comparable](c *cache[K, []string], key K, load func() ([]string, error)) (names []string, err error) {
	kept, err := c.get(key, func() (*[]string, error) {
		if names, err = load(); len(names) > maxCachedLength {
			return nil, err
		}
		return new(names), err // The result variable is overwritten with the caller's copy.
	})
	if kept != nil {
		return slices.Clone(*kept), nil
	}
	return names, err
}

func (c *cache[K, V]) forget(keys []K) {
	if len(keys) == 0 {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.generation++
	for _, key := range keys {
		delete(c.objects, key)
	}
}
