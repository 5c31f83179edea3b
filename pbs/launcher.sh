# shellcheck shell=bash
# Sourced by job.sh: the command that starts one rank on each node, for Open MPI and for MPICH's Hydra.

# Prints the number of the job's nodes, and under PBS lists them in a file.
count_nodes() {
  if [[ $SCHEDULER == slurm || -z ${PBS_NODEFILE:-} ]]; then
    echo "${SLURM_JOB_NUM_NODES:-1}"
  else
    awk 'NF && !seen[$1]++ { print $1 }' "$PBS_NODEFILE" | tee "$1" | wc -l
  fi
}

# use_mpirun NODES SCRATCH: sets LAUNCHER, or fails if there is no mpirun.
# CUDA_VISIBLE_DEVICES is not passed on, because each node has its own.
use_mpirun() {
  local mpirun hosts=$2/hosts agent=$2/agent
  # Its full path tells mpirun where its daemon is on the other nodes.
  mpirun=$(command -v mpirun) || return
  ln -s "$ATOLL_HOME/pbs/remote_shell.sh" "$agent" # Open MPI would split a path at its spaces

  # mpirun answers SIGTERM by killing the ranks within a second or two, too soon for them to save.
  if env --block-signal=TERM true 2>/dev/null; then BLOCK_SIGTERM="$(command -v env) --block-signal=TERM"; fi
  export BLOCK_SIGTERM
  # shellcheck disable=SC2206 # a command with its option, or nothing
  LAUNCHER=(${BLOCK_SIGTERM:-} "$mpirun")

  if [[ $("$mpirun" --version 2>&1) =~ HYDRA|Intel ]]; then
    LAUNCHER+=(-ppn 1 -genvlist "$(compgen -e | grep -vx CUDA_VISIBLE_DEVICES | paste -sd ,)")
    if [[ -e $hosts ]]; then
      export REMOTE_SHELL=${REMOTE_SHELL:-${HYDRA_LAUNCHER_EXEC:-}} HYDRA_LAUNCHER_EXEC=$agent
      LAUNCHER+=(-f "$hosts")
    fi
  else
    LAUNCHER+=(--map-by ppr:1:node --bind-to none ${LD_LIBRARY_PATH:+-x LD_LIBRARY_PATH})
    # An Open MPI without PBS support stays on the first node unless it is given the hosts.
    if [[ -e $hosts ]]; then
      REMOTE_SHELL=${REMOTE_SHELL:-${PRTE_MCA_plm_ssh_agent:-${OMPI_MCA_plm_rsh_agent:-}}}
      export REMOTE_SHELL=${REMOTE_SHELL%%:*} # the first of a list
      export OMPI_MCA_plm_rsh_agent=$agent OMPI_MCA_plm_rsh_no_tree_spawn=1
      export PRTE_MCA_plm_ssh_agent=$agent PRTE_MCA_plm_ssh_no_tree_spawn=1
      # A daemon that detached itself would leave the job.
      LAUNCHER+=(--hostfile "$hosts" --leave-session-attached)
    fi
  fi
  LAUNCHER+=(-np "$1")
}

# Copies a log, but for the notices in which Open MPI calls a run "aborted" because it has saved and exits with 75.
# Each lies between two lines of dashes. Its other notices, as of a rank that was killed, are kept.
drop_exit_banner() {
  local line notice=
  trap '' TERM INT
  while IFS= read -r line || [[ -n $line ]]; do
    if [[ -z $notice && $line != --------* ]] || [[ $line == atoll:* ]]; then
      printf '%s\n' "$line"
    elif [[ -z $notice || $line != --------* ]]; then
      notice+=$line$'\n'
    else
      [[ $notice =~ non-zero\ (exit\ code|status) ]] || printf '%s%s\n' "$notice" "$line"
      notice=
    fi
  done
  printf %s "$notice"
}
