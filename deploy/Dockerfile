# From the repository's root: docker build -f deploy/Dockerfile -t mcpd .
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS
ARG TARGETARCH
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -ldflags=-s -o /out/mcpd ./cmd/mcpd && mkdir /out/data

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /out/mcpd /usr/local/bin/mcpd
COPY --from=build --chown=65532:65532 /out/data /data
USER 65532:65532
WORKDIR /data
# SQLite's temporary files can hold payloads, so they belong on the store's volume.
ENV MCPD_LISTEN=0.0.0.0:4318 MCPD_LOG_FORMAT=json SQLITE_TMPDIR=/data
EXPOSE 4317 4318
ENTRYPOINT ["/usr/local/bin/mcpd"]
