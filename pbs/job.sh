# shellcheck shell=bash
# The body of every job script: runs one rank on each node, stops ahead of the walltime, and keeps a chain going.
#
# The script that sources it sets SCHEDULER (openpbs, torque or slurm), CONFIG, and as needed:
#   SETTINGS  an array of KEY=VALUE words
#   OUTPUT    the run's folder; default runs/NAME for NAME.toml. In an array job, each seed has a folder in it.
#   CHAIN     1 to go on in further jobs until the run finishes
#   WALLTIME  the job's time limit; by default the scheduler is asked
#   ATOLL     the program; by default build/atoll in this checkout, or atoll on PATH
#   LAUNCHER  an array that takes the place of Open MPI's mpirun and its options

say() { printf 'atoll job: %s\n' "$*" >&2; }

# From [D-][[HH:]MM:]SS. Prints nothing for anything else, such as UNLIMITED.
to_seconds() {
  [[ $1 =~ ^(([0-9]+)-)?([0-9]+(:[0-9]+){0,2})$ ]] || return 0
  local days=${BASH_REMATCH[2]:-0} total=0 part
  for part in ${BASH_REMATCH[3]//:/ }; do total=$((60 * total + 10#$part)); done
  echo $((total + 86400 * 10#$days))
}

ask_walltime() {
  case $SCHEDULER in
    openpbs) qstat -f "$PBS_JOBID" | sed -n 's/^ *Resource_List.walltime = //p' ;;
    torque) echo "${PBS_WALLTIME:-}" ;;
    slurm) squeue -h -j "$SLURM_JOB_ID" -o %L | head -n 1 ;;
  esac
}

# Sets LAUNCHER. CUDA_VISIBLE_DEVICES is not passed on, because each node has its own.
use_mpirun() {
  local mpirun nodes=${SLURM_JOB_NUM_NODES:-1}
  # Its full path tells mpirun where its daemon is on the other nodes.
  mpirun=$(command -v mpirun) || { say "error: there is no mpirun; load MPI in the job script" && exit 2; }
  LAUNCHER=("$mpirun" --map-by ppr:1:node --bind-to none)
  if [[ -n ${LD_LIBRARY_PATH:-} ]]; then LAUNCHER+=(-x LD_LIBRARY_PATH); fi
  if [[ $SCHEDULER != slurm && -n ${PBS_NODEFILE:-} ]]; then
    # An Open MPI without PBS support stays on the first node unless it is given the hosts.
    local hostfile=$scratch/hosts
    awk 'NF && !seen[$1]++ { print $1 }' "$PBS_NODEFILE" >"$hostfile"
    nodes=$(wc -l <"$hostfile")
    LAUNCHER+=(--hostfile "$hostfile")
  fi
  LAUNCHER+=(-np "$nodes")
  # Without this, Slurm may confine mpirun's daemons, and so the ranks, to one core.
  if [[ -n ${SLURM_CPUS_PER_TASK:-} ]]; then export SRUN_CPUS_PER_TASK=$SLURM_CPUS_PER_TASK; fi
}

# Changes whenever the run gets further: a checkpoint opens with the checksum of its progress.
progress_mark() { head -c 64 "$OUTPUT/checkpoint" 2>/dev/null | cksum | tr ' ' -; }

# This script, with this job's variables after its directives. No `qsub -v` carries every path unharmed.
successor_script() {
  sed '/^[^#]/,$d' "$0"
  printf 'ATOLL_MARK=%q CONFIG=%q OUTPUT=%q CHAIN=1 WALLTIME=%q ATOLL=%q ATOLL_HOME=%q\n' \
    "$mark" "$CONFIG" "$OUTPUT" "$WALLTIME" "$ATOLL" "$ATOLL_HOME"
  sed -n '/^ATOLL_MARK=/d; /^[^#]/,$p' "$0"
}

# The successor is queued before the run starts, since a job that is killed can queue nothing.
queue_successor() {
  local submit=(qsub -W "depend=afterany:${PBS_JOBID:-}") folder=${PBS_O_WORKDIR:-}
  if [[ $SCHEDULER == slurm ]]; then
    submit=(sbatch --parsable "--dependency=afterany:$SLURM_JOB_ID") folder=$SLURM_SUBMIT_DIR
  fi
  successor_script >"$scratch/job.sh"
  if successor=$(cd "$folder" && "${submit[@]}" "$scratch/job.sh"); then
    successor=${successor%%;*}
    say "job $successor will carry on"
  else
    say "warning: this node could not queue the next job; submit again to carry on. $successor"
    successor=
  fi
}

