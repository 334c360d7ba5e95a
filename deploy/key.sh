#!/bin/sh
# Makes sure that the .env in the working folder has a FORGE_API_KEY, and that only its owner can read it. A key that is
# there is kept.
set -eu
umask 077

[ -e .env ] || cat "$(dirname "$0")/../.env.example" >.env
chmod 600 .env
setting='^[[:space:]]*(export[[:space:]]+)?FORGE_API_KEY[[:space:]]*='
if grep -Eq "${setting}[[:space:]\"']*[^[:space:]\"'#]" .env; then
	exit
fi

key=$(od -An -N32 -tx1 /dev/urandom | tr -d ' \n')
others=$(sed -E "/$setting/d" .env)
printf '%s\n\nFORGE_API_KEY=%s\n' "$others" "$key" >.env
echo "A new FORGE_API_KEY is at the end of .env." >&2
