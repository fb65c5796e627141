# shellcheck shell=bash
# shellcheck disable=SC2154  # Variables are shared with tools/benchmark and measure.sh.
# Input files of any size. Each make_ function takes the size and the path of a file or folder.

# write_with_awk N PATH STATEMENTS: they print a file of size n, and can draw with below(BOUND).
write_with_awk() {
  awk -v n="$1" "function below(bound) { return int(rand() * bound) } BEGIN { srand(1); $3 }" >"$2"
}

# write_lines N PATH HEADER STATEMENTS: the header, if any, and what they print for each i below n.
write_lines() { write_with_awk "$1" "$2" "${3:+print $3;} for (i = 0; i < n; ++i) { $4 }"; }

make_points() {
  write_lines "$@" '"x,y,class"' 'print below(1e6) ".5," below(1e6) ".25,c" below(100)'
}

make_labelled_points() { write_lines "$@" '"x,y,class"' 'print below(1e6) "," below(1e6) ",c" i'; }

make_gzipped_points() {
  make_points "$1" "$2.csv"
  gzip --fast <"$2.csv" >"$2"
}

make_columns() {
  write_with_awk "$@" 'for (row = 0; row < 20; ++row) for (i = 1; i <= n; ++i)
    printf "%s%s", row ? below(100) : "x" i, i < n ? "," : "\n"'
}

make_integers() { write_lines "$@" "" 'print below(1e9)'; }

make_edges() { write_lines "$@" "" 'print below(n / 16), below(n / 16)'; }

make_sparse_matrix() {
  write_lines "$@" '"%%MatrixMarket matrix coordinate real general\n" n / 10, n / 10, n' \
    'print 1 + below(n / 10), 1 + below(n / 10), below(1000) ".5"'
}

make_dense_matrix() {
  write_lines "$@" "" 'for (j = 1; j <= 256; ++j)
    printf "%d.5%s", below(1000), j < 256 ? "," : "\n"'
}

make_baskets() {
  write_lines "$@" "" 'for (j = 0; j < 9; ++j) printf "%d ", below(1000); print 1000'
}

make_netlist() {
  write_lines "$@" "n, n / 100, 200" 'print "e" i, 1, "e" below(n), "e" below(n), "END"'
}

make_image() { write_lines "$@" '"P2 1000", n, 255' 'for (j = 0; j < 1000; ++j) print below(256)'; }

make_image_folder() {
  mkdir "$2"
  folder=$2 write_lines "$1" /dev/null "" 'file = ENVIRON["folder"] "/" i ".pgm"
    printf "P5 32 32 255\n%01024d", i > file; close(file)'
}

make_hurdat2() {
  write_lines "$@" "" 'printf "AL%06d, STORM, 20,\n", i; for (j = 0; j < 20; ++j)
    print "19650613, 1800, , TD, " below(60) ".1N, " below(100) ".5W, 30"'
}

make_hurdat() {
  write_lines "$@" "" 'print "00005 06/25/1851 M= 5  1 SNBR=   1 NOT NAMED"; for (j = 0; j < 5; ++j)
    print "00010 06/25*280 948  80    0*280 954  80    0*280 960  80    0*281 965  80    0*"'
}

make_tpch_tables() {
  mkdir "$2"
  write_lines "$(($1 / 4))" "$2/orders.tbl" "" \
    'print i "|1|O|100.50|1996-01-02|5-LOW|Clerk#1|0|a comment|"'
  write_lines "$1" "$2/lineitem.tbl" "" 'print int(i / 4) "|1|1|1|17|" below(1e5) ".23|" \
    "0.04|0.02|N|O|1994-01-13|1994-02-12|1994-03-22|NONE|MAIL|a comment|"'
}

# make_trace N PATH, in the format that `trace_format` names.
make_trace() {
  local -A lines=(
    [mqsim]='i "000", 0, sector, 8, 1'
    [disksim]='i ".5", 0, sector, 8, 1'
    [validate]='"R Hit", sector, 8, 100, 100'
    [msr]='i "0,host,0,Read," sector * 512 ",4096,100"'
    [spc]='"0," sector ",4096,r," i ".5"'
    [blkparse]='"8,0 1", i, i ".5 100 Q R", sector, "+ 8 [fio]"'
    [fio]='i ? i " /dev/sda read " sector * 512 " 4096" : "fio version 3 iolog"'
    [alibaba]='"0,R," sector * 512 ",4096," i'
    [tencent]='i "," sector ",8,0,1"'
  )
  write_lines "$@" "" "sector = 8 * below(1e5); print ${lines[$trace_format]}"
}

make_fio_jobs() { write_lines "$@" '"[global]\nrw=randread\nnumber_ios=500"' 'print "[job" i "]"'; }

make_properties() { write_lines "$@" '"readproportion=1"' 'print "site.option" i "=" i'; }

