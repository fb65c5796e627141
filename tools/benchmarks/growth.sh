# shellcheck shell=bash
# shellcheck disable=SC2154  # Variables are shared with tools/benchmark and measure.sh.
# The group that times each workload and reader at one size and at ten times that.

# shellcheck source=tools/benchmarks/inputs.sh
source tools/benchmarks/inputs.sh

# limit_of LAW SIZE: the most that the time may grow from that size to ten times it.
limit_of() {
  case $1 in
    linear) echo 12 ;;
    n_log_n) calculate "12 * log(10 * $2) / log($2)" ;;
    parts) echo 15 ;;
  esac
}

# time_at SIZE WORD...: measures nearside. In its words, @ is the size and INPUT the file of that
# size. KEY=VALUE is set, and a key that starts with a dot is the workload's.
time_at() {
  local word arguments=()
  for word in "${@:2}"; do
    word=${word//@/$1}
    case $word in
      .*=*) arguments+=(--set) word=workload$word ;;
      [a-z]*=*) arguments+=(--set) ;;
    esac
    arguments+=("${word/INPUT/"$scratch/inputs/$1"}")
  done
  measure "$nearside" "${arguments[@]}"
}

# smaller_size SIZE: the first of the two that a row of that size is measured at.
smaller_size() { sized "$1" "$(($1 > 200 ? $1 / 100 : 2))"; }

# tenfold LABEL LAW SIZE WORD...: prints a row. Other loads on the machine only ever add time, so a
# row that misses is measured again, and the least of each time counts.
tenfold() {
  local round size limit small_s=1e9 large_s=1e9
  size=$(smaller_size "$3")
  limit=$(limit_of "$2" "$size")
  for ((round = 0; round < rounds; ++round)); do
    time_at "$size" "${@:4}"
    small_s=$(calculate "($cpu_s < $small_s) ? $cpu_s : $small_s")
    time_at "$((size * 10))" "${@:4}"
    large_s=$(calculate "($cpu_s < $large_s) ? $cpu_s : $large_s")
    (($(calculate "($large_s > $limit * $small_s)"))) || break
  done
  printf '%-44s %10d %8.3f %10.3f %6.1f %6.1f' "$1" "$size" "$small_s" "$large_s" \
    "$(ratio "$large_s" "$small_s")" "$limit"
  judge "$large_s <= $limit * $small_s"
}

# tenfold_file MAKER LABEL LAW SIZE WORD...: the same, on the files of a function of inputs.sh.
tenfold_file() {
  local size smaller
  smaller=$(smaller_size "$4")
  mkdir "$scratch/inputs"
  for size in "$smaller" "$((smaller * 10))"; do "$1" "$size" "$scratch/inputs/$size"; done
  tenfold "${@:2}"
  rm -r "$scratch/inputs"
}

growth_heading() {
  printf '%-44s %10s %8s %10s %6s %6s\n' "$1" Size "CPU s" "At tenfold" Ratio Limit
}

growth_of_workloads() {
  growth_heading "Ten times the work"
  tenfold "Script, MiB through the SPU" linear 200 \
    spu --script configs/scripts/filter.spu script.size=@MiB
  tenfold "spmv, rows" linear 30000 spu --workload spmv .rows=@
  tenfold "spmm, rows" linear 8000 spu --workload spmm .rows=@
  tenfold "bfs, edges a vertex" linear 10 spu --workload bfs .scale=15 .edge_factor=@
  tenfold "kmeans, points" linear 200000 spu --workload kmeans .points=@
  tenfold "kmeans, size-only points" linear 8000000 spu --workload kmeans .mode=size-only .points=@
  tenfold "knn, points" linear 1000000 spu --workload knn .points=@
  tenfold "canneal, elements and swaps" linear 20000 \
    spu --workload canneal --on controller .elements=@ .swaps=@ .steps=4
  local query
  for query in 1 6 12; do
    tenfold "tpch query $query, thousandths of scale 1" linear 100 \
      smartdisk --workload tpch .query=$query .aggregate_first=false .scale=@e-3
  done
  tenfold "itemsets, transactions" linear 25000 smartdisk --workload itemsets .transactions=@
  tenfold "clusters, points" linear 300000 smartdisk --workload clusters .points=@
  tenfold "fft2d, rows" linear 800 smartdisk --workload fft2d .width=1000 .height=@
  tenfold "sort, bytes" n_log_n 4000000 oed --workload sort .size=@B .memory=1MiB
  tenfold "sort, size-only MB" linear 500 \
    oed --workload sort .mode=size-only .size=@MB .memory=16MiB
  tenfold "edges, images" linear 1 midas --workload edges .images=@
  tenfold_file make_integers "A compiled program, lines of its input" linear 30000 \
    midas --program "$grep_program" --input INPUT -- 77
  tenfold "nearest, records" linear 100000 midas --workload nearest .records=@
  tenfold "io on an SSD, random writes" linear 50000 \
    run --config host-ssd --workload io .rw=randwrite .iodepth=32 .number_ios=@
  tenfold "io on a disk, random requests" linear 50000 \
    run --config host-disk --workload io .rw=randrw .iodepth=32 .number_ios=@
  tenfold "ior, MiB a process" linear 8 oed --workload ior .block_size=@MiB
  tenfold "ior through buffer nodes, MiB a process" linear 8 \
    oed --workload ior buffer.count=4 pfs.buffer.capacity=64MiB .block_size=@MiB
  tenfold "kvbench, small values" n_log_n 5000 \
    kinetic .phases=fillrandom,overwrite,readrandom,deleterandom .value_size=1KB .num=@
  tenfold "kvbench, large values" linear 1000 kinetic .phases=fillrandom,overwrite,readseq .num=@
  tenfold "kvbench, pre-filled keys" n_log_n 200000 \
    kinetic .phases=readrandom .prefill=random .reads=100 .num=@
  tenfold "ycsb on the tree, records and operations" n_log_n 5000 \
    kinetic --workload ycsb .scanproportion=0.01 .maxscanlength=10 .recordcount=@ .operationcount=@
  tenfold "ycsb on the hash store, the same" linear 5000 \
    oed --workload ycsb store.cache_size=100KB .recordcount=@ .operationcount=@
  tenfold "allocate, values a drive" linear 500 \
    kinetic --workload allocate drive.count=16 .value_size=1KB .drive_capacity=@KB .lookups=@
}

