ARG GO_IMAGE=docker.io/library/golang:1.26-bookworm
ARG BASE_IMAGE=docker.io/library/debian:bookworm-slim

FROM ${BASE_IMAGE} AS runtime
# The browser's package depends on 190 MB of graphics drivers and debugging aids that it never loads when headless.
RUN printf 'path-exclude=%s\n' '/usr/lib/*/dri/*' '/usr/lib/*/libLLVM*' '/usr/lib/*/libz3*' '/usr/lib/chromium/libVkLayer*' \
      > /etc/dpkg/dpkg.cfg.d/headless \
 && apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
      ca-certificates chromium-headless-shell fonts-liberation tini \
 && apt-get clean \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --user-group --no-create-home --home-dir /tmp yoink \
 && install --directory --owner yoink --group yoink /out /data

FROM ${GO_IMAGE} AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
# The chmod undoes a strict umask, or a checkout that has lost its execute bits.
RUN CGO_ENABLED=0 go build -trimpath -buildvcs=false -ldflags="-s -w" -o /yoink-browser ./cmd/yoink-browser \
 && chmod -R a+rX testdata/demo \
 && chmod 755 docker/entrypoint.sh

FROM runtime
COPY --from=build /src/docker/entrypoint.sh /usr/local/bin/entrypoint
COPY --from=build /src/testdata/demo /srv/demo
COPY --from=build /yoink-browser /usr/local/bin/yoink-browser
# Any user may run the image, and each can write there.
ENV HOME=/tmp
USER 10001:10001
WORKDIR /out
ENTRYPOINT ["entrypoint"]
CMD ["--help"]
