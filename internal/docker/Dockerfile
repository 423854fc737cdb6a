# The lab builds the servers stage for itself, with no build context.
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS mirrored
ARG CACHELAB_MIRROR
RUN [ -z "$CACHELAB_MIRROR" ] || { rm -f /etc/apt/sources.list.d/* && echo "deb $CACHELAB_MIRROR bookworm main" >/etc/apt/sources.list; }

# Redis, PostgreSQL, and the ip command with which partitions are made.
FROM mirrored AS servers
RUN printf '#!/bin/sh\nexit 101\n' >/usr/sbin/policy-rc.d && chmod 755 /usr/sbin/policy-rc.d \
 && mkdir -p /etc/postgresql-common/createcluster.d \
 && echo 'create_main_cluster = false' >/etc/postgresql-common/createcluster.d/none.conf \
 && apt-get update -qq \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends redis-server postgresql iproute2 \
 && rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb \
 && ln -s /usr/lib/postgresql/*/bin/postgres /usr/lib/postgresql/*/bin/initdb /usr/local/bin/

# A server of the standing topologies in docker-compose.yml.
FROM servers AS node
RUN install -d -o nobody /data
COPY compose/node/ /usr/local/bin/
RUN chmod 755 /usr/local/bin/start-* /usr/local/bin/ready
ENV PGHOST=127.0.0.1 PGUSER=cachelab PGPASSWORD=cachelab PGDATABASE=postgres
USER nobody
WORKDIR /data

# Bookworm's Go is too old, so this one comes from the next release's backports, on the same mirror.
FROM mirrored AS go
RUN apt-get update -qq \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends ca-certificates \
 && apt-get indextargets --format 'deb $(REPO_URI) trixie-backports main' 'Codename: bookworm' \
  | head -n 1 >/etc/apt/sources.list.d/go.list \
 && apt-get update -qq \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends golang-1.26-go \
 && rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb
ENV PATH=/usr/lib/go-1.26/bin:$PATH CGO_ENABLED=0
WORKDIR /src

# Most edits leave this list as it was, and so reuse the layer that compiles it.
FROM go AS imports
COPY . .
RUN GOPROXY=off go list -e -f '{{join .Imports "\n"}}' ./... | grep -v "^$(go list -m)" | sort -u >/imports

FROM go AS binary
ARG GOPROXY
COPY go.mod go.sum ./
COPY --from=imports /imports /imports
RUN xargs go build </imports
COPY . .
RUN go build -o /cachelab ./cmd/cachelab

# The lab, with the servers of its local runtime.
FROM servers AS lab
COPY compose/entrypoint.sh /usr/local/bin/
# The entrypoint adds its user to /etc/passwd, also under --user. With su, that would be a way to root.
RUN chmod 644 /usr/local/bin/entrypoint.sh && chmod 666 /etc/passwd && chmod u-s /bin/su
COPY --from=binary /cachelab /usr/local/bin/
WORKDIR /work
ENTRYPOINT ["bash", "/usr/local/bin/entrypoint.sh"]
