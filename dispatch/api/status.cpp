#include <mulcast/status.hpp>

#include <cstdio>
#include <cstdlib>

namespace mulcast::detail {

void abort_on_missing_value(const Status& status) {
  static_cast<void>(std::fprintf(stderr, "mulcast: a Result was read that holds an error: %s\n",
                                 status.message().c_str()));
  std::abort();
}

const Status& get_ok_status() {
  static const Status ok_status;
  return ok_status;
}

}  // namespace mulcast::detail
