#!/usr/bin/env bash
# Sourced by the scripts that run many steps: a failed step does not stop the rest.

step_summary=()
steps_passed=0
steps_failed=0

# step NAME COMMAND...
step() {
  local start=$SECONDS verdict=ok
  printf '\n==== %s\n' "$1"
  if "${@:2}"; then
    steps_passed=$((steps_passed + 1))
  else
    steps_failed=$((steps_failed + 1))
    verdict=FAILED
  fi
  step_summary+=("$(printf '%-34s %-7s %5d s' "$1" $verdict $((SECONDS - start)))")
}

# Prints the summary, and fails if a step did.
finish_steps() {
  printf '\n'
  printf '%s\n' "${step_summary[@]}"
  echo "steps: $steps_passed passed, $steps_failed failed"
  ((steps_failed == 0))
}