make_script() {
  write_lines "$@" "" 'print "let size" i " = " 1 + i % 4096 "B"
    print "ssd_nand_read loops 1 instructions size" i'
}

make_script_parameters() {
  write_lines "$@" '"ssd_nand_read loops 1 instructions 1"' 'print "param p" i " = " i'
}

make_key_script() { write_lines "$@" "" 'print "kv_put " below(n) " size 1KiB force"'; }

make_toml_keys() {
  write_lines "$@" '"extends = \"spu\"\n[script]"' 'print "p" i " = 1"'
  make_script_parameters "$1" "$2.spu"
}

make_toml_line() {
  write_with_awk "$@" 'printf "extends = \"spu\"\nscript = { p0 = 1"
    for (i = 1; i < n; ++i) printf ", p%d = 1", i; print " }"'
  make_script_parameters "$1" "$2.spu"
}

make_toml_list() {
  write_with_awk "$@" 'print "extends = \"host-disk\"\n[disk.sparing]\nremapped = ["
    for (i = 0; i < n; ++i) print 10 * i ",", 10 * i + 1 ","; print "]"'
}

make_experiment() {
  write_lines "$1" "$2.claims" "" 'print "[[claims]]\nid = \"c" i "\"\nfigure = \"time\""
    print "role = \"predicted\"\nsimulated = \"one.time_s\""'
  cat - "$2.claims" >"$2" <<END
source = "None"
where = "Nowhere"
scenario = "spu"
test = "simulated > 0"
runs.one = { workload = "io", set.workload.number_ios = 1 }
END
}

make_mqsim_device() {
  write_with_awk "$@" 'print "<Execution_Parameter_Set><Device_Parameter_Set>"
    for (i = 0; i < n; ++i) print "<S" i ">1</S" i ">"
    print "</Device_Parameter_Set></Execution_Parameter_Set>"'
}

# With so many slipped sectors, and as many settings that have no equivalent.
make_disksim_drive() {
  local setting
  {
    echo "disksim_disk DRIVE { Max queue length = 8, Number of buffer segments = 4,"
    echo "Segment size (in blks) = 256, Scheduler = disksim_ioqueue { Scheduling policy = 1 },"
    for setting in "Per-request overhead time" "Time scale for overheads" \
      "Bulk sector transfer time" "Allow read hits on write data" "Enable caching in buffer" \
      "Maximum number of write segments" "Use separate write segment" "Buffer continuous read" \
      "High (read) water mark" "Set watermark by reqsize" {Min,Max}"imum read-ahead (blks)" \
      "Read-ahead on idle hit" "Read any free blocks" "Fast write level" \
      "Immediate buffer "{read,write} {Read,Write}" "{hit,miss}" over. after "{read,write} \
      {{Read,Write}" completion","Data preparation","First reselect"}" overhead" \
      "Minimum seek delay" "Never disconnect"; do
      echo "$setting = 1,"
    done
    seq --format "Setting %.0f = 1," "$1"
    cat <<END
Model = dm_disk MODEL {
  Number of data surfaces = 8, Number of cylinders = 10000, Block count = 30000000,
  Mechanical Model = dm_mech_g1 {
    Access time type = trackSwitchPlusRotation, Seek type = constant, Constant seek time = 4,
    Add. write settling delay = 0, Head switch time = 1, Rotation speed (in rpms) = 6000 },
  Layout Model = dm_layout_g1 {
    LBN-to-PBN mapping scheme = 0, Sparing scheme used = 9,
    Zones = [ dm_layout_g1_zone {
      First cylinder number = 0, Last cylinder number = 9999, Blocks per track = 400,
      Empty space at zone front = 0, Number of spares = $1, defects = [], slips = [
$(seq --format %.0f, 10 10 "$((10 * $1))")
] } ] } } }
END
  } >"$2"
}

# A sweep's folder, whose points are copies of one real result but for the seed.
make_sweep_folder() {
  mkdir -p "$2/points"
  "$nearside" spu --script configs/scripts/read.spu --set script.size=1MiB --json - |
    folder=$2 awk -v n="$1" '{ text = text $0 "\n" } END {
      match(text, /"seed": [0-9]+/)
      print "seed,status,result"
      for (i = 0; i < n; ++i) {
        file = ENVIRON["folder"] "/points/" i ".json"
        print substr(text, 1, RSTART - 1) "\"seed\": " i substr(text, RSTART + RLENGTH) > file
        close(file)
        print i ",ok,points/" i ".json"
      }
    }' >"$2/results.csv"
}

make_loose_results() {
  make_sweep_folder "$1" "$2.sweep"
  mv "$2.sweep/points" "$2"
}

make_result_of_drives() {
  "$nearside" smartdisk --config ethernet-1g --workload kmeans --set workload.iterations=0 \
    --set workload.points=1000 --set "drive.count=$1" --json "$2" >/dev/null
}
