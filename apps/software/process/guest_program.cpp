#include "apps/software/process/guest_program.hpp"

namespace nearside::guest {

void GuestProgram::run(Context& host) {
  Outcome& outcome = session_.outcome();
  outcome.exit_code = execute(host);
  outcome.files = session_.files().written();
  answer_ = interpret_(outcome);
}

}  // namespace nearside::guest
