#!/usr/bin/env bash
# Sourced by the scripts that run many steps: a failed step does not stop the rest.

step_summary=()
steps_passed=0
steps_failed=0
steps_skipped=0

# step NAME COMMAND...: a command that does not apply here says why, and exits with 77.
step() {
  local start=$SECONDS status=0 verdict
  printf '\n==== %s\n' "$1"
  "${@:2}" || status=$?
  case $status in
    0) verdict=ok steps_passed=$((steps_passed + 1)) ;;
    77) verdict=skipped steps_skipped=$((steps_skipped + 1)) ;;
    *) verdict=FAILED steps_failed=$((steps_failed + 1)) ;;
  esac
  step_summary+=("$(printf '%-34s %-7s %5d s' "$1" "$verdict" $((SECONDS - start)))")
}

# unit_tests PRESET TARGET [CTEST_OPTION...]
unit_tests() {
  ci/build "$1" "$2" && ctest --preset "$1" --parallel "$(nproc)" "${@:3}"
}

# python_tests BIN PYTEST_OPTION...: BIN is the folder of an environment that has the package.
python_tests() {
  EWCHECK=$1/ewcheck EWCHECK_NATIVE=$PWD/build/native/bin/ewcheck EW_COMPILER=cc \
    PYTHONPATH=$PWD/cli/tests:$PWD/python/tests \
    "$1/python" -P -m pytest -q -rs -p no:cacheprovider -p ew_fixture "${@:2}"
}

# Prints the summary, and fails if a step did.
finish_steps() {
  printf '\n'
  printf '%s\n' "${step_summary[@]}"
  echo "steps: $steps_passed passed, $steps_failed failed, $steps_skipped skipped"
  ((steps_failed == 0))
}