end_chain() {
  [[ -n $successor ]] || return 0
  say "the chain ends: $1"
  if [[ $SCHEDULER == slurm ]]; then scancel "$successor"; else qdel "$successor"; fi
  successor=
}

# Deleting a job and ending it at its walltime send the same signal. Only the clock tells them apart.
near_walltime() { [[ -n $limit ]] && ((SECONDS >= limit - (limit < 600 ? limit / 10 : 60))); }

# mpirun passes SIGUSR1 on at once, whereas a second SIGTERM would make it kill the ranks.
on_termination() {
  near_walltime || end_chain "the job was deleted"
  if [[ -n $launched ]]; then kill -USR1 "$launched" 2>/dev/null; fi
}

settle_chain() {
  if (($1 == 0)); then
    end_chain "the run has finished"
  elif [[ -e $OUTPUT/STOP ]]; then
    end_chain "there is a STOP file"
  elif ! near_walltime && ! { (($1 == 75)) && grep -qs '"stopped_by": "walltime"' "$OUTPUT/result.json"; }; then
    end_chain "the run ended with status $1"
  elif [[ $(progress_mark) == "$mark" ]]; then
    end_chain "this job saved no progress; ask for a longer walltime"
  fi
}

run_job() {
  local index=${PBS_ARRAY_INDEX:-${PBS_ARRAYID:-${SLURM_ARRAY_TASK_ID:-}}}
  local threads=${NCPUS:-${PBS_NUM_PPN:-${SLURM_CPUS_PER_TASK:-auto}}}
  local arguments=("threads=$threads" ${SETTINGS[@]+"${SETTINGS[@]}"}) status
  OUTPUT=${OUTPUT:-runs/$(basename "$CONFIG" .toml)}
  if [[ -n $index ]]; then
    OUTPUT=$OUTPUT/seed-$index
    arguments+=("seed=$index")
  fi

  mark=$(progress_mark)
  if [[ -e $OUTPUT/STOP ]]; then
    say "$OUTPUT/STOP exists; remove it and submit again to go on"
    return 75
  elif [[ ${ATOLL_MARK:-} == "$mark" ]]; then
    say "the chain ends: the last job saved no progress; ask for a longer walltime, or lower checkpoint.seconds"
    return 1
  fi

  limit=$(to_seconds "${WALLTIME:-$(ask_walltime)}")
  [[ -n ${LAUNCHER+set} ]] || use_mpirun
  trap on_termination TERM INT
  if [[ ${CHAIN:-0} == 1 && -z $index ]]; then queue_successor; fi
  if [[ -n $limit ]]; then
    arguments+=("stop.walltime=$((limit > SECONDS ? limit - SECONDS : 0))")
  else
    say "warning: the walltime is unknown, so only periodic checkpoints protect the run; set WALLTIME"
  fi

  "${LAUNCHER[@]}" "$ATOLL" run "$CONFIG" "${arguments[@]}" "output=$OUTPUT" --resume &
  launched=$!
  # A trapped signal ends the wait early.
  while wait "$launched"; status=$?; kill -0 "$launched" 2>/dev/null; do :; done
  settle_chain "$status"
  return "$status"
}

ATOLL_HOME=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
if [[ -z ${ATOLL:-} ]]; then
  ATOLL=$ATOLL_HOME/build/atoll
  # scripts/run.sh built it for another machine, which may have had no GPU. The lock is for array jobs.
  if [[ -e $ATOLL_HOME/build/.this-machine-only ]]; then
    ATOLL_BUILD_DIR=$ATOLL_HOME/build flock "$ATOLL_HOME/build/.lock" "$ATOLL_HOME/scripts/build.sh" ||
      { say "error: atoll was built for one machine only; run scripts/build.sh on the login node" && exit 2; }
  fi
  [[ -x $ATOLL ]] || ATOLL=$(command -v atoll) || { say "error: there is no atoll; run scripts/build.sh" && exit 2; }
fi
scratch=$(mktemp -d) || exit 1
launched='' successor='' limit='' WALLTIME=${WALLTIME:-}
trap 'rm -rf "$scratch"' EXIT
run_job
