#!/bin/sh
# Stands in for go on PATH, so that every `go test` of a test command leaves a report.
if [ "${1-}" = test ]; then
	shift
	exec "$GOROOT/bin/go" test -json "$@" >"$FORGE_TEST_REPORTS/$$.gotest"
fi
exec "$GOROOT/bin/go" "$@"
