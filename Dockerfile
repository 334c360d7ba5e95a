# The image of `forge serve`, for arm64 and amd64. It needs BuildKit or buildah. See docs/deploy.md.

# The bases are Debian's of one release, with Go in /usr/local/go and Node in /usr/local.
ARG GO_IMAGE=golang:1.26-trixie
ARG NODE_IMAGE=node:24-trixie-slim
ARG BASE_IMAGE=debian:trixie-slim

# The compiler runs on the builder's own processor, which spares emulating it.
FROM --platform=$BUILDPLATFORM ${GO_IMAGE} AS build
ARG BUILDARCH
ARG TARGETARCH
# SQLite and tree-sitter are C.
RUN case "$BUILDARCH/$TARGETARCH" in \
        amd64/arm64) compiler=gcc-aarch64-linux-gnu ;; \
        arm64/amd64) compiler=gcc-x86-64-linux-gnu ;; \
        *) exit 0 ;; \
    esac && \
    apt-get update && apt-get install -y --no-install-recommends "$compiler" "libc6-dev-$TARGETARCH-cross"
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
    case "$BUILDARCH/$TARGETARCH" in \
        amd64/arm64) export CC=aarch64-linux-gnu-gcc ;; \
        arm64/amd64) export CC=x86_64-linux-gnu-gcc ;; \
    esac && \
    CGO_ENABLED=1 GOARCH="$TARGETARCH" go build -buildvcs=false -ldflags='-s -w' -o /out/forge ./cmd/forge

# These two are the target's own. Debian's npm would bring hundreds of modules that any project could import undeclared.
FROM ${GO_IMAGE} AS go
FROM ${NODE_IMAGE} AS node

FROM ${BASE_IMAGE}
ARG EXTRA_PACKAGES=
RUN apt-get update && \
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        ca-certificates chromium curl fonts-liberation git libatomic1 make python3 python3-venv tini $EXTRA_PACKAGES && \
    apt-get clean && rm -rf /var/lib/apt/lists/* && \
    groupadd --gid 10001 forge && useradd --no-log-init --uid 10001 --gid forge --create-home forge && \
    install -d -o forge -g forge -m 700 /data /var/cache/forge && \
    ln -s ../go/bin/go ../go/bin/gofmt /usr/local/bin/ && \
    ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm && \
    ln -s ../lib/node_modules/npm/bin/npx-cli.js /usr/local/bin/npx
COPY --from=go /usr/local/go /usr/local/go
COPY --from=node /usr/local/lib /usr/local/lib
COPY --from=node /usr/local/bin/node /usr/local/bin/
COPY --from=build /out/forge /usr/local/bin/

# The cache holds absolute paths, so it is filled where it will be read, by the user who will, and outside the volume.
USER 10001:10001
ENV HOME=/home/forge LANG=C.UTF-8 FORGE_DATA_DIR=/data FORGE_CACHE_DIR=/var/cache/forge FORGE_ENV=production PORT=8000
# A builder may have no tier of the sandbox to offer, which production would refuse. Node's entries have 1 GB in common.
RUN FORGE_ENV=development forge warm && hardlink --ignore-time --quiet "$FORGE_CACHE_DIR/node"
ARG OSV_URL=
RUN forge vulndb update ${OSV_URL:+--url "$OSV_URL"} || \
    echo "Some advisories could not be fetched. Run 'forge vulndb update' in the container." >&2

WORKDIR /home/forge
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s \
    CMD curl --fail --silent --show-error --noproxy '*' "http://127.0.0.1:$PORT/ready"
# tini reaps the processes that lose their parent, and passes signals on.
ENTRYPOINT ["tini", "--", "forge"]
CMD ["serve"]
