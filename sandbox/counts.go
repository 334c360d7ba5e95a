package sandbox

import "maps"

// Counts says what a Sandbox has run.
type Counts struct {
	Running int
	// Ended counts commands by how they ended: "ok", "failed", "timeout" or "limit".
	Ended map[string]int
}

// Counts returns those since the Sandbox was made.
func (s *Sandbox) Counts() Counts {
	s.mu.Lock()
	defer s.mu.Unlock()
	counts := Counts{Running: len(s.running), Ended: map[string]int{"ok": 0, "failed": 0, "timeout": 0, "limit": 0}}
	maps.Copy(counts.Ended, s.ended)
	return counts
}

func (s *Sandbox) count(result Result) {
	ending := "ok"
	switch {
	case result.TimedOut:
		ending = "timeout"
	case result.LimitHit != "":
		ending = "limit"
	case result.ExitCode != 0:
		ending = "failed"
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended == nil {
		s.ended = map[string]int{}
	}
	s.ended[ending]++
}
