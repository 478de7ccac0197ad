FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN go build -ldflags=-s -o /skep ./cmd/skep

FROM debian:bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates libstdc++6 tzdata && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10000 --create-home --home-dir /var/lib/skep skep
COPY --from=build /skep /usr/local/bin/skep
USER 10000
# So that --data defaults to the volume.
ENV XDG_DATA_HOME=/var/lib
VOLUME /var/lib/skep
EXPOSE 10000 10002
ENTRYPOINT ["skep"]
# This refuses to start, and says which flags choose authentication or do without it.
CMD ["serve", "--host", "0.0.0.0"]
