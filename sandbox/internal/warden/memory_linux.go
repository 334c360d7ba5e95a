package warden

import (
	"runtime"
	"runtime/metrics"
)

// runtimeSettings keep Go's runtime from waiting on a cell's thread. That thread may itself be waiting for the
// mediator, in its fork or in a signal of the runtime's own, so the mediator must always be able to run: there is a
// spare processor, no preemption by signal, and no collection but those of collectGarbage.
var runtimeSettings = []string{"GOMAXPROCS=3", "GODEBUG=asyncpreemptoff=1", "GOGC=off"}

// garbageAllowance is how far the heap grows between collections.
const garbageAllowance = 2 << 20

// collectGarbage collects if it is time to. It must not be called while a command is being launched.
func collectGarbage() {
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/gc/heap/live:bytes"}}
	metrics.Read(heap)
	if heap[0].Value.Uint64() > 2*heap[1].Value.Uint64()+garbageAllowance {
		runtime.GC()
	}
}
