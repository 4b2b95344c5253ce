# Sweeps every back end in shards, on x86-64 and Arm runners, and joins them for one report and gate.
# The plan and the logic are in ci/matrix. Jobs run in Debian 12, whose packages ci/setup names.
name: Sweep

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: sweep-${{ github.event.pull_request.number || github.sha }}
  cancel-in-progress: true

jobs:
  plan:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    outputs:
      jobs: ${{ steps.plan.outputs.jobs }}
    steps:
      - uses: actions/checkout@v5
      - id: plan
        run: |
          jobs=$(ci/matrix plan)
          echo "jobs=$jobs" >>"$GITHUB_OUTPUT"

  build:
    strategy:
      matrix:
        architecture: [x86_64, aarch64]
    runs-on: ${{ matrix.architecture == 'aarch64' && 'ubuntu-24.04-arm' || 'ubuntu-24.04' }}
    container: debian:12
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - run: ci/build native
      # An artifact's own archive drops the permission to execute.
      - run: tar -cf ewcheck.tar build/native/bin/ewcheck
      - uses: actions/upload-artifact@v6
        with:
          name: ewcheck-${{ matrix.architecture }}
          path: ewcheck.tar
          overwrite: true

  sweep:
    name: ${{ matrix.backend }} on ${{ matrix.device }}, ${{ matrix.shard }}
    needs: [plan, build]
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(needs.plan.outputs.jobs) }}
    runs-on: ${{ matrix.architecture == 'aarch64' && 'ubuntu-24.04-arm' || 'ubuntu-24.04' }}
    container: debian:12
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with:
          name: ewcheck-${{ matrix.architecture }}
      - run: ci/setup matrix && tar -xf ewcheck.tar
      - run: ci/matrix sweep "$DEVICE" "$BACKEND" "$SHARD" --suite full
        env:
          DEVICE: ${{ matrix.device }}
          BACKEND: ${{ matrix.backend }}
          SHARD: ${{ matrix.shard }}
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ strategy.job-index }}
          path: build/matrix/shards/
          overwrite: true

  join:
    needs: sweep
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with:
          name: ewcheck-x86_64
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          merge-multiple: true
          path: build/matrix/shards
      - run: ci/setup matrix && tar -xf ewcheck.tar

      # The results of the commit that this change starts from, or else the latest of main.
      - uses: actions/cache/restore@v5
        with:
          path: build/matrix/baseline
          key: results-${{ github.event.pull_request.base.sha || github.event.before }}
          restore-keys: results-
      - run: ci/matrix join build/matrix/baseline
      - if: ${{ !cancelled() }}
        run: find build/matrix/joined -name '*.md' | sort | xargs -r cat >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: report
          path: build/matrix/joined/
          overwrite: true

      # Also when the gate fails: a change that was accepted is reported once, not for ever.
      - id: renew
        if: ${{ !cancelled() && github.event_name == 'push' && needs.sweep.result == 'success' }}
        run: mkdir -p build/matrix/baseline && cp build/matrix/joined/*.json build/matrix/baseline/
      - uses: actions/cache/save@v5
        if: ${{ !cancelled() && steps.renew.outcome == 'success' }}
        with:
          path: build/matrix/baseline
          key: results-${{ github.sha }}
