# shellcheck shell=bash
# How CI runs its steps. One that fails does not stop the others.

# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/setup.sh"
cd "$root" || exit
failed=()

timed() {
  local start=$SECONDS status=0
  "$@" || status=$?
  say "$*: $((SECONDS - start)) seconds, exit $status"
  return $status
}

step() { timed "$@" || failed+=("$*"); }

# start_beside COMMAND...: starts a step that uses the processors only while the next steps leave
# them idle, as those do when they download, or wait for their last file.
start_beside() {
  beside=$* beside_log=$(mktemp)
  timed nice -n 19 "$@" >"$beside_log" 2>&1 &
  beside_job=$!
}

wait_for_beside() {
  wait "$beside_job" || failed+=("$beside")
  cat "$beside_log"
  rm "$beside_log"
}

finish() {
  say "in all: $SECONDS seconds"
  ((${#failed[@]} == 0)) || die "failed:$(printf '\n  %s' "${failed[@]}")"
}
