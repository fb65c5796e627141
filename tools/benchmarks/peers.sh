# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154  # Variables are shared with tools/benchmark and measure.sh.
# Runs other simulators. Each `run_` function takes a count, runs the peer for that many requests
# or instructions, and sets `done_count` to how many it says that it did.

disksim_inputs() { echo "$(dirname "${peers[disksim]}")/../valid"; }
simplescalar_inputs() { echo "$(dirname "${peers[sim-outorder]}")/tests-alpha"; }

check_peers() {
  local pair
  for pair in mqsim:ssd disksim:disk sim-outorder:cores release:streams; do
    if [[ -v peers[${pair%:*}] && " ${groups[*]} " != *" ${pair#*:} "* ]]; then
      refuse "--${pair%:*} is for the ${pair#*:} group, which is not among those named"
    fi
  done
  if [[ -v peers[disksim] && ! -f $(disksim_inputs)/cheetah9LP.parv ]]; then
    refuse "--disksim: there is no $(disksim_inputs)/cheetah9LP.parv, which describes its disk"
  fi
  if [[ -v peers[sim-outorder] && ! -f $(simplescalar_inputs)/bin/anagram ]]; then
    refuse "--sim-outorder: there is no $(simplescalar_inputs)/bin/anagram for it to run"
  fi
}

# count_from PEER SED_SCRIPT FILE
count_from() {
  done_count=$(sed -n "$2" "$3" 2>/dev/null | head -n 1) || true
  [[ -n $done_count ]] || refuse "--$1: ${peers[$1]} did not say how much it had simulated"
}

# ids_below TAG FILE: 0,1,2 if the element holds 3.
ids_below() { seq -s , 0 $(($(sed -n "s|.*<$1>\([0-9]*\)<.*|\1|p" "$2") - 1)); }

# run_mqsim DEVICE_FILE READ_PERCENT DISTRIBUTION SECTORS DEPTH CACHING COUNT
run_mqsim() {
  local settings=(
    Priority_Class=HIGH "Device_Level_Data_Caching_Mode=$6"
    "Channel_IDs=$(ids_below Flash_Channel_Count "$1")"
    "Chip_IDs=$(ids_below Chip_No_Per_Channel "$1")"
    "Die_IDs=$(ids_below Die_No_Per_Chip "$1")" "Plane_IDs=$(ids_below Plane_No_Per_Die "$1")"
    Initial_Occupancy_Percentage=0 Working_Set_Percentage=100
    Synthetic_Generator_Type=QUEUE_DEPTH "Average_No_of_Reqs_in_Queue=$5" "Read_Percentage=$2"
    "Address_Distribution=$3" Generated_Aligned_Addresses=true "Address_Alignment_Unit=$4"
    Request_Size_Distribution=FIXED "Average_Request_Size=$4" Variance_Request_Size=0
    Seed=1 Stop_Time=0 "Total_Requests_To_Generate=$7"
  )
  {
    echo '<?xml version="1.0"?>'
    echo '<MQSim_IO_Scenarios><IO_Scenario><IO_Flow_Parameter_Set_Synthetic>'
    printf '%s\n' "${settings[@]}" | sed 's|\(.*\)=\(.*\)|<\1>\2</\1>|'
    echo '</IO_Flow_Parameter_Set_Synthetic></IO_Scenario></MQSim_IO_Scenarios>'
  } >"$scratch/flow.xml"
  measure "${peers[mqsim]}" -i "$1" -w "$scratch/flow.xml" </dev/null
  count_from mqsim 's/.*total requests serviced:\([0-9]*\).*/\1/p' "$scratch/output"
}

# run_disksim COUNT: its own Cheetah 9LP, with every optional statistic off, on the trace of so many
# requests.
run_disksim() {
  cp "$(disksim_inputs)"/{statdefs,cheetah9LP.{diskspecs,model,seek}} "$scratch"
  sed -i 's/^\( *Print .*= *\)1/\10/' "$scratch/cheetah9LP.diskspecs"
  sed 's/^\( *Print .*= *\)1/\10/' "$(disksim_inputs)/cheetah9LP.parv" >"$scratch/random.parv"
  measure env --chdir "$scratch" "${peers[disksim]}" random.parv random.outv ascii "trace$1" 0
  count_from disksim 's/^Overall I\/O System Total Requests handled:[[:space:]]*\([0-9]*\).*/\1/p' "$scratch/random.outv"
}

# The cores of MIDAS Table 1, as in the midas preset.
sim_outorder_host=(
  -fetch:ifqsize 8 -decode:width 8 -issue:width 8 -commit:width 8 -ruu:size 128 -lsq:size 64
  -res:ialu 4 -res:imult 2 -res:fpalu 2 -res:fpmult 1 -res:memport 2
  -bpred:bimod 2048 -bpred:btb 1024 2 -bpred:ras 64 -fetch:mplat 7
  -cache:il1 il1:1024:32:2:l -cache:dl1 dl1:512:32:2:l -cache:dl2 ul2:2048:64:4:l -tlb:lat 30
)
sim_outorder_drive=(
  -fetch:ifqsize 1 -decode:width 1 -issue:width 1 -commit:width 1 -ruu:size 16 -lsq:size 8
  -res:ialu 1 -res:imult 1 -res:fpalu 1 -res:fpmult 1 -res:memport 2
  -bpred:bimod 128 -bpred:btb 128 1 -bpred:ras 8 -fetch:mplat 4
  -cache:il1 il1:32:32:32:l -cache:dl1 dl1:32:32:32:l -cache:dl2 ul2:32:32:32:l -tlb:lat 20
)

# run_sim_outorder host|drive COUNT: it cannot run our RISC-V programs, so it runs its own anagram.
run_sim_outorder() {
  local -n core=sim_outorder_$1
  local inputs
  inputs=$(simplescalar_inputs)
  measure "${peers[sim-outorder]}" "${core[@]}" -bpred bimod -cache:il1lat 2 -cache:dl1lat 2 \
    -cache:dl2lat 12 -cache:il2lat 12 -mem:lat 64 1 -max:inst "$2" \
    "$inputs/bin/anagram" "$inputs/inputs/words" <"$inputs/inputs/input.txt"
  count_from sim-outorder 's/^sim_num_insn *\([0-9]*\).*/\1/p' "$scratch/output"
}

# peer_rate SET_UP_COUNT COUNT FUNCTION [ARGUMENT]...: sets `rate`, for a CPU second, from the
# difference between a short run and a long one. That leaves the peer's set-up out.
peer_rate() {
  "${@:3}" "$1"
  local set_up_s=$cpu_s set_up_count=$done_count
  "${@:3}" "$2"
  rate=$(ratio "($done_count - $set_up_count)" "$cpu_s - $set_up_s")
}
