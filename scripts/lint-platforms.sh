#!/usr/bin/env bash
# Lints, for each platform, the packages in which it compiles a file that this platform does not.
#
#   scripts/lint-platforms.sh GOLANGCI_LINT FLAG OS/ARCH...
set -euo pipefail
cd "$(dirname "$0")/.."

files() {
  # shellcheck disable=SC2016 # it is a Go template
  go list -f '{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}' ./... | sort
}

native=$(files)
for platform in "${@:3}"; do
  export GOOS=${platform%/*} GOARCH=${platform#*/}
  folders=$(files | comm -13 <(echo "$native") - | sed 's|/[^/]*$||' | sort -u)
  if [[ $folders ]]; then
    tr '\n' '\0' <<<"$folders" | xargs -0 "$1" run "$2"
  fi
done
