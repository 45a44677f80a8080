name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  lavapipe:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run

  # The only place where NEON runs on Linux without an emulator.
  arm:
    runs-on: ubuntu-24.04-arm
    steps:
      - uses: actions/checkout@v7
      - uses: Swatinem/rust-cache@v2
      - run: scripts/test

  # The GPU tests fail when they find no adapter, so a pass means that the shaders ran.
  shaders:
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: WARP, os: windows-latest, backend: dx12 }
          - { name: Metal, os: macos-latest, backend: metal }
    runs-on: ${{ matrix.os }}
    env:
      WGPU_BACKEND: ${{ matrix.backend }}
    steps:
      - uses: actions/checkout@v7
      - uses: Swatinem/rust-cache@v2
      - run: cargo run --locked --all-features -- devices
      - run: cargo test --locked --all-features
