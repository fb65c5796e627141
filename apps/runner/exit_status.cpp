#include "apps/runner/exit_status.hpp"

#include <cstdio>
#include <new>
#include <string>

#include "platform/core/error.hpp"
#include "platform/core/output_file.hpp"

namespace nearside {
namespace {

void print_error(const std::string& text) {
  std::fputs((text + "\n").c_str(), stderr);
}

}  // namespace

int exit_status_of(const std::function<void()>& body) {
  try {
    body();
    return 0;
  } catch (const InputError& error) {
    print_error(error.what());
    return 2;
  } catch (const ReportedFailure& failure) {
    return failure.status;
  } catch (const std::bad_alloc&) {
    print_error(diagnostic({}, "error", "out of memory"));
  } catch (const std::exception& error) {
    print_error(diagnostic({}, "error", error.what()));
  }
  return 1;
}

void print(std::string_view text) {
  OutputFile output("-");
  output.write(text);
  output.commit();
}

}  // namespace nearside
