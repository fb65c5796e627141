#pragma once

#include "platform/core/output_file.hpp"
#include "platform/sim/tracer.hpp"

namespace nearside {

/// Writes a row for each storage request as it completes.
class LatencyCsv : public Tracer {
 public:
  explicit LatencyCsv(OutputFile& file);
  void request_completed(const RequestRecord& request) override;

 private:
  OutputFile& file_;
};

}  // namespace nearside
