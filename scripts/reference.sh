#!/usr/bin/env bash
# Plays the named lessons, or all, into results/reference, and writes the manual's page of lessons again.
# A lesson that misses a line stops it, and keeps the record that it had.
set -euo pipefail
cd "$(dirname "$0")/.."
runs=$(mktemp -d)
for lesson in ${*:-$(bin/cachelab list | cut -d ' ' -f 1)}; do
  bin/cachelab list | grep "^$lesson " >/dev/null || { echo "There is no lesson $lesson." >&2; exit 2; }
  bin/cachelab run "$lesson" --runtime local --out "$runs/$lesson"
  gzip -9 -n "$runs/$lesson"/trials/*
  kept=results/reference/$lesson
  rm -rf "$kept"
  mkdir -p "$kept"
  mv "$runs/$lesson"/{run.json,scenario.yaml,trials} "$kept"
done
rm -r "$runs" # only now, since the report of a miss is worth reading
go run ./internal/gallery
go test ./record -run Golden -update
echo "The reports above are gone. To draw one again: bin/cachelab report results/reference/NAME"
