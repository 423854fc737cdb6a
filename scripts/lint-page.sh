#!/usr/bin/env bash
# Checks the workbench's JavaScript with the TypeScript compiler, against the types in internal/web/types.
set -euo pipefail
cd "$(dirname "$0")/.."

package=typescript
if command -v apt-get >/dev/null; then package=node-typescript; fi
command -v tsc >/dev/null || bash scripts/install.sh "$package"
tsc --project internal/web