growth_of_readers() {
  growth_heading "Ten times the file"
  local points=(spu --workload kmeans --check --input INPUT)
  tenfold_file make_points "CSV, rows" linear 300000 "${points[@]}"
  tenfold_file make_gzipped_points "CSV, gzipped rows" linear 200000 "${points[@]}"
  tenfold_file make_labelled_points "CSV, distinct labels" linear 80000 "${points[@]}"
  tenfold_file make_columns "CSV, columns" linear 5000 "${points[@]}" --on host
  tenfold_file make_columns "CSV, columns matched to those of queries" linear 5000 \
    spu --workload knn --on host --check --input INPUT .query_file=INPUT
  tenfold_file make_integers "Integers" linear 800000 oed --workload sort --check --input INPUT
  tenfold_file make_edges "Edge list" n_log_n 200000 spu --workload bfs --check --input INPUT
  tenfold_file make_sparse_matrix "Matrix Market, entries" linear 400000 \
    spu --workload spmv --check --input INPUT
  tenfold_file make_dense_matrix "Dense matrix, rows" linear 3000 \
    smartdisk --workload fft2d --check --input INPUT
  tenfold_file make_baskets "Baskets" linear 100000 \
    smartdisk --workload itemsets --check --input INPUT
  tenfold_file make_netlist "Netlist, elements" linear 40000 \
    spu --workload canneal --check --input INPUT
  tenfold_file make_image "PGM, rows" linear 1500 midas --workload edges --check --input INPUT
  tenfold_file make_image_folder "PGM, files" linear 3000 \
    midas --workload edges --check --input INPUT
  tenfold_file make_hurdat2 "HURDAT2, storms" linear 8000 \
    midas --workload nearest --check --input INPUT
  tenfold_file make_hurdat "HURDAT, storms" linear 20000 \
    midas --workload nearest --check --input INPUT
  tenfold_file make_tpch_tables "TPC-H tables, line items" linear 150000 \
    smartdisk --workload tpch .query=12 --check --input INPUT
  local trace_format
  for trace_format in mqsim disksim validate msr spc blkparse fio alibaba tencent; do
    tenfold_file make_trace "Trace of $trace_format, requests replayed" linear 50000 \
      run --config host-ssd --format $trace_format --trace INPUT
  done
  tenfold_file make_fio_jobs "fio job file, jobs" linear 100 \
    run --config host-ssd --workload io --input INPUT
  tenfold_file make_properties "YCSB properties" linear 900 \
    kinetic --workload ycsb --check --input INPUT
  tenfold_file make_script "Script, statements" linear 20000 spu --script INPUT
  tenfold_file make_script_parameters "Script, parameters" linear 20000 spu --script INPUT
  tenfold_file make_key_script "Script, key-value commands" linear 10000 kinetic --script INPUT
  tenfold_file make_toml_keys "TOML, keys" linear 10000 \
    spu --config INPUT --script INPUT.spu --check
  tenfold_file make_toml_line "TOML, keys on one line" linear 8000 \
    spu --config INPUT --script INPUT.spu --check
  tenfold_file make_toml_list "TOML, items of a list" linear 20000 \
    run --config INPUT --workload io --check
  tenfold_file make_experiment "TOML, claims of an experiment" linear 5000 reproduce INPUT
  tenfold_file make_mqsim_device "import mqsim, settings" linear 4000 import mqsim INPUT
  tenfold_file make_disksim_drive "import disksim, settings and defects" linear 40000 \
    import disksim INPUT
  tenfold_file make_sweep_folder "report, points of a sweep" linear 100 report INPUT
  tenfold_file make_loose_results "report, separate results" linear 100 report INPUT
  tenfold_file make_result_of_drives "report, drives of a run" linear 500 report INPUT
}

