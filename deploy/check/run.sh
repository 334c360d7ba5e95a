#!/bin/bash
# Runs the image that build.sh left in FOLDER with compose.yaml's variables and seccomp profile, but with no network,
# and then with each thing taken away that the sandbox needs. It needs root.
#
#     run.sh FOLDER COMPOSE...
set -euo pipefail
here=$(dirname "$(realpath "$0")")
work=$(realpath "$1")
key=a-key-for-the-check-of-the-image-only
shift

image() { jq -r ".config | $1" "$work/image.json"; }
first_process() { pgrep --parent "$server"; }
inside() { nsenter --target "$(first_process)" --all --setuid "${user%:*}" --setgid "${user#*:}" env -i "${variables[@]}" "$@"; }
call() { inside curl --fail-with-body --silent --header "X-API-Key: $key" "http://127.0.0.1:8000$1" "${@:2}"; }
healthy() { inside sh -c "$(image '.Healthcheck.Test[1]')" >/dev/null 2>&1; }

fail() {
	echo "FAILED: $1" >&2
	cat "$work/forge.log" >&2
	exit 1
}

# boot FILTER starts a new container, with the profile changed by a jq filter. It succeeds once the health check does,
# and fails if the container ends first.
boot() {
	jq "$1" "$here/../seccomp.json" | /usr/bin/python3 "$here/../testdata/confine.py" >"$work/filter"
	unshare --mount --pid --net --ipc --uts --kill-child "$here/container.sh" "$work" "$user" \
		env -i --chdir "$(image .WorkingDir)" "${variables[@]}" FORGE_API_KEY="$key" "${command[@]}" >"$work/forge.log" 2>&1 &
	server=$!
	# Until tini runs, the namespaces may still be this machine's.
	until pgrep --parent "$server" --exact tini >/dev/null && healthy; do
		kill -0 "$server" 2>/dev/null || return 1
		sleep 0.2
	done
}

# start TIER FILTER
start() {
	local status
	boot "$2" || fail "the server did not start"
	status=$(call /status)
	jq -c '{sandbox: .sandbox | {tier, unavailable}, advisories}' <<<"$status"
	jq -e ".sandbox.tier == \"$1\" and .advisories.age_seconds != null" <<<"$status" >/dev/null || fail "$status"
}

stop() {
	kill -TERM "$(first_process)"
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
	local reply
	reply=$(call /execute --json "{\"task_id\": \"$task_id\", \"command\": \"env; cat /proc/*/environ | cat -v; echo ran\"}")
	jq -e '.stdout | contains("ran") and (contains("FORGE_API_KEY") | not)' <<<"$reply" >/dev/null || fail "$reply"
}

# refuses MESSAGE FILTER
refuses() {
	if boot "$2"; then fail "the server started"; fi
	grep "$1" "$work/forge.log" || fail "the server did not say: $1"
}

trap 'jobs -p | xargs -r kill -KILL 2>/dev/null || true' EXIT
user=$(image .User)
mapfile -t command < <(image '.Entrypoint + .Cmd | .[]')
service=$("$@" --file "$work/source/compose.yaml" config --format json | jq .services.forge)
mapfile -t variables < <(image '.Env[]' && jq -r '.environment | to_entries[] | "\(.key)=\(.value)"' <<<"$service")
no_additions='.syscalls |= map(select(.comment | startswith("namespaces tier") | not))'

echo "As compose.yaml has it"
start namespaces .
grep -E '^(Uid|CapEff|CapBnd|NoNewPrivs|Seccomp):' "/proc/$(first_process)/status"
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
COVERED=/proc/sys start landlock .
stop

echo "With neither namespaces nor Landlock"
refuses "production needs a tier" "$no_additions"' | .syscalls[].names -= ["landlock_create_ruleset"]'

echo "With no key"
key=""
refuses "a key is required" .
