# shellcheck shell=bash
# shellcheck disable=SC2154  # Variables are shared with tools/benchmark and measure.sh.
# The groups that hold whole runs to a limit: scale, waveforms, trace and reproduce.

limits_heading() { printf '%-58s %8s %8s %8s %8s\n' "$1" Seconds Limit "Peak MB" Limit; }

# limits_row LABEL SECONDS MEGABYTES: judges the last measurement.
limits_row() {
  printf '%-58s %8.3f %8g %8.0f %8.0f' "$1" "$wall_s" "$2" "$peak_mb" "$3"
  judge "$wall_s <= $2 && $peak_mb <= $3"
}

# within LABEL SECONDS MEGABYTES ARGUMENT...
within() {
  measure "$nearside" "${@:4}"
  limits_row "${@:1:3}"
}

# typically_within LABEL SECONDS MEGABYTES ARGUMENT...: the same with the median of many runs.
typically_within() {
  local round times=()
  for ((round = 0; round < $(sized 21 1); ++round)); do
    measure "$nearside" "${@:4}"
    times+=("$wall_s")
  done
  wall_s=$(median "${times[@]}")
  limits_row "${@:1:3}"
}

# random_trace COUNT NANOSECONDS_APART: 4 KiB requests over 256 MiB, a third of them writes.
random_trace() {
  awk -v count="$1" -v apart="$2" 'BEGIN {
    for (n = 0; n < count; ++n) printf "%.0f 0 %d 8 %d\n", n * apart, int(rand() * 65536) * 8, (n % 3 > 0)
  }'
}

benchmark_scale() {
  local system scale
  scale=$(sized 1 0.001)
  limits_heading "Small and large runs"
  typically_within "The smallest: one page through spu" 0.03 50 \
    spu --script configs/scripts/read.spu --set script.size=4KiB
  typically_within "One read from an 8 TB SSD in the steady state" 0.1 50 run --config 970pro \
    --set ssd.blocks=32768 --set ssd.precondition=steady --workload io --set workload.number_ios=1
  random_trace "$(sized 65536 100)" 0 >"$scratch/burst"
  for system in 970pro cheetah-9lp spu-ethernet; do
    within "A burst of 65,536 outstanding requests on $system" 5 500 \
      run --config "$system" --trace "$scratch/burst" --format mqsim --set trace.depth=65536
  done
  within "TPC-H Q1 at scale factor 1 on 32 drives" 30 2000 \
    smartdisk --set "workload.scale=$scale" --set workload.aggregate_first=false \
    --set drive.count=32
  within "TPC-H Q6 at scale factor 1 on 10,000 Ethernet drives" 60 2000 \
    smartdisk --config ethernet-1g --set workload.query=6 --set "workload.scale=$scale" \
    --set "drive.count=$(sized 10000 200)" --set network.switch.ports=100 \
    --set "network.tree=[$(sized 100 2),1]"
  within "The same on 100,000" 120 8000 \
    smartdisk --config ethernet-1g --set workload.query=6 --set "workload.scale=$scale" \
    --set "drive.count=$(sized 100000 200)" --set network.switch.ports=100 \
    --set "network.tree=[$(sized 1000,10 2),1]"
  echo "kernel_add loops 1 instructions $(sized 100TiB 64MiB)" >"$scratch/scan.spu"
  within "A scan of 100 TiB on csd-array, fast-forwarded" 10 500 \
    run --config csd-array --set ssd.blocks=2048 --script "$scratch/scan.spu" --fast-forward
  within "100,000 reads from a full key-value drive" 30 1000 kinetic --set workload.prefill=random \
    --set "workload.num=$(sized 3.7e6 1000)" --set workload.phases=readrandom \
    --set "workload.reads=$(sized 1e5 100)"
  within "allocate on 1,024 key-value drives" 60 1000 kinetic --workload allocate \
    --set "drive.count=$(sized 1024 4)" --set workload.scheme=one-to-all \
    --set workload.distribution=normal
  within "sort of 256 MiB" 15 1200 oed --workload sort --set "workload.size=$(sized 256MiB 64KiB)"
  within "sort on 1,000 Ethernet drives" 10 500 oed --workload sort \
    --set "drive.count=$(sized 1000 4)" --set "workload.size=$(sized 16MiB 64KiB)"
  local sweep=(sweep --out "$scratch/sweep" --vary "seed=$(seq -s, "$(sized 1000 1)")"
    --vary "on=host,coproc" -- spu --script configs/scripts/filter.spu --set script.size=64KiB)
  within "A sweep of 2,000 small points" 60 100 "${sweep[@]}"
  within "The same again, with nothing left to do" 2 100 "${sweep[@]}"
  within "Its report" 3 100 report "$scratch/sweep"
  rm -r "$scratch/sweep"
}

# with_and_without_vcd LABEL ARGUMENT...
with_and_without_vcd() {
  local round plain_s ratios=()
  for ((round = 0; round < rounds; ++round)); do
    measure "$nearside" "${@:2}"
    plain_s=$cpu_s
    measure "$nearside" "${@:2}" --vcd "$scratch/run.vcd"
    ratios+=("$(ratio "$cpu_s" "$plain_s")")
    megabytes=$(($(wc -c <"$scratch/run.vcd") / 1000000))
    rm "$scratch/run.vcd"
  done
  printf '%-58s %8d %8.1f %8d' "$1" "$megabytes" "$(median "${ratios[@]}")" 3
  judge "$(median "${ratios[@]}") <= 3"
}

benchmark_waveforms() {
  local megabytes script=(spu --set "script.size=$(sized 1GiB 1MiB)" --script)
  local random=(--workload io --set workload.rw=randrw --set "workload.number_ios=$(sized 2e5 200)")
  printf '%-58s %8s %8s %8s\n' "CPU time with a full VCD, over that without" "VCD MB" Ratio Limit
  with_and_without_vcd "A script that reads 1 GiB through spu" "${script[@]}" configs/scripts/read.spu
  with_and_without_vcd "A script that filters it" "${script[@]}" configs/scripts/filter.spu
  with_and_without_vcd "Random requests on 970pro" \
    run --config 970pro "${random[@]}" --set workload.iodepth=32
  with_and_without_vcd "Random reads on pcie4-tlc" \
    run --config pcie4-tlc "${random[@]}" --set workload.rw=randread
  with_and_without_vcd "Random requests on cheetah-9lp" run --config cheetah-9lp "${random[@]}"
  with_and_without_vcd "Reading 512 MiB over Ethernet" smartdisk --config ethernet-1g --workload io \
    --set "workload.size=$(sized 512m 2m)" --set workload.bs=1m --set workload.iodepth=16
}

# The drive is small enough for the first trace to write all over it: its books grow until then.
benchmark_trace() {
  local replay=(run --config 970pro --set ssd.blocks=128 --format mqsim --trace)
  limits_heading "Replays from a pipe"
  within "10 million requests" 60 100 "${replay[@]}" <(random_trace "$(sized 1e7 1e3)" 20000)
  within "100 million, in 12 times the time and the same memory" \
    "$(calculate "12 * $wall_s")" "$(calculate "1.1 * $peak_mb")" \
    "${replay[@]}" <(random_trace "$(sized 1e8 1e4)" 20000)
}

benchmark_reproduce() {
  local some=()
  if $tiny; then some=(--only spu.bus.nnz4.1000ps); fi
  limits_heading "Published results"
  within "nearside reproduce, two runs at a time" 600 4000 reproduce --jobs 2 "${some[@]}"
}
