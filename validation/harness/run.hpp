// Sweeps back ends: the whole of `ewcheck run`, but for the printing.
#pragma once

#include <functional>

#include "validation/harness/requests.hpp"
#include "validation/results/expectations.hpp"

namespace ew {

// A long run tells its caller how it is going through these.
struct RunObserver {
  // Is given the name of the back end in hand, and the fraction of its cases that are done.
  std::function<void(const std::string& backend, const Request&, double done)> progress =
      [](const std::string&, const Request&, double) {};
  // Is given the results so far, whose last back end has just been finished.
  std::function<void(const Results&)> backend_finished = [](const Results&) {};
  // Is told of a trouble that does not stop the run.
  std::function<void(const std::string&)> warning = [](const std::string&) {};
};

// What --write-expect changed in its file.
struct ExpectationChanges {
  std::size_t entries = 0;  // How many the file has now.
  std::size_t added = 0;
  std::vector<std::pair<std::string, Expectation>> dropped;
};

// A finding that the contract of --write-contract does not excuse.
struct Inexcusable {
  std::string key;
  Severity severity;
  std::string reason;
};

// What --write-contract wrote.
struct WrittenContract {
  std::size_t cells = 0;              // How many it has found terms for.
  std::vector<std::string> narrowed;  // The cells in which it leaves some inputs or scales out.
  std::vector<Inexcusable> inexcusable;
};

struct RunVerdict {
  enum Kind {
    conforms,
    has_findings,         // A finding was not expected, or a cell is less checked.
    has_unchecked_cases,  // Some cases were unsupported or skipped, which --require-all forbids.
    cannot_check,         // The run says nothing either way.
  };
  Kind kind = conforms;
  std::string reason = {};  // It is given for the last two kinds.
};

struct RunOutcome {
  Results results;
  Expectations expected;  // The contents of the file of --expect.
  std::optional<ExpectationChanges> rewritten;
  RunVerdict verdict;
  std::optional<WrittenContract> contract = {};
};

// Sweeps each back end, and writes the files that the request names. Throws `Error` on bad input.
// It forks, so the calling process must have no other threads. From the time at which it starts to
// sweep, SIGINT, SIGTERM and SIGHUP end the run early with incomplete results.
RunOutcome run_sweep(const RunRequest& request, const RunObserver& observer = {});

}  // namespace ew
