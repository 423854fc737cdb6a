#!/usr/bin/env bash
# Plays the workshop's lessons again, and packs their records into the binary's source.
set -euo pipefail
cd "$(dirname "$0")/.."
command -v zip >/dev/null || bash scripts/install.sh zip
runs=$(mktemp -d)
trap 'rm -rf "$runs"' EXIT
for lesson in penetration breakdown avalanche failover stale-write retry-storm; do
  bin/cachelab run "$lesson" --out "$runs/$lesson"
  (cd "$runs/$lesson" && zip -q -9 -X -r - run.json scenario.yaml trials requests) >"internal/web/recordings/$lesson.zip"
done
