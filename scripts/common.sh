# shellcheck shell=bash
# Sourced by the scripts beside it: moves to the project's root, and lists its files, each ended by a NUL.

SEETHRU_TOOLS=$(realpath -m "${SEETHRU_TOOLS:-$HOME/.cache/seethru}")
export SEETHRU_TOOLS
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# project_files TEST...: the files that pass a test of find(1). A source archive has no git to ask.
project_files() {
  find . \( -path ./build -o -name '.?*' ! -name .ci \) -prune -o -type f \( "$@" \) -print0
}

# scripts_for INTERPRETER: the programs whose first line names it.
scripts_for() {
  project_files -perm -u+x ! -name '*.*' | xargs -0r grep -lZ "^#!/usr/bin/env $1" || true
}

cpp_files() { project_files -name '*.cpp' -o -name '*.cu' -o -name '*.hpp'; }
python_files() { project_files -name '*.py' && scripts_for python; }
shell_files() { project_files -name '*.sh' && scripts_for bash; }

export JOBS=${JOBS:-$(nproc)}
if command -v ninja >/dev/null; then export CMAKE_GENERATOR=Ninja; fi

# run_stages ALL CHOSEN...: calls stage_NAME for each chosen name, or else for each of ALL, and sums them up.
run_stages() {
  local stages stage start outcome summary failures
  read -ra stages <<<"$1"
  shift
  for stage in "$@"; do
    if ! declare -F "stage_$stage" >/dev/null; then
      echo "$0: there is no stage '$stage'. The stages are: ${stages[*]}" >&2
      exit 2
    fi
  done
  (($# == 0)) || stages=("$@")

  # A failed stage stops at its first error, and the later ones still run.
  summary=() failures=0
  for stage in "${stages[@]}"; do
    echo "==== $stage"
    start=$SECONDS outcome=ok
    set +e
    (
      set -e
      "stage_$stage"
    )
    # shellcheck disable=SC2181  # inside a condition, set -e would have no effect
    (($? == 0)) || outcome=FAILED failures=$((failures + 1))
    set -e
    summary+=("$(printf '%-14s %-6s %5d s' "$stage" "$outcome" $((SECONDS - start)))")
    echo "==== ${summary[-1]}"
  done

  printf '%s\n' "" "${summary[@]}"
  printf '%-21s %5d s\n' total "$SECONDS"
  ((failures == 0))
}
