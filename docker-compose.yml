# Workbench:  docker compose up
# The lab:    docker compose run --rm lab run breakdown
# A topology: docker compose --profile sentinel up -d      (or cluster)
# See docs/reference/servers.md.

x-build: &build
  context: .
  dockerfile: internal/docker/Dockerfile
  network: host
  args:
    BASE: ${CACHELAB_BASE:-debian:bookworm-slim}
    GOPROXY:
    CACHELAB_MIRROR:

x-node: &node
  image: cachelab-node:${CACHELAB_TAG:-latest}
  pull_policy: never
  init: true
  environment:
    NET: ${CACHELAB_NET:-10.213.7}

x-health: &health {interval: 3s, timeout: 5s, retries: 3, start_period: 60s}

x-sentinel: &sentinel
  <<: *node
  profiles: [sentinel]
  depends_on: [postgres] # which builds the image for all
  healthcheck: {<<: *health, test: [CMD, ready]}

x-cluster: &cluster
  <<: *sentinel
  profiles: [cluster]
  command: start-cluster

services:
  workbench: &lab
    image: cachelab-lab:${CACHELAB_TAG:-latest}
    pull_policy: never
    build: {<<: *build, target: lab}
    init: true
    environment: [NO_COLOR]
    volumes: [".:/work"]
    # Within the container it must listen on every address. The port is published on loopback only.
    command: serve --listen 0.0.0.0:${CACHELAB_PORTS:-170}00 --lang ${CACHELAB_LANG:-en} --scale ${CACHELAB_SCALE:-1}
    ports: ["127.0.0.1:${CACHELAB_PORTS:-170}00:${CACHELAB_PORTS:-170}00"]

  lab:
    <<: *lab
    profiles: [lab] # so that "up" leaves it out
    command: --help
    ports: []
    network_mode: none

  postgres:
    <<: *node
    profiles: [sentinel, cluster]
    build: {<<: *build, target: node}
    command: start-postgres
    stop_signal: SIGINT # SIGTERM would wait for clients to leave
    healthcheck: {<<: *health, test: [CMD, psql, -c, SELECT 1]}
    networks: {default: {ipv4_address: "${CACHELAB_NET:-10.213.7}.10"}}
    ports: ["127.0.0.1:${CACHELAB_PORTS:-170}10:5432"]

  redis-1:
    <<: *sentinel
    command: start-redis
    networks: {default: {ipv4_address: "${CACHELAB_NET:-10.213.7}.11"}}
    ports: ["127.0.0.1:${CACHELAB_PORTS:-170}11:6379"]
  redis-2:
    <<: *sentinel
    command: start-replica
    networks: {default: {ipv4_address: "${CACHELAB_NET:-10.213.7}.12"}}
    ports: ["127.0.0.1:${CACHELAB_PORTS:-170}12:6379"]
  redis-3:
    <<: *sentinel
    command: start-replica
    networks: {default: {ipv4_address: "${CACHELAB_NET:-10.213.7}.13"}}
    ports: ["127.0.0.1:${CACHELAB_PORTS:-170}13:6379"]
  sentinel-1:
    <<: *sentinel
    command: start-sentinel
    networks: {default: {ipv4_address: "${CACHELAB_NET:-10.213.7}.21"}}
    ports: ["127.0.0.1:${CACHELAB_PORTS:-170}21:6379"]
  sentinel-2:
    <<: *sentinel
    command: start-sentinel
    networks: {default: {ipv4_address: "${CACHELAB_NET:-10.213.7}.22"}}
    ports: ["127.0.0.1:${CACHELAB_PORTS:-170}22:6379"]
  sentinel-3:
    <<: *sentinel
    command: start-sentinel
    networks: {default: {ipv4_address: "${CACHELAB_NET:-10.213.7}.23"}}
    ports: ["127.0.0.1:${CACHELAB_PORTS:-170}23:6379"]

  cluster-1:
    <<: *cluster
    command: start-cluster form
    networks: {default: {ipv4_address: "${CACHELAB_NET:-10.213.7}.31"}}
    ports: ["127.0.0.1:${CACHELAB_PORTS:-170}31:6379"]
  cluster-2:
    <<: *cluster
    networks: {default: {ipv4_address: "${CACHELAB_NET:-10.213.7}.32"}}
    ports: ["127.0.0.1:${CACHELAB_PORTS:-170}32:6379"]
  cluster-3:
    <<: *cluster
    networks: {default: {ipv4_address: "${CACHELAB_NET:-10.213.7}.33"}}
    ports: ["127.0.0.1:${CACHELAB_PORTS:-170}33:6379"]
  cluster-4:
    <<: *cluster
    networks: {default: {ipv4_address: "${CACHELAB_NET:-10.213.7}.34"}}
    ports: ["127.0.0.1:${CACHELAB_PORTS:-170}34:6379"]
  cluster-5:
    <<: *cluster
    networks: {default: {ipv4_address: "${CACHELAB_NET:-10.213.7}.35"}}
    ports: ["127.0.0.1:${CACHELAB_PORTS:-170}35:6379"]
  cluster-6:
    <<: *cluster
    networks: {default: {ipv4_address: "${CACHELAB_NET:-10.213.7}.36"}}
    ports: ["127.0.0.1:${CACHELAB_PORTS:-170}36:6379"]

networks:
  default:
    ipam:
      config: [{subnet: "${CACHELAB_NET:-10.213.7}.0/24"}]
