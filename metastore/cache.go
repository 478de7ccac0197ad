package metastore

import "sync"

const maxCached = 20000

// A cache holds objects that were read, until a transaction changes them.
type cache[K comparable, V any] struct {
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
	if c.objects == nil || len(c.objects) >= maxCached {
		c.objects = map[K]*V{}
	}
	if c.generation == generation {
		c.objects[key] = object
	}
	return object, nil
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
