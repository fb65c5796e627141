#include "platform/sim/latency_csv.hpp"

#include <fmt/format.h>

#include <iterator>

#include "platform/api/key_value_client.hpp"
#include "platform/text/csv.hpp"

namespace nearside {

LatencyCsv::LatencyCsv(OutputFile& file, RequestKind kind) : file_(file) {
  file_.write(kind == RequestKind::block
                  ? "node,operation,address,bytes,start_s,end_s,latency_s\n"
                  : "node,operation,key,bytes,start_s,end_s,latency_s,server,status\n");
}

void LatencyCsv::request_completed(const RequestRecord& request) {
  fmt::memory_buffer row;
  const auto write_row = [&](std::string_view operation, const auto& place, std::string_view rest) {
    fmt::format_to(std::back_inserter(row), "{},{},{},{},{},{},{}{}\n", request.node, operation,
                   place, request.size.value(), to_seconds(request.issued),
                   to_seconds(request.completed), to_seconds(request.latency()), rest);
  };
  if (const kv::Completion* call = request.key_value) {
    const kv::Key key = call->request.range.first.value_or(call->request.key);
    write_row(kv::name_of(call->request.command), csv_cell(kv::printable(key)),
              fmt::format(",{},{}", call->server, kv::name_of(call->reply.status)));
  } else {
    write_row(access_names.at(static_cast<std::size_t>(request.access)), request.address, "");
  }
  file_.write({row.data(), row.size()});
}

}  // namespace nearside
