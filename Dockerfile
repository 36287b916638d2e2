ARG GO_IMAGE=golang:1.26-bookworm
ARG BASE_IMAGE=debian:bookworm-slim

FROM ${GO_IMAGE} AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /playground ./cmd/playground

FROM ${BASE_IMAGE}
COPY scripts/lib.sh scripts/install-llvm.sh /setup/
# curl is for the health check.
RUN /setup/install-llvm.sh \
 && test -f /usr/lib/clc/nvptx64--.bc \
 && apt-get install -y -qq --no-install-recommends curl \
 && apt-get clean \
 && rm -rf /setup /var/lib/apt/lists/* \
 && groupadd --gid 10001 playground \
 && useradd --uid 10001 --gid 10001 --no-create-home playground \
 && install -d -o playground -g playground /data
COPY --from=build /playground /usr/local/bin/playground

USER 10001:10001
ENV PLAYGROUND_ADDR=0.0.0.0:8080 PLAYGROUND_DATA=/data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=3s --start-period=10s \
  CMD curl --fail --silent --noproxy '*' "http://127.0.0.1:${PLAYGROUND_ADDR##*:}/healthz" || exit 1
ENTRYPOINT ["playground"]
