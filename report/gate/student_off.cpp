#include "ew/status.hpp"
#include "report/gate/statistics.hpp"

namespace ew::report {

double student_limit(double, double) {
  throw Error({Code::unavailable, "this build cannot compare timings: it needs Boost.Math"});
}

}  // namespace ew::report
