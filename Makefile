# The everyday commands. CMake does the building.
#
#   make            build into build/
#   make demo       install what is missing, build, and run an example
#   make test       install what is missing, build, and run the tests (CTEST_ARGS='-R memory' picks some)
#   make sanitize   run the runtime's tests under AddressSanitizer, UBSan and ThreadSanitizer
#   make soak       run the long tests: fuzzers, load and growth (over an hour; SOAK_SECONDS=600 for each)
#   make bench      run the benchmarks
#   make lint       check the format and run the linters; `make format` fixes the format
#   make install    copy the tree to PREFIX
#   make package    make .debs and tarballs in build/packages: the whole, and the runtime alone
#   make clean

BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
CMAKE_ARGS ?=
CTEST_ARGS ?=

# scripts/setup may fill .deps while make runs, so the shell looks for it.
export PATH := $(CURDIR)/.deps/bin:$(PATH)
BUILD_TARGET = env cmake --build '$(BUILD)' --parallel $(JOBS) --target

.PHONY: all setup configure demo test sanitize soak bench lint format install package clean
.NOTPARALLEL:

all: configure
	$(BUILD_TARGET) all

setup:
	@scripts/setup

configure:
	@scripts/configure '$(BUILD)' $(CMAKE_ARGS)

demo: setup all
	'$(BUILD)/bin/hipcc' examples/mandelbrot.hip -o '$(BUILD)/mandelbrot'
	'$(BUILD)/mandelbrot' '$(BUILD)/mandelbrot.bmp'

test: setup all
	$(BUILD_TARGET) tests
	env ctest --test-dir '$(BUILD)' --parallel $(JOBS) --output-on-failure --no-tests=error $(CTEST_ARGS)

sanitize: configure
	scripts/sanitize '$(BUILD)' address
	scripts/sanitize '$(BUILD)' thread

soak: all
	scripts/soak '$(BUILD)'

bench: all
	$(BUILD_TARGET) bench

lint: all
	scripts/lint '$(BUILD)'

format:
	scripts/lint --format

install: all
	env cmake --install '$(BUILD)' --prefix '$(PREFIX)'

package: all
	$(BUILD_TARGET) rosehip-maths-shipped
	scripts/package '$(BUILD)'

clean:
	rm -rf '$(BUILD)' '$(BUILD)-address' '$(BUILD)-thread'
