package api

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"

	"forge/internal/engine"
)

func described(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc(name, help, labels, nil)
}

var (
	readySeries    = described("forge_ready", "Whether the database answers and workspaces can be written.")
	jobsSeries     = described("forge_queue_jobs", "Tasks in the queue, on all servers.", "state")
	capacitySeries = described("forge_queue_capacity", "How many tasks may wait.")
	workersSeries  = described("forge_queue_workers", "How many tasks this server works on at once.")
	commandsSeries = described("forge_sandbox_commands_total", "Sandboxed commands that have ended.", "result")
	runningSeries  = described("forge_sandbox_running", "Sandboxed commands that are running.")
	tierSeries     = described("forge_sandbox_info", "The sandbox's tier.", "tier")
	peerSeries     = described("forge_peer_up", "Whether a peer that has a URL said that it is well.", "peer")
	ageSeries      = described("forge_advisories_age_seconds", "The age of the newest advisory.")
)

// stateCollector gives the series that are looked up at each scrape. One that cannot be is left out.
type stateCollector struct{ engine *engine.Engine }

func (stateCollector) Describe(to chan<- *prometheus.Desc) {
	for _, series := range []*prometheus.Desc{readySeries, jobsSeries, capacitySeries, workersSeries, commandsSeries, runningSeries, tierSeries, peerSeries, ageSeries} {
		to <- series
	}
}

func (c stateCollector) Collect(to chan<- prometheus.Metric) {
	ctx, truth := context.Background(), map[bool]int{true: 1}
	gauge := func(series *prometheus.Desc, value int, labels ...string) {
		to <- prometheus.MustNewConstMetric(series, prometheus.GaugeValue, float64(value), labels...)
	}
	gauge(readySeries, truth[c.engine.IsReady(ctx)])
	queue, err := c.engine.Queue(ctx)
	if err == nil {
		gauge(jobsSeries, queue.Waiting, "waiting")
		gauge(jobsSeries, queue.Running, "running")
	}
	gauge(capacitySeries, queue.Capacity)
	gauge(workersSeries, queue.Workers)
	box, counts := c.engine.Sandbox()
	gauge(tierSeries, 1, string(box.Tier))
	gauge(runningSeries, counts.Running)
	for ending, count := range counts.Ended {
		to <- prometheus.MustNewConstMetric(commandsSeries, prometheus.CounterValue, float64(count), ending)
	}
	for name, peer := range c.engine.Peers(ctx) {
		gauge(peerSeries, truth[peer.IsUp()], name)
	}
	if age := c.engine.Advisories().AgeSeconds; age != nil {
		gauge(ageSeries, int(*age))
	}
}
