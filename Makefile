# The everyday commands. Each builds what it needs, in build/$(BACKEND).

define usage
make test               build and run the tests
make demo [FILE=path]   count the lines, words and bytes of a file
make gpt2 [PROMPT=text] continue a text with GPT-2 (ARGS=--help lists its options; WEIGHTS=half or float)
make bench [ARGS=...]   run the benchmark (ARGS=--help lists its options)
make format             format the sources
make lint               check format, headers, clang-tidy and scripts

BACKEND=cpu|cuda|hip|hip-nvidia|sycl   default: cuda where nvcc and a device are found, else cpu
JOBS=n                                 default: one a core
CMAKE_ARGS=...                         passed to CMake, such as -DCMAKE_CUDA_ARCHITECTURES=80
endef

backends := cpu cuda hip hip-nvidia sycl
ifndef BACKEND
BACKEND := $(shell command -v nvcc >/dev/null && scripts/has-nvidia-gpu && echo cuda || echo cpu)
endif
ifneq ($(words $(BACKEND)) $(filter $(backends),$(BACKEND)),1 $(BACKEND))
$(error BACKEND is '$(BACKEND)', but must be one of: $(backends))
endif

JOBS ?= $(shell nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
tree := build/$(BACKEND)

# The path reaches the demo through the environment, so that no character in it needs quoting.
FILE = README.md
override FILE := $(value FILE)
export FILE
PROMPT ?= The lighthouse keeper opened the door and
override PROMPT := $(value PROMPT)
export PROMPT

WEIGHTS ?= $(if $(filter cpu sycl,$(BACKEND)),float,half)
gpt2_float := gpt2
gpt2_half := gpt2_half

ifneq ($(shell command -v ninja),)
export CMAKE_GENERATOR ?= Ninja
endif
MAKEFLAGS += --no-print-directory
MAKEOVERRIDES =

quick_tests := -DSEETHRU_JOIN_TESTS=ON -DSEETHRU_TEST_OPTIMIZATION=-O1

# $(call configure,whether GoogleTest is needed), and $(call build,target,the same)
configure = cmake --preset $(BACKEND) --log-level=WARNING -DBUILD_TESTING=$(1) $(if $(filter ON,$(1)),$(quick_tests)) $(CMAKE_ARGS)
define build
$(call configure,$(2))
cmake --build $(tree) --parallel $(JOBS) --target $(1)
endef

.PHONY: help test demo gpt2 bench format lint
.NOTPARALLEL:

help:
	@: $(info $(usage))

test:
	$(call build,tests,ON)
	ctest --preset $(BACKEND) --parallel $(JOBS)

demo:
	$(call build,demo,OFF)
	@$(tree)/examples/demo "$$FILE"

gpt2:
	$(if $(gpt2_$(WEIGHTS)),,$(error WEIGHTS is '$(WEIGHTS)', but must be half or float))
	@scripts/setup gpt2 >&2
	@$(call configure,OFF) >&2
	@cmake --build $(tree) --parallel $(JOBS) --target $(gpt2_$(WEIGHTS)) >&2
	@PYTHONPATH="$${SEETHRU_TOOLS:-$$HOME/.cache/seethru}/gpt2" \
	  python3 -B examples/gpt2/generate.py --program $(tree)/examples/$(gpt2_$(WEIGHTS)) $(ARGS)

bench:
ifneq ($(filter cpu cuda,$(BACKEND)),)
	@scripts/setup cccl || echo "The peers will be the toolkit's CUB on a GPU, and plain loops on the CPU."
endif
	$(call build,bench,OFF)
	@$(tree)/bench/bench $(ARGS)

format:
	scripts/format

lint:
	scripts/format --check
	scripts/check-layers
	scripts/lint-scripts
	scripts/lint-cpp $(BACKEND)
