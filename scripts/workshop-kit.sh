#!/usr/bin/env bash
# Packs all that a room needs with no network: the image, the binaries and the handouts.
set -euo pipefail
cd "$(dirname "$0")/.."
kit=${KIT:-dist/cachelab-workshop}
image=cachelab-lab:${CACHELAB_TAG:-latest}

if [ -e "$kit" ]; then
  echo "$kit is there already; remove it, or name another folder with KIT=." >&2
  exit 2
fi
DIST=$kit bash scripts/dist.sh
echo "Saving $image."
docker save "$image" | gzip -1 >"$kit/image.tar.gz"
tar -c README.md README.zh-CN.md docs results/reference/*/headline*.png | tar -x -C "$kit"

cat >"$kit/docker-compose.yml" <<YAML
# First: docker load -i image.tar.gz
services:
  workbench: &lab
    image: $image
    init: true
    volumes: [".:/work"]
    command: serve --listen 0.0.0.0:17000 --lang \${CACHELAB_LANG:-en} --scale \${CACHELAB_SCALE:-1}
    ports: ["127.0.0.1:17000:17000"]
  lab:
    <<: *lab
    profiles: [lab]
    command: --help
    ports: []
    network_mode: none
YAML
echo "The kit is $kit. Its image is for $(docker image inspect --format '{{.Os}}/{{.Architecture}}' "$image")."
