# shellcheck shell=bash
# shellcheck disable=SC2154  # Variables are shared with tools/benchmark and measure.sh.
# The groups that measure a rate: ssd, disk, cores and streams.

# heading TITLE UNIT [PEER]
heading() {
  printf '%-44s %14s %8s' "$1" "$2" "Peak MB"
  if [[ -v peers[${3-none}] ]]; then printf ' %14s %8s %6s %7s' "$3" "Peak MB" Ratio Target; fi
  echo
}

# result_field NAME: the first number of that name in the last result.
result_field() { sed -n "/\"$1\": [0-9]/ {s/.*: \([0-9]*\).*/\1/p; q}" "$scratch/result"; }

# rate_of FIELD ARGUMENT...: sets `rate`, that field of the result over the whole command's CPU time.
rate_of() {
  measure "$nearside" "$2" --json "$scratch/result" "${@:3}"
  rate=$(ratio "$(result_field "$1")" "$cpu_s")
}

# request_rate COUNT SYSTEM FIO_OPTIONS [ARGUMENT]...
request_rate() {
  local option options=() count
  count=$(sized "$1" 1000)
  for option in $3 "number_ios=$count"; do options+=(--set "workload.$option"); done
  measure "$nearside" run --config "$2" --workload io "${options[@]}" "${@:4}"
  rate=$(ratio "$count" "$cpu_s")
}

# instruction_rate ARGUMENT...: leaves out the making of the data, which is what --check does.
instruction_rate() {
  measure "$nearside" midas --check "$@"
  local set_up_s=$cpu_s
  measure "$nearside" midas --json "$scratch/result" "$@"
  rate=$(ratio "$(result_field instructions)" "$cpu_s - $set_up_s")
}

