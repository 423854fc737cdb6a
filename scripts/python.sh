#!/usr/bin/env bash
# Prints a Python that can run examples/python-service. Unless given --find, it installs what is missing.
set -euo pipefail
cd "$(dirname "$0")/.."

find_python() {
  for python in "$PWD/bin/python/bin/python3" /usr/bin/python3 python3; do
    if "$python" -c 'import aiohttp, asyncpg, redis.asyncio' 2>/dev/null; then echo "$python" && return; fi
  done
  return 1
}

if find_python; then exit; fi
[ "${1:-}" != --find ]
if command -v apt-get >/dev/null; then
  bash scripts/install.sh python3-aiohttp python3-asyncpg python3-redis >&2
else
  python3 -m venv bin/python
  bin/python/bin/pip install -r examples/python-service/requirements.txt >&2
fi
find_python
