#!/usr/bin/env bash
# Makes sure of a base image, even with no image registry, then builds the images of docker-compose.yml.
set -euo pipefail
cd "$(dirname "$0")/.."

official=debian:bookworm-slim
bootstrapped=cachelab-base:bookworm

fail() { echo "$2" >&2; exit "$1"; }
present() { docker image inspect "$1" >/dev/null 2>&1; }

bootstrap() {
  echo "$official cannot be pulled, so $bootstrapped will be made from Debian's packages."
  command -v apt-get >/dev/null || fail 1 "That needs apt. Bring $official here with docker save and docker load."
  if ! command -v mmdebstrap >/dev/null || [ ! -e /usr/share/keyrings/debian-archive-keyring.gpg ]; then
    bash scripts/install.sh mmdebstrap debian-archive-keyring
  fi

  local command=(mmdebstrap --quiet --variant=apt --format=tar
    --dpkgopt='path-exclude=/usr/share/man/*' --dpkgopt='path-exclude=/usr/share/locale/*'
    --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-include=/usr/share/doc/*/copyright')
  # A network that bars registries often has a proxy with its own certificate, which Go must trust.
  if [ -d /usr/local/share/ca-certificates ]; then
    command+=(--customize-hook='copy-in /usr/local/share/ca-certificates /usr/local/share')
  fi
  if [ "$(id -u)" != 0 ]; then
    echo "Unpacking them needs root, so sudo may ask for your password."
    command=(sudo "${command[@]}")
  fi

  # Through a pipe, a bootstrap that failed halfway could still be imported.
  archive=$(mktemp)
  trap 'rm -f "$archive"' EXIT
  "${command[@]}" bookworm - ${CACHELAB_MIRROR:+"$CACHELAB_MIRROR"} >"$archive"
  docker import --change 'CMD ["bash"]' "$archive" "$bootstrapped" >/dev/null
}

case "$*" in
  '' | base) ;;
  *) fail 2 "Usage: $0 [base]" ;;
esac
docker version >/dev/null || fail 1 "Images need a Docker engine, and none answers."

if present "$bootstrapped"; then
  base=$bootstrapped
elif present "$official" || docker pull --quiet "$official" >/dev/null 2>&1; then
  base=$official
else
  bootstrap
  base=$bootstrapped
fi
echo "The base image is $base."
[ "$*" != base ] || exit 0

for target in node lab; do
  image=cachelab-$target:${CACHELAB_TAG:-latest}
  echo "Building $image, which may take minutes the first time."
  log=$(docker build --force-rm --network host --build-arg "BASE=$base" --build-arg GOPROXY --build-arg CACHELAB_MIRROR \
    --file internal/docker/Dockerfile --target "$target" --tag "$image" . 2>&1) || fail 1 "$log"
done