# The work grows with the parts, so each part does as much at both sizes.
growth_of_systems() {
  growth_heading "Ten times the parts"
  local ethernet=(smartdisk --config ethernet-1g drive.count=@)
  tenfold "Flash channels, script" parts 100 \
    spu --script configs/scripts/filter.spu ssd.channels=@ script.size=@MiB
  tenfold "Flash channels, knn" parts 100 spu --workload knn ssd.channels=@ .points=@0000
  tenfold "SSDs in an array, script" parts 20 \
    run --config csd-array --script configs/scripts/filter.spu drive.count=@ script.size=@0MiB
  tenfold "Disks in RAID-0, io" parts 100 \
    run --config host-disk --workload io drive.count=@ .rw=randread .iodepth=@ .number_ios=@00
  tenfold "Places in a disk's queue, io" parts 2000 run --config nearline --workload io \
    disk.queue_depth=@ .rw=randread .iodepth=@ .number_ios=@0
  local policy
  for policy in greedy cost-benefit; do
    tenfold "Flash blocks, $policy collection" parts 4000 spu --workload io ssd.gc.policy=$policy \
      ssd.channels=1 ssd.dies=1 ssd.planes=1 ssd.blocks=@ ssd.pages=16 ssd.spare=0.25 ssd.fill=1 \
      .rw=randwrite .number_ios=@0
  done
  tenfold "Active disks, nearest" parts 50 midas --workload nearest drive.count=@ .records=@000
  tenfold "Ethernet drives, kmeans" parts 200 "${ethernet[@]}" --workload kmeans .points=@00
  tenfold "Ethernet drives, tpch query 6" parts 200 \
    "${ethernet[@]}" --workload tpch .query=6 .scale=@e-4
  tenfold "Ethernet drives, itemsets" parts 50 \
    "${ethernet[@]}" --workload itemsets .transactions=@00
  tenfold "Ethernet drives, clusters" parts 100 "${ethernet[@]}" --workload clusters .points=@00
  tenfold "Ethernet drives, tpch query 1 (all to all)" parts 100 \
    "${ethernet[@]}" --workload tpch .query=1 .aggregate_first=false .scale=@e-4
  tenfold "Ethernet drives, fft2d (all to all)" parts 25 \
    "${ethernet[@]}" --workload fft2d .width=256 .height=@0
  tenfold "Ethernet drives, sort (all to all)" parts 10 \
    oed --workload sort drive.count=@ .size=@00KB
  tenfold "Key-value drives, kvbench" parts 100 kinetic drive.count=@ .value_size=1KB .num=@0
  tenfold "Key-value drives, allocate" parts 100 \
    kinetic --workload allocate drive.count=@ .drive_capacity=2MiB .lookups=@0
  tenfold "Key-value drives, ycsb's scans (all to all)" parts 10 kinetic --workload ycsb \
    drive.count=@ .readproportion=0 .updateproportion=0 .scanproportion=1 \
    .recordcount=@00 .operationcount=@0
  tenfold "Key-value clients, ycsb" parts 50 \
    oed --workload ycsb host.count=@ .threadcount=@ .recordcount=@0 .operationcount=@00
  tenfold "File servers, ior" parts 50 \
    oed --workload ior drive.count=@ .processes=1 .block_size=@MiB
  tenfold "Servers and processes, ior (all to all)" parts 40 \
    oed --workload ior drive.count=@ .processes=@ .block_size=4MiB
  tenfold "Buffer nodes, ior" parts 40 \
    oed --workload ior buffer.count=@ .processes=@ .file_per_process=true .block_size=4MiB
  tenfold "Buffer nodes, ior on one file (all to all)" parts 40 \
    oed --workload ior buffer.count=@ .processes=@ .block_size=4MiB
  tenfold "File clients, ior" parts 50 oed --workload ior host.count=@ .processes=@ .block_size=4MiB
}

benchmark_growth() {
  growth_of_workloads
  echo
  growth_of_readers
  echo
  growth_of_systems
}
