#include "platform/sim/latency_csv.hpp"

#include <fmt/format.h>

#include <iterator>

namespace nearside {

LatencyCsv::LatencyCsv(OutputFile& file) : file_(file) {
  file_.write("node,operation,address,bytes,start_s,end_s,latency_s\n");
}

void LatencyCsv::request_completed(const RequestRecord& request) {
  fmt::memory_buffer row;
  fmt::format_to(std::back_inserter(row), "{},{},{},{},{},{},{}\n", request.node,
                 access_names.at(static_cast<std::size_t>(request.access)), request.address,
                 request.size.value(), to_seconds(request.issued), to_seconds(request.completed),
                 to_seconds(request.latency()));
  file_.write({row.data(), row.size()});
}

}  // namespace nearside
