#!/usr/bin/env bash
# Fails if an exported Go name of a public package has changed incompatibly since any release.
set -euo pipefail
cd "$(dirname "$0")/.."

# Add each release's commit here.
releases=(242e129)

version=v0.0.0-20261211212107-2c960c75c82f
apidiff=$PWD/bin/apidiff-$version
module=$(go list -m)

install_apidiff() {
  GOBIN="$PWD/bin" CGO_ENABLED=0 go install "golang.org/x/exp/cmd/apidiff@$version"
  mv bin/apidiff "$apidiff"
}

# Writes one file for each public package of a release into a folder, which appears only when it is whole.
save_api() {
  local release=$1 saved=$2 tree=$scratch/$1 packages package
  if ! git cat-file -e "$release^{commit}" 2>/dev/null; then
    echo "The released commit $release is not here, so its exported names cannot be compared." >&2
    echo "In a shallow clone, run: git fetch --unshallow" >&2
    exit 2
  fi
  mkdir -p "$tree/.api" "$(dirname "$saved")"
  git archive "$release" | tar -x -C "$tree"
  packages=$(go -C "$tree" list -f '{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}' ./... | grep -vE '/internal(/|$)')
  for package in $packages; do
    mkdir -p "$tree/.api/${package#"$module"/}"
    (cd "$tree" && "$apidiff" -w ".api/${package#"$module"/}/api" "$package")
  done
  mv "$tree/.api" "$saved"
}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
[ -x "$apidiff" ] || install_apidiff

status=0
for release in "${releases[@]}"; do
  saved=bin/api/$release-$(go env GOVERSION)-$version
  [ -d "$saved" ] || save_api "$release" "$saved"
  packages=$(cd "$saved" && find . -name api -type f | sed 's|^\./||; s|/api$||' | sort)
  [ -n "$packages" ] || { echo "$saved holds no package; remove it." >&2; exit 2; }
  for package in $packages; do
    if [ -d "$package" ]; then
      # apidiff exits 0 whatever it finds.
      changes=$("$apidiff" -incompatible "$saved/$package/api" "$module/$package")
    else
      changes="- the package was removed"
    fi
    if [ -n "$changes" ]; then
      printf '%s has changed incompatibly since %s:\n%s\n' "$package" "$release" "$changes" >&2
      status=1
    fi
  done
done
exit $status