# row LABEL [PEER TIMES]: takes turns at the commands in the arrays `ours` and, if that peer was
# given, `theirs`. It prints the medians, and sets our_rate, our_mb and their_mb.
row() {
  local round our_rates=() their_rates=() ratios=()
  for ((round = 0; round < rounds; ++round)); do
    "${ours[@]}"
    our_rates+=("$rate") our_mb=$peak_mb
    [[ -v peers[${2-none}] ]] || continue
    "${theirs[@]}"
    their_rates+=("$rate") their_mb=$peak_mb
    ratios+=("$(calculate "${our_rates[-1]} / $rate")")
  done
  our_rate=$(median "${our_rates[@]}")
  printf '%-44s %14.0f %8.0f' "$1" "$our_rate" "$our_mb"
  if ((${#ratios[@]} > 0)); then
    printf ' %14.0f %8.0f %6.1f %7d' "$(median "${their_rates[@]}")" "$their_mb" \
      "$(median "${ratios[@]}")" "$3"
    judge "$(median "${ratios[@]}") >= $3"
  else
    echo
  fi
}

has_devices() { [[ -f ${NEARSIDE_DATA-}/ssd/mqsim-512g.xml && -f $NEARSIDE_DATA/ssd/mqsim-small.xml ]]; }
no_devices="NEARSIDE_DATA names no folder with ssd/mqsim-512g.xml and ssd/mqsim-small.xml"

check_devices() {
  if [[ $named_groups == *" ssd "* || -v peers[mqsim] ]] && ! has_devices; then
    refuse "$no_devices; docs/reference/performance.md says how to make them"
  fi
}

# compare_presets SYSTEM: the cost of a request to each calibrated preset, over that of one to this.
compare_presets() {
  local preset pattern round imported_rate ratios most=1.5
  printf '%-44s %14s %8s\n' "Calibrated presets, at depth 32" "Time, relative" Target
  for preset in 970pro 980pro 860pro d7-p5520 pcie4-tlc; do
    for pattern in randread randwrite; do
      ratios=()
      for ((round = 0; round < rounds; ++round)); do
        request_rate 500000 "$1" "rw=$pattern bs=4k iodepth=32"
        imported_rate=$rate
        request_rate 500000 "$preset" "rw=$pattern bs=4k iodepth=32"
        ratios+=("$(calculate "$imported_rate / $rate")")
      done
      printf '%-44s %14.2f %8.1f' "$preset, 4 KiB $pattern" "$(median "${ratios[@]}")" $most
      judge "$(median "${ratios[@]}") <= $most"
    done
  done
}

benchmark_ssd() {
  local size large=${NEARSIDE_DATA-}/ssd/mqsim-512g.xml small=${NEARSIDE_DATA-}/ssd/mqsim-small.xml
  if ! has_devices; then
    echo "The ssd group is left out: $no_devices."
    return
  fi
  for size in large small; do "$nearside" import mqsim "${!size}" >"$scratch/$size.toml"; done
  heading "SSDs" "Requests/CPU s" mqsim

  ours=(request_rate 1500000 "$scratch/large.toml" "rw=randread bs=4k iodepth=32")
  theirs=(peer_rate 1000 1500000 run_mqsim "$large" 100 RANDOM_UNIFORM 8 32 WRITE_CACHE)
  row "4 KiB random read, depth 32" mqsim 10
  if [[ -v peers[mqsim] ]]; then
    printf '%-92s %6.0f %7d' "  The ratio of memory" "$(calculate "$their_mb / $our_mb")" 10
    judge "$their_mb >= 10 * $our_mb"
  fi

  ours=(request_rate 500000 "$scratch/large.toml" "rw=randwrite bs=4k iodepth=32" --set ssd.fill=0)
  theirs=(peer_rate 1000 500000 run_mqsim "$large" 0 RANDOM_UNIFORM 8 32 WRITE_CACHE)
  row "4 KiB random write, depth 32, fresh drive" mqsim 10

  ours=(request_rate 300000 "$scratch/large.toml" "rw=read bs=128k iodepth=32")
  theirs=(peer_rate 1000 300000 run_mqsim "$large" 100 STREAMING 256 32 WRITE_CACHE)
  row "128 KiB sequential read, depth 32" mqsim 6

  # Ours starts full. MQSim's fills during the writes that count as its set-up.
  ours=(request_rate 600000 "$scratch/small.toml" "rw=randwrite bs=4k"
    --set ssd.fill=1 --set ssd.write_buffer=0B)
  theirs=(peer_rate 400000 1000000 run_mqsim "$small" 0 RANDOM_UNIFORM 8 1 TURNED_OFF)
  row "4 KiB random write, garbage collection" mqsim 8
  compare_presets "$scratch/large.toml"
}

# replay_rate COUNT: of the trace of so many requests, with the reading of it.
replay_rate() {
  measure "$nearside" run --config cheetah-9lp --format disksim --trace "$scratch/trace$1"
  rate=$(ratio "$1" "$cpu_s")
}

benchmark_disk() {
  local count requests
  requests=$(sized 1000000 2000)
  # 4 KiB at random, two-thirds of them reads, 20 ms apart on average.
  for count in 1000 "$requests"; do
    write_lines "$count" "$scratch/trace$count" "" 'time -= 20 * log(1 - rand())
      printf "%.6f 0 %d 8 %d\n", time, 8 * below(2e6), (rand() < 2 / 3)'
  done
  heading "Cheetah 9LP" "Requests/CPU s" disksim
  ours=(replay_rate "$requests")
  theirs=(peer_rate 1000 "$requests" run_disksim)
  row "Replay of a trace file" disksim 20
}

# on_each_core LABEL ARGUMENT...
on_each_core() {
  local core
  for core in host drive; do
    ours=(instruction_rate --on "$core" "${@:2}")
    theirs=(peer_rate 10000 10000000 run_sim_outorder "$core")
    row "$1, $core pipeline" sim-outorder 25
  done
  ours=(instruction_rate --set host.timing=fixed --set drive.cpu.timing=fixed "${@:2}")
  row "$1, fixed CPI"
}

benchmark_cores() {
  heading "Compiled C on the cores of midas" "Instr./CPU s" sim-outorder
  seq "$(sized 1000000 1000)" >"$scratch/numbers"
  on_each_core edges --workload edges --set "workload.images=$(sized 16 1)"
  on_each_core nearest --workload nearest --set "workload.records=$(sized 2e6 2000)"
  on_each_core grep --program "$grep_program" --input "$scratch/numbers" -- 77
}

# stream_rate PROGRAM ARGUMENT...
stream_rate() {
  local nearside=$1
  rate_of pages_read spu "${@:2}"
}

benchmark_streams() {
  local script arguments size
  size=$(sized 8GiB 8MiB)
  heading "Scripts that stream $size through spu" "Pages/CPU s" release
  for script in read.spu filter.spu; do
    arguments=(--script "configs/scripts/$script" --set "script.size=$size")
    ours=(stream_rate "$nearside" "${arguments[@]}")
    theirs=(stream_rate "${peers[release]-}" "${arguments[@]}")
    if [[ $script == filter.spu ]]; then row "$script" release 4; else row "$script"; fi
  done
}
