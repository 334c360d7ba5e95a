#!/bin/bash
# Builds the last commit with buildah on stand-in bases: the image for this machine, and the binary for arm64. It leaves
# FOLDER/image.json, with the image's settings, and links to the two file systems, FOLDER/image and FOLDER/arm64.
# Further arguments go to `buildah build`. With vfs storage, --layers copies the whole image at every step.
#
#     build.sh FOLDER [ARGUMENT]...
set -euo pipefail
here=$(dirname "$(realpath "$0")")
work=$(realpath "$1")
shift

export BUILDAH_ISOLATION=chroot BUILDAH_FORMAT=docker CONTAINERS_STORAGE_CONF=$work/storage.conf TMPDIR=$work/tmp
printf '[storage]\ndriver = "vfs"\ngraphroot = "%s"\nrunroot = "%s"\n' "$work/storage" "$work/run" >"$CONTAINERS_STORAGE_CONF"
mkdir -p "$TMPDIR"
"$here/bases.sh" "$work"

rm -rf "$work/source" && mkdir "$work/source"
git -C "$here/../.." archive "${REVISION:-HEAD}" | tar -x -C "$work/source"

# build NAME [ARGUMENT]...
build() {
	local name=$1
	shift
	buildah build --pull-never --tag "localhost/forge:$name" --build-arg BASE_IMAGE=localhost/forge-base \
		--build-arg GO_IMAGE=localhost/forge-go --build-arg NODE_IMAGE=localhost/forge-node "$@" "$work/source"
	buildah rm "$name" >/dev/null 2>&1 || true # an earlier run's
	ln -sfn "$(buildah mount "$(buildah from --pull-never --name "$name" "localhost/forge:$name")")" "$work/$name"
}

coproc osv { exec python3 "$here/osv.py"; }
trap 'kill %1' EXIT
read -r mirror <&"${osv[0]}"

build image --build-arg "OSV_URL=$mirror" "$@"
buildah inspect --type image --format '{{.Config}}' localhost/forge:image >"$work/image.json"
build arm64 --build-arg TARGETARCH=arm64 --target build "$@"
buildah images localhost/forge:image
