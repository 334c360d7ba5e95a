// Package brief keeps what is quick to make and large to hold only while there is work, so that an idle server stays small.
package brief

import (
	"sync"
	"sync/atomic"
	"time"
)

// life is under the time after which a quiet server gives memory back.
const life = 700 * time.Millisecond

// Value is like sync.OnceValue, but makes the value anew once it has had it for a moment.
func Value[T any](build func() T) func() T {
	var held atomic.Pointer[T]
	var building sync.Mutex
	return func() T {
		if value := held.Load(); value != nil {
			return *value
		}
		building.Lock()
		defer building.Unlock()
		value := held.Load()
		if value == nil {
			value = new(build())
			held.Store(value)
			time.AfterFunc(life, func() { held.Store(nil) })
		}
		return *value
	}
}
