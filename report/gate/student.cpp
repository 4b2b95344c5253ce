#include <boost/math/distributions/students_t.hpp>

#include "report/gate/statistics.hpp"

namespace ew::report {

double student_limit(double freedom, double chance) {
  using Doubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  return quantile(
      complement(boost::math::students_t_distribution<double, Doubles>(freedom), chance));
}

}  // namespace ew::report
