#!/bin/bash
# Runs the image that build.sh left in FOLDER under crun, as compose.yaml would have it run but with no network, and
# then with each thing taken away that the sandbox needs. It needs root.
#
#     run.sh FOLDER COMPOSE...
set -euo pipefail
here=$(dirname "$(realpath "$0")")
work=$(realpath "$1")
bundle=$work/bundle
key=a-key-for-the-check-of-the-image-only
shift

runtime() { crun --root "$work/crun" --cgroup-manager=disabled "$@"; }
inside() { runtime exec --no-new-privs forge "$@"; }
call() { inside curl --fail-with-body --silent --header "X-API-Key: $key" "http://127.0.0.1:8000$1" "${@:2}"; }
healthy() { inside sh -c "$(jq -r '.config.Healthcheck.Test[1]' "$work/image.json")" >/dev/null 2>&1; }

fail() {
	echo "FAILED: $1" >&2
	cat "$work/forge.log" >&2
	exit 1
}

# configure FILTER writes the container's configuration, changed by a jq filter, and gives it a new volume.
configure() {
	rm -rf "$bundle" && mkdir "$bundle"
	cp -a "$work/image/data" "$bundle/volume"
	echo '127.0.0.1 localhost' >"$bundle/hosts"
	touch "$bundle/resolv.conf"
	jq -n -f "$here/container.jq" --arg root "$(realpath "$work/image")" --arg bundle "$bundle" \
		--slurpfile image "$work/image.json" --slurpfile compose "$work/compose.json" --slurpfile seccomp "$here/../seccomp.json" |
		jq ".process.env += [\"FORGE_API_KEY=$key\"] | $1" >"$bundle/config.json"
}

# start TIER FILTER
start() {
	configure "$2"
	runtime run --bundle "$bundle" forge >"$work/forge.log" 2>&1 &
	server=$!
	until healthy; do
		kill -0 "$server" 2>/dev/null || fail "the server did not start"
		sleep 0.2
	done
	call /status | jq -c '.sandbox | {tier, unavailable}' | tee /dev/stderr | grep -q "\"tier\":\"$1\"" || fail "the tier is not $1"
}

stop() {
	runtime kill forge TERM
	wait "$server" || fail "the server did not stop cleanly"
}

# build GOAL. With no network, it passes only if the image's cache has all that it needs.
build() {
	local began=$EPOCHREALTIME task
	task=$(call '/generate?wait=900' --json "{\"goal\": \"$1\"}")
	jq -e '.state == "COMPLETED"' <<<"$task" >/dev/null || fail "$1: $task"
	task_id=$(jq -r .task_id <<<"$task")
	printf '%5.1f s  %s\n' "$(jq -n "$EPOCHREALTIME - $began")" "$1"
}

keeps_the_key_from_commands() {
	call /execute --json "{\"task_id\": \"$task_id\", \"command\": \"env; cat /proc/*/environ; echo ran\"}" |
		jq -e '.stdout | contains("ran") and (contains("FORGE_API_KEY") | not)' >/dev/null || fail "a command found the key"
}

# refuses MESSAGE FILTER
refuses() {
	configure "$2"
	runtime run --bundle "$bundle" forge >"$work/forge.log" 2>&1 &
	server=$!
	while kill -0 "$server" 2>/dev/null; do
		if healthy; then fail "the server started"; fi
		sleep 0.2
	done
	grep "$1" "$work/forge.log" || fail "the server did not say: $1"
}

trap 'runtime delete --force forge 2>/dev/null || true' EXIT
"$@" --file "$work/source/compose.yaml" config --format json >"$work/compose.json"
no_additions='.linux.seccomp.syscalls |= map(select(.comment | startswith("namespaces tier") | not))'

echo "As compose.yaml has it"
start namespaces .
build "Library API: books with a title, a unique ISBN and a price"
build "Node API for notes with tags"
build "Go API for notes with tags"
build "React app with a Go backend for plants (name, watered date), with login"
build "Website for a bakery with a menu, a cart and a contact form"
keeps_the_key_from_commands
stop

echo "Without the profile's rules for namespaces"
start landlock "$no_additions"
build "React app for plants (name, watered date)"
keeps_the_key_from_commands
stop

echo "With part of /proc covered, as Docker has it by default"
start landlock '.linux.readonlyPaths = ["/proc/sys"]'
stop

echo "With neither namespaces nor Landlock"
refuses "production needs a tier" "$no_additions"' | .linux.seccomp.syscalls[].names -= ["landlock_create_ruleset"]'

echo "With no key"
refuses "a key is required" '.process.env |= map(select(startswith("FORGE_API_KEY=") | not))'
