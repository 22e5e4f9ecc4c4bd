# shellcheck shell=bash
# Running a suite of tests and counting its results, for scripts/test and scripts/sanitize.

passed=0
failed=0
case_summary='([0-9]+) passed, ([0-9]+) failed$'
# shellcheck disable=SC2034  # The two scripts pass it to `suite`.
unit_summary='test cases: +[0-9]+ \| +([0-9]+) passed \| +([0-9]+) failed'

# suite NAME SUMMARY COMMAND...: runs it and adds up its counts, which the regex SUMMARY captures from its output. A
# command that fails without reporting a failure has crashed, and counts as one.
suite() {
  local name=$1 summary=$2 output status=0 its_passed=0 its_failed=0
  shift 2
  output=$("$@" 2>&1) || status=$?
  if [[ $output =~ $summary ]]; then
    its_passed=${BASH_REMATCH[1]}
    its_failed=${BASH_REMATCH[2]}
  fi
  if ((status != 0)); then
    printf '%s\n' "$output" | grep -avE "^$case_summary" || true
    ((its_failed > 0)) || its_failed=1
  fi
  echo "$name: $its_passed of $((its_passed + its_failed))"
  passed=$((passed + its_passed))
  failed=$((failed + its_failed))
}
