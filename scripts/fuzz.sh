#!/usr/bin/env bash
# Fuzzes each parser in turn. make test runs only their seeds, and the inputs that once failed.
set -euo pipefail
cd "$(dirname "$0")/.."
grep -r --include='*_test.go' -o '^func Fuzz[A-Za-z]*' . | while IFS=: read -r file target; do
  go test -run '^$' -fuzz "^${target#func }\$" -fuzztime "${FUZZTIME:-30s}" -fuzzminimizetime 2s "$(dirname "$file")"
done
