#include "apps/cli/command/exit_status.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <new>
#include <string>

#include "platform/core/error.hpp"
#include "platform/core/interruption.hpp"
#include "platform/core/output_file.hpp"

namespace nearside {
namespace {

void print_error(const std::string& text) {
  tell(text + "\n");
}

/// The next file to be opened would take the number of a closed stream, and get its text. So a
/// stand-in takes it, which fails as a closed stream does because it is open the other way.
void stand_in_for_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0)
      ::open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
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

int run_main(const std::function<void()>& body) {
  stand_in_for_closed_streams();
  clean_up_on_signals();
  return exit_status_of(body);
}

}  // namespace nearside
