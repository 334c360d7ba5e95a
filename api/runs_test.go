package api_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/api"
)

func TestARunIsShownForkedAndComparedOverHTTP(t *testing.T) {
	c := start(t, api.Config{})
	assert.JSONEq(t, "[]", c.call("GET /api/v1/runs", "").text)
	id := c.call("POST /generate?wait=300", `{"goal": "`+hopelessGoal+`"}`).get("id").Str
	run := "/api/v1/runs/" + id[5:11]
	assert.JSONEq(t, `["goal", "verdict"]`, c.call("GET "+run, "").get("steps.#.kind").Raw)
	assert.Equal(t, hopelessGoal, c.call("GET "+run+"/steps/1", "").get("value").Str)
	assert.True(t, c.call("POST "+run+"/replay", "").get("same").Bool())

	fork := c.call("POST "+run+"/fork", `{"at": "1", "rewrite": "`+quickGoal+`", "hold": true}`)
	require.Equal(t, http.StatusCreated, fork.status, fork.text)
	other := fork.get("run_id").Str
	assert.Equal(t, "COMPLETED", c.call("POST /api/runs/"+other+"/continue?wait=300", "").get("state").Str)
	difference := c.call("GET "+run+"/diff/"+other, "")
	assert.Equal(t, "goal", difference.get("first_divergence.b.kind").Str)
	assert.Equal(t, "added", difference.get("files.0.status").Str)

	for route, want := range map[[2]string]int{
		{"GET /api/v1/runs/nothing"}:                                        http.StatusNotFound,
		{"GET " + run + "/steps/3"}:                                         http.StatusNotFound,
		{"POST " + run + "/fork", `{}`}:                                     http.StatusUnprocessableEntity,
		{"POST " + run + "/fork", `{"at": "1", "model": "x"}`}:              http.StatusUnprocessableEntity,
		{"POST " + run + "/fork", `{"at": "1", "max_budget": -1}`}:          http.StatusUnprocessableEntity,
		{"POST /api/v1/runs/" + other + "/continue"}:                        http.StatusConflict,
		{"POST /api/v1/runs/bisect", `{"good": "last", "bad": "last"}`}:     http.StatusUnprocessableEntity,
		{"POST /api/v1/runs/audit", `{"target_model": "anthropic/claude"}`}: http.StatusUnprocessableEntity,
	} {
		assert.Equal(t, want, c.call(route[0], route[1]).status, route)
	}
	assert.Equal(t, http.StatusNoContent, c.call("DELETE "+run, "").status)
	assert.JSONEq(t, `["fork", "replay"]`, c.call("GET /api/v1/runs", "").get("#.purpose").Raw)
}
