package api

import (
	"context"
	"net/http"

	"forge/internal/runs"
)

const (
	runsPath = prefix + "/runs"
	runPath  = runsPath + "/{id}"
)

type runInput struct {
	ID string `path:"id" doc:"The start of a run's id or of its head's hash, or last"`
}

type listRunsInput struct {
	Kind   string `query:"kind" doc:"task, folder, recorded or agent; or fork, replay or audit"`
	Limit  int    `query:"limit" default:"50" minimum:"1" maximum:"500"`
	Offset int    `query:"offset" minimum:"0"`
}

type showRunInput struct {
	ID    string `path:"id"`
	Brief bool   `query:"brief" doc:"Leave out the steps' contents"`
}

type stepInput struct {
	ID   string `path:"id"`
	Step string `path:"step" doc:"Its number, or the start of its hash"`
}

type diffInput struct {
	ID    string `path:"id"`
	Other string `path:"other"`
}

type forkInput struct {
	ID   string  `path:"id"`
	Wait float64 `query:"wait" minimum:"0" doc:"Seconds to hold the reply until the task stops; at most 900 are waited"`
	Body runs.Forking
}

type meansInput struct {
	ID   string      `path:"id"`
	Wait float64     `query:"wait" minimum:"0" doc:"Seconds to hold the reply until the task stops; at most 900 are waited"`
	Body *runs.Means `required:"false"`
}

func (in *meansInput) means() (means runs.Means) {
	if in.Body != nil {
		means = *in.Body
	}
	return means
}

func (s *server) addRuns() {
	service := runs.New(s.Engine)
	route(s, operation("list-runs", http.MethodGet, runsPath, "List runs, newest first"),
		func(ctx context.Context, in *listRunsInput) (*reply[[]runs.Run], error) {
			return replyWith(service.List(ctx, in.Kind, in.Limit, in.Offset))
		})
	route(s, operation("get-run", http.MethodGet, runPath, "A run and its steps, each checked against its hash"),
		func(ctx context.Context, in *showRunInput) (*reply[runs.Timeline], error) {
			return replyWith(service.Show(ctx, in.ID, in.Brief))
		})
	route(s, operation("delete-run", http.MethodDelete, runPath, "Remove a run with its task, and the steps that no other run shares"),
		func(ctx context.Context, in *runInput) (*struct{}, error) {
			_, err := service.Delete(ctx, in.ID)
			return nil, err
		})
	route(s, operation("get-step", http.MethodGet, runPath+"/steps/{step}", "One step, with its diff"),
		func(ctx context.Context, in *stepInput) (*reply[runs.StepDetail], error) {
			return replyWith(service.Step(ctx, in.ID, in.Step))
		})
	route(s, operation("diff-runs", http.MethodGet, runPath+"/diff/{other}", "Two runs' steps aligned, and the difference in their files"),
		func(ctx context.Context, in *diffInput) (*reply[runs.Difference], error) {
			return replyWith(service.Diff(ctx, in.ID, in.Other))
		})
	fork := operation("fork-run", http.MethodPost, runPath+"/fork", "Take another way from one of a run's steps")
	fork.DefaultStatus = http.StatusCreated
	route(s, fork, func(ctx context.Context, in *forkInput) (*reply[runs.Outcome], error) {
		outcome, err := service.Fork(ctx, in.ID, in.Body)
		return replyWith(service.Await(ctx, outcome, patience(in.Wait)), err)
	})
	route(s, operation("continue-run", http.MethodPost, runPath+"/continue", "Carry a stopped run on"),
		func(ctx context.Context, in *meansInput) (*reply[runs.Outcome], error) {
			outcome, err := service.Continue(ctx, in.ID, in.means())
			return replyWith(service.Await(ctx, outcome, patience(in.Wait)), err)
		})
	route(s, operation("replay-run", http.MethodPost, runPath+"/replay", "Do a run's work again, and compare the files"),
		func(ctx context.Context, in *meansInput) (*reply[runs.Replayed], error) {
			return replyWith(service.Replay(ctx, in.ID, in.means()))
		})
	route(s, operation("bisect-runs", http.MethodPost, runsPath+"/bisect", "Find the first step whose good value rescues a bad run"),
		func(ctx context.Context, in *struct{ Body runs.Bisection }) (*reply[runs.Bisected], error) {
			return replyWith(service.Bisect(ctx, in.Body))
		})
	route(s, operation("audit-runs", http.MethodPost, runsPath+"/audit", "Make runs again on a cheaper model"),
		func(ctx context.Context, in *struct{ Body runs.Audit }) (*reply[runs.Audited], error) {
			return replyWith(service.Audit(ctx, in.Body))
		})
}
