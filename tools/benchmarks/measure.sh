# shellcheck shell=bash
# What the groups of tools/benchmark share: a scratch folder, the stopwatch and the verdicts.
# shellcheck disable=SC2034,SC2154  # Variables are shared with tools/benchmark and the groups.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
verdicts=0
misses=0

# measure COMMAND...: runs it with its output in $scratch/output, and sets cpu_s (user and system
# time, children too), wall_s and peak_mb. A command that fails ends the benchmark.
measure() {
  local TIMEFORMAT='%3R %3U %3S'
  if ! { time command time --format %M --output "$scratch/peak" "$@" >"$scratch/output" 2>&1; } \
    2>"$scratch/times"; then
    echo "This failed: $*" >&2
    tail -n 5 "$scratch/output" >&2
    exit 2
  fi
  read -r wall_s cpu_s peak_mb < <(awk -v kib="$(<"$scratch/peak")" \
    '{ print $1, $2 + $3, kib * 1024e-6 }' "$scratch/times")
}

# calculate EXPRESSION
calculate() { awk "BEGIN { printf \"%.9g\\n\", $1 }"; }

# ratio AMOUNT SECONDS: a time too short for the stopwatch counts as one of its ticks.
ratio() { calculate "$1 / (($2) > 0.001 ? $2 : 0.001)"; }

# sized FULL TINY: whichever this benchmark is.
sized() { if $tiny; then echo "$2"; else echo "$1"; fi; }

# median NUMBER...
median() {
  printf '%s\n' "$@" | sort -g |
    awk '{ all[NR] = $1 } END { print (all[int((NR + 1) / 2)] + all[int(NR / 2) + 1]) / 2 }'
}

# judge CONDITION: ends a row with its verdict, and counts a miss.
judge() {
  if $tiny; then
    echo
    return
  fi
  verdicts=$((verdicts + 1))
  if awk "BEGIN { exit !($1) }"; then
    echo "  met"
  else
    echo "  MISSED"
    misses=$((misses + 1))
  fi
}
