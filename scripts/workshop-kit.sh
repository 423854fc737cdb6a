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
mkdir -p "$kit"
for platform in ${PLATFORMS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64}; do
  echo "Building for $platform."
  CGO_ENABLED=0 GOOS=${platform%/*} GOARCH=${platform#*/} go build -o "$kit/${platform/\//-}/cachelab" ./cmd/cachelab
done
echo "Saving $image."
docker save "$image" | gzip -1 >"$kit/image.tar.gz"
cp -R docs README.md README.zh-CN.md "$kit/"
mkdir "$kit/font" && cp plots/font/README.md plots/font/LICENSE "$kit/font/"

cat >"$kit/docker-compose.yml" <<YAML
# First: docker load -i image.tar.gz
services:
  workbench:
    image: $image
    init: true
    volumes: [".:/work"]
    command: serve --listen 0.0.0.0:17000 --lang \${CACHELAB_LANG:-en} --scale \${CACHELAB_SCALE:-1}
    ports: ["127.0.0.1:17000:17000"]
YAML
echo "The kit is $kit. Its image is for $(docker image inspect --format '{{.Os}}/{{.Architecture}}' "$image")."
