#!/usr/bin/env bash
# Takes the place of ssh for mpirun in a PBS job: remote_shell.sh [-x] HOST COMMAND...
# REMOTE_SHELL names the site's own. Otherwise pbs_tmrsh is preferred, which starts the command as a part of the job,
# with the job's GPUs and limits.

# PBS sends SIGTERM to this process too, and the ranks on HOST would be lost with it before they could save.
trap '' TERM

[[ $1 != -x ]] || shift
host=$1
shift
if [[ -z ${REMOTE_SHELL:-} ]] && command -v pbs_tmrsh >/dev/null; then
  # Open MPI drops a host's domain, and pbs_tmrsh knows it only as it is listed.
  host=$(awk -v host="$host" 'index($1 ".", host ".") == 1 { host = $1; exit } END { print host }' "$PBS_NODEFILE")
  # shellcheck disable=SC2086 # a command with its option, or nothing
  exec pbs_tmrsh "$host" ${BLOCK_SIGTERM:-} /bin/bash -c "$*"
fi
# shellcheck disable=SC2086 # it may have options
exec ${REMOTE_SHELL:-ssh -x} "$host" "$@"
