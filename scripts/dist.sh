#!/usr/bin/env bash
# Builds an archive for each platform: the binary, the manual, and the licences of all that is in the binary.
set -euo pipefail
cd "$(dirname "$0")/.."
dist=${DIST:-dist}
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

notices() {
  echo "cachelab contains the following, under these licences."
  {
    echo "Go $(go env GOVERSION) $(go env GOROOT)"
    echo "WenQuanYi-Micro-Hei subset internal/hanzi"
    go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}} {{.Dir}}{{end}}{{end}}' ./cmd/cachelab | sort -u
  } | while read -r name version dir; do
    # Homebrew keeps Go's licence one folder up.
    [ "$name" != Go ] || [ -e "$dir/LICENSE" ] || dir=$dir/..
    files=$(find "$dir/" -maxdepth 1 -type f \( -iname 'licen[sc]e*' -o -iname 'copying*' -o -iname 'notice*' -o -iname 'patents*' \) | sort)
    [ -n "$files" ] || { echo "$name has no licence file in $dir." >&2; exit 1; }
    while read -r file; do
      printf '\n\n===== %s %s: %s =====\n\n' "$name" "$version" "${file##*/}"
      cat "$file"
    done <<<"$files"
  done
}

mkdir -p "$dist"
for platform in ${PLATFORMS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64}; do
  export CGO_ENABLED=0 GOOS=${platform%/*} GOARCH=${platform#*/}
  name=cachelab-$GOOS-$GOARCH
  echo "Building $dist/$name.tar.gz."
  go build -trimpath -o "$stage/$name/cachelab" ./cmd/cachelab
  notices >"$stage/$name/THIRD-PARTY-NOTICES.txt"
  # The manual, and what it links to.
  tar -c --exclude "strategies/*_test.go" --exclude build --exclude __pycache__ \
    README.md README.zh-CN.md docs results/reference/*/headline*.png \
    examples/stampede.yaml examples/design-review.yaml examples/*-service examples/library/library_test.go \
    examples/audit strategies | tar -x -C "$stage/$name"
  chmod -R a+rX "$stage/$name"
  tar -czf "$dist/$name.tar.gz" -C "$stage" "$name"
done
