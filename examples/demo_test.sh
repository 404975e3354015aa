#!/usr/bin/env bash
# usage: demo_test.sh DEMO
# Compares the demo with wc and with a plain checksum loop, and checks its errors.
set -euo pipefail
export LC_ALL=C

demo=$1
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
status=0

fail() {
  echo "FAILED: $*"
  status=1
}

# Versions of wc differ on a run with no printable ASCII character in it. The demo gives both counts.
if (($(printf '\303\251' | wc -w) == 0)); then wc_counts=words; else wc_counts=tokens; fi

plain_checksum() {
  local sum=0 byte
  for byte in $(od -An -v -tu1 "$1"); do sum=$((sum * 1099511628211 + byte + 1)); done
  printf '%u' "$sum"
}

# These put one token on each line, and count the lines.
plain_tokens() { tr -c '[:space:]' '~' <"$1" | tr -s '[:space:]' '\n' | grep -c . || true; }
plain_words() { tr -cd '[:space:][:graph:]' <"$1" | tr -s '[:space:]' '\n' | grep -c . || true; }

# expect_figure LABEL VALUE: checks the report of the input in hand.
expect_figure() {
  local found
  found=$(awk -v label="$1" '$1 == label { print $2 }' <<<"$report")
  [[ $found == "$2" ]] || fail "$input: $1 is '$found', not $2"
}

# expect_counts FILE [PATH]: PATH, if given, is another way to the same bytes.
expect_counts() {
  local input=${2:-$1} report lines words bytes
  report=$("$demo" "$input")
  read -r lines words bytes < <(wc <"$1")
  expect_figure lines "$lines"
  expect_figure "$wc_counts" "$words"
  expect_figure bytes "$bytes"
  expect_figure words "$(plain_words "$1")"
  expect_figure tokens "$(plain_tokens "$1")"
  expect_figure checksum "$(plain_checksum "$1")"
}

# expect_text NAME TEXT: the text may hold backslash escapes.
expect_text() {
  printf '%b' "$2" >"$work/$1"
  expect_counts "$work/$1"
}

# expect_error PATH REASON
expect_error() {
  local message
  if message=$("$demo" "$1" 2>&1); then fail "$1 was accepted"; fi
  [[ $message == *"'$1': $2"* ]] || fail "$1: the message is '$message'"
}

expect_text empty ''
expect_text one_letter 'a'
expect_text no_final_newline ' one two\nthree'
expect_text white_space 'a\tb\vc\fd\r\n\r\n  e \r\n'
expect_text utf8 'naïve café — 日本語 é a—b\n'
expect_text control_bytes '\0 \0a\0b \0177 \01\n'

# Long enough for many blocks and threads, with a word whose two letters are far apart.
{
  seq 20000
  printf a
  head -c 70000 /dev/zero | tr '\0' '\351'
  printf 'b\n'
} >"$work/long"
expect_counts "$work/long"
expect_counts "$work/long" <(cat "$work/long")
if [[ -r /proc/version ]]; then expect_counts /proc/version; fi

[[ $("$demo" --help) == usage:* ]] || fail "--help gives no usage"
expect_error "$work/missing" "No such file or directory"
expect_error "$work" "Is a directory"
chmod 0 "$work/one_letter"
if [[ ! -r $work/one_letter ]]; then expect_error "$work/one_letter" "Permission denied"; fi

exit "$status"
