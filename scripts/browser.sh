#!/usr/bin/env bash
# Makes sure of a Chromium for the workbench's tests.
set -euo pipefail
for browser in chromium chromium-browser google-chrome "/Applications/Chromium.app/Contents/MacOS/Chromium" "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; do
  if command -v "$browser" >/dev/null; then exit; fi
done
exec bash "$(dirname "$0")/install.sh" chromium
