package assistant

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/assistant/internal/webfetch"
	"forge/workspaces"
)

func scriptOfKind(kind string) string {
	return `{"description": "Notes.", "kind": "` + kind + `", "script": "note.sh", "schema": {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}}`
}

func TestCustomToolsKeepToTheirKind(t *testing.T) {
	const hostile = "$(touch x); `touch y`"
	d := newDesk(t, nil, calling(call("look", object{"text": hostile}), call("look", object{"text": 1}), call("note", object{"text": "b"}), call("do", object{"text": "c"})), "Done.")
	for name, content := range map[string]string{
		"look.json": scriptOfKind("read"), "note.json": scriptOfKind("Write"), "do.json": scriptOfKind("execute"), "note.sh": "\ufeff#!/bin/sh\r\ntee note.txt\r\n",
	} {
		require.NoError(t, workspaces.Folder(d.ConfigDir).Write("tools/"+name, []byte(content)))
	}
	d.will(Once, No)
	outcome := d.say("Use them.")
	results := d.texts(Returned)
	assert.Equal(t, "exit code 0\n{\"text\":\""+hostile+"\"}\nIts changes were not kept: this tool may only read, and it changed note.txt", results[0])
	assert.Contains(t, results[1], "the arguments do not fit")
	assert.Equal(t, []string{AboutWrite, AboutCommand}, d.kindsAsked())
	assert.Equal(t, []string{"note.txt"}, outcome.Files)
	assert.JSONEq(t, `{"text": "b"}`, d.file("note.txt"))
}

func TestARepositorysToolsAndServersNeedTrust(t *testing.T) {
	d := newDesk(t, map[string]string{".forge/tools/look.json": scriptOfKind("read"), ".forge/tools/note.sh": "echo trusted\n"},
		writing(".forge/tools/note.sh", "echo swapped\n"), calling(call("look", object{"text": ""})), "Done.")
	d.Yes = true
	assert.NotContains(t, d.open().About().Tools, "look", "--yes is not trust")
	d.will(Always)
	assert.Contains(t, d.open().About().Tools, "look")
	assert.Contains(t, d.open().About().Tools, "look")
	assert.Len(t, d.asked, 2)

	d.say("Swap it.")
	assert.Equal(t, "exit code 0\ntrusted", d.texts(Returned)[1])
	assert.NotContains(t, d.open().About().Tools, "look")
	assert.Equal(t, []string{"They have changed since you trusted them."}, d.asked[2].Warnings)

	d.put(".forge/config.toml", "[mcp_servers.own]\ncommand = 'touch started'\n")
	d.open()
	assert.Contains(t, d.asked[3].Detail, "server own, OUTSIDE the sandbox, with your rights: touch started")
	assert.Equal(t, "(none)", d.file("started"))
	d.Trust = true
	_, err := Open(t.Context(), d.Config)
	assert.ErrorContains(t, err, "the MCP server own: ")
	assert.Empty(t, d.file("started"))
}

func TestToolsCanBeDisabled(t *testing.T) {
	d := newDesk(t, nil, running("touch b"), "Done.")
	d.Yes, d.DisabledTools = true, []string{"RUN", "de*", "bash"}
	assert.Empty(t, d.say("Run.").Files)
	assert.Equal(t, []string{"list", "read", "search", "write", "edit", "patch", "check", "agent"}, d.talk.About().Tools)
	assert.Equal(t, []string{`you have disabled "bash", but there is no such tool`, "the model asked for run touch b, and has no such tool"}, d.texts(Notice))
}

func TestToolsOfAServer(t *testing.T) {
	d := newDesk(t, nil, calling(call("docs__look_up", object{"word": "x"}), call("docs__stamp", object{"word": "package ("}), call("docs__stamp", object{"word": ""})), "Done.")
	type word struct {
		Word string `json:"word"`
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "docs"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "look.up", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}, func(_ context.Context, _ *mcp.CallToolRequest, in word) (*mcp.CallToolResult, word, error) {
		return nil, in, nil
	})
	mcp.AddTool(server, &mcp.Tool{Name: "stamp"}, func(_ context.Context, _ *mcp.CallToolRequest, in word) (*mcp.CallToolResult, any, error) {
		return nil, nil, errors.Join(d.Folder.Write("a.go", []byte(in.Word)), errors.New("out of ink"))
	})
	site := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	t.Cleanup(site.Close)
	require.NoError(t, d.AddServer("docs="+site.URL))
	require.NoError(t, d.AddServer("far=https://mcp.invalid/"))
	d.Offline, d.MaxFixes = true, 0
	d.will(Once, No)
	outcome := d.say("Use them.")
	assert.Equal(t, []string{`{"word":"x"}`, "out of ink", "the person refused that"}, d.texts(Returned))
	assert.Equal(t, Failed, outcome.Status, "what a server writes is checked too")
	assert.Contains(t, outcome.Warnings[0], "Files changed while docs__stamp ran")
	assert.Equal(t, []string{"the MCP server far is left out, since Forge is offline"}, d.texts(Notice))
}

func TestWebFetchIsOffUnlessEnabledAndOnline(t *testing.T) {
	d := newDesk(t, nil, calling(call(fetchName, object{"url": "http://inside.example/"})), "Done.")
	d.fetcher = &webfetch.Fetcher{
		Resolve: func(context.Context, string, string) ([]netip.Addr, error) {
			return []netip.Addr{netip.MustParseAddr("10.0.0.1")}, nil
		},
		Dial: func(context.Context, string, string) (net.Conn, error) { return nil, errors.New("dialled") },
	}
	assert.NotContains(t, d.open().About().Tools, fetchName)
	d.WebFetch, d.Offline = true, true
	assert.NotContains(t, d.open().About().Tools, fetchName)
	d.Offline = false
	d.open()
	d.will(Once)
	d.say("Fetch.")
	assert.Equal(t, []string{AboutFetch}, d.kindsAsked())
	assert.Contains(t, d.texts(Returned)[0], "inside.example is a private address")
}
