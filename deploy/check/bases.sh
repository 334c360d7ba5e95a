#!/bin/bash
# Makes stand-ins for the Dockerfile's three bases, on a machine that reaches Debian's packages but no image registry:
# localhost/forge-base from debootstrap, and localhost/forge-go and localhost/forge-node with the Go and Node on PATH.
# They trust the certificate authorities that this machine has added.
#
#     bases.sh FOLDER
set -euo pipefail
work=$1

commit() {
	buildah commit --quiet --rm "$1" "localhost/forge-$2"
}

debian() {
	local root=$work/rootfs container
	rm -rf "$root"
	debootstrap --variant=minbase trixie "$root" ${DEBIAN_MIRROR:+"$DEBIAN_MIRROR"}
	rm -f "$root"/var/cache/apt/archives/*.deb
	mkdir -p "$root/usr/local/share"
	cp -RL /usr/local/share/ca-certificates "$root/usr/local/share/"
	container=$(buildah from scratch)
	buildah copy --quiet "$container" "$root" /
	buildah config --env PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
		--env NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt "$container"
	commit "$container" base
}

golang() {
	local container
	container=$(buildah from localhost/forge-base)
	buildah run "$container" sh -c 'apt-get update && apt-get install -y --no-install-recommends ca-certificates gcc libc6-dev && apt-get clean'
	buildah copy --quiet "$container" "$(go env GOROOT)" /usr/local/go
	buildah config --env PATH=/usr/local/go/bin:/usr/sbin:/usr/bin:/sbin:/bin --env GOPATH=/go "$container"
	commit "$container" go
}

nodejs() {
	local program prefix tree=$work/node container
	program=$(realpath "$(command -v node)")
	prefix=${program%/bin/node}
	mkdir -p "$tree/bin" "$tree/lib/node_modules"
	cp "$program" "$tree/bin/"
	cp -R "$prefix/lib/node_modules/npm" "$tree/lib/node_modules/"
	# Some builds of Node keep their libraries beside it.
	ldd "$program" | awk -v own="$prefix/bin/../lib/" 'index($3, own) == 1 { print $3 }' | xargs -r cp -L -t "$tree/lib"
	container=$(buildah from scratch)
	buildah copy --quiet "$container" "$tree" /usr/local
	commit "$container" node
}

buildah inspect --type image localhost/forge-base >/dev/null 2>&1 || debian
buildah inspect --type image localhost/forge-go >/dev/null 2>&1 || golang
buildah inspect --type image localhost/forge-node >/dev/null 2>&1 || nodejs
