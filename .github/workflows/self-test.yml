# Builds the launcher on each system, and has it try its promises there.
name: self-test

on:
  push:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  self-test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-14, macos-latest, windows-2022, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - name: Choose MinGW
        if: runner.os == 'Windows'
        run: printf 'CC=gcc\nCXX=g++\n' >>"$GITHUB_ENV"

      - name: Build
        run: |
          cmake -S . -B build -G Ninja -DRALC_COMPILER=OFF
          cmake --build build --target ralrun

      - name: Allow user namespaces
        if: runner.os == 'Linux'
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0

      - name: Prepare for AppContainers
        if: runner.os == 'Windows'
        run: build/bin/ralrun --prepare

      - name: Self-test
        run: build/bin/ralrun --self-test | tee table.txt

      # Root may write the runner's cgroups, so the limit of memory is tried too.
      - name: Self-test as root
        if: ${{ !cancelled() && runner.os == 'Linux' }}
        run: sudo build/bin/ralrun --self-test | tee -a table.txt

      - name: Show the table
        if: ${{ !cancelled() && hashFiles('table.txt') != '' }}
        run: sed 's/^/    /' table.txt >>"$GITHUB_STEP_SUMMARY"
