package engine

import (
	"context"

	"forge/internal/task"
)

// Summary sums up the tasks that are kept.
type Summary struct {
	Total           int                `json:"total_tasks"`
	Completed       int                `json:"completed_tasks"`
	Failed          int                `json:"failed_tasks"`
	Cancelled       int                `json:"cancelled_tasks"`
	Active          int                `json:"active_tasks" doc:"Those that have neither a verdict nor been cancelled"`
	SuccessRate     float64            `json:"success_rate_percentage" doc:"Of those with a verdict; 0 if there is none"`
	AverageDuration float64            `json:"average_duration_seconds" doc:"From acceptance to the first verdict"`
	ByState         map[task.State]int `json:"tasks_by_state"`
}

// Summary takes the same time however many tasks there are.
func (e *Engine) Summary(ctx context.Context) (Summary, error) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	tallies, err := e.store.Tallies(ctx)
	s, seconds := Summary{ByState: map[task.State]int{}}, 0.0
	for _, tally := range tallies {
		s.ByState[tally.State], s.Total = tally.Tasks, s.Total+tally.Tasks
		if tally.State == task.Completed || tally.State == task.Failed {
			seconds += tally.Seconds
		}
	}
	s.Completed, s.Failed, s.Cancelled = s.ByState[task.Completed], s.ByState[task.Failed], s.ByState[task.Cancelled]
	s.Active = s.Total - s.Completed - s.Failed - s.Cancelled
	if judged := float64(s.Completed + s.Failed); judged > 0 {
		s.SuccessRate, s.AverageDuration = 100*float64(s.Completed)/judged, seconds/judged
	}
	return s, err
}
