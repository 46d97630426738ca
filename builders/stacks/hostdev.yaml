# Our own reference device: a real Paddle plugin over host memory.
version: 1
stacks:
  hostdev:
    summary: Paddle from its wheel, and our hostdev plugin compiled against it
    tested: Paddle 3.3.1 was built and smoked on x86_64, with Docker and locally. The other cells were not run.
    references: [examples/hostdev]
    backend: hostdev
    axes:
      framework: [3.3.1, 2.6.2]
      arch: [x86_64]
      python: ["3.11"]
    include:
      - {framework: 3.2.2, arch: aarch64}
    base:
      image: debian:bookworm-slim
      debootstrap: bookworm
      packages: [python3, python3-venv, libgomp1]
      build_packages: [g++, cmake, make, ccache]
    framework:
      name: paddlepaddle
      version: ${framework}
      wheel: paddlepaddle==${framework}
      dependencies: [setuptools]
    plugin:
      name: paddle-custom-hostdev
      marker: [backend/hostdev_wheel.py]
      source: {packaged: hostdev}
      env:
        HOSTDEV_BUILD_DIR: build
        # Lets ccache work with the precompiled header, which holds only Paddle's own.
        CCACHE_SLOPPINESS: pch_defines,time_macros
      # `pip wheel` would call the same hook, and add a tenth to the time of a rebuild.
      run: |
        mkdir -p dist
        export CMAKE_BUILD_PARALLEL_LEVEL="$DOCTOR_JOBS" PYTHONPATH=backend
        python -c 'import hostdev_wheel; hostdev_wheel.build_wheel("dist")'
      artifacts: [dist/paddle_custom_hostdev-*.whl]
    smoke: {framework: paddle, device: hostdev}
