name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    container:
      image: node:22-bookworm # Debian 12 as root, with Node and npm
      options: --init # the tests of child processes leave orphans to be reaped
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - name: Let root read the checkout's history, which go build stamps
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run cross race
