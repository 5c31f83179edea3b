# shellcheck shell=bash
# The body of every job script: runs one rank on each node, stops ahead of the walltime, and keeps a chain going.
#
# The script that sources it sets SCHEDULER (openpbs, torque or slurm), CONFIG, and as needed:
#   SETTINGS  an array of KEY=VALUE words
#   OUTPUT    the run's folder; default runs/NAME for NAME.toml. In an array job, each seed has a folder in it.
#   CHAIN     1 to go on in further jobs until the run finishes
#   WALLTIME  the job's time limit; by default the scheduler is asked
#   GPUS      the job's GPUs on each node; by default the scheduler is asked. Unless it is 0, the run needs one.
#   ATOLL     the program; by default the one that was built or installed with this file, or atoll on PATH
#   LAUNCHER  an array, or words, that take the place of mpirun and its options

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

# The most that any node has. Where PBS does not answer, the job script's own request counts, if it has one.
ask_gpus() {
  local most='END { for (host in count) if (count[host] > most) most = count[host]; print most + 0 }' vnodes=
  # qstat continues a long value on lines that open with a tab.
  [[ $SCHEDULER != openpbs ]] || vnodes=$(qstat -f "$PBS_JOBID" | sed -z 's/\n\t//g' | sed -n 's/^ *exec_vnode = //p')
  if [[ $SCHEDULER == slurm ]]; then
    echo "${SLURM_GPUS_ON_NODE:-0}"
  elif [[ -n $vnodes ]]; then # as in (a:ncpus=4:ngpus=1)+(b[0]:ngpus=1+b[1]:ngpus=1)
    tr -d '()' <<<"$vnodes" | tr + '\n' | sed -nE 's/^([^:[]*).*:ngpus=([0-9]+).*/\1 \2/p' |
      awk "{ count[\$1] += \$2 } $most"
  elif [[ $SCHEDULER == torque && -n ${PBS_GPUFILE:-} ]]; then # a job without GPUs has no such file
    sed -E 's/-gpu[0-9]+$//' "$PBS_GPUFILE" 2>/dev/null | awk "{ ++count[\$0] } $most"
  elif [[ $(grep -s '^#PBS' "$0") =~ gpus=([0-9]+) ]]; then
    echo "${BASH_REMATCH[1]}"
  fi
}

# Changes whenever the run gets further: a checkpoint opens with the checksum of its progress.
progress_mark() { head -c 64 "$OUTPUT/checkpoint" 2>/dev/null | cksum | tr ' ' -; }

# This script, with this job's variables after its directives. No `qsub -v` carries every path unharmed.
successor_script() {
  sed '/^[^#]/,$d' "$0"
  printf 'ATOLL_MARK=%q CONFIG=%q OUTPUT=%q CHAIN=1 WALLTIME=%q ATOLL=%q ATOLL_HOME=%q GPUS=%q' \
    "$mark" "$CONFIG" "$OUTPUT" "$WALLTIME" "$ATOLL" "$ATOLL_HOME" "$GPUS"
  # An array can only have come from the script itself.
  if [[ -n ${LAUNCHER:-} && ${#LAUNCHER[@]} == 1 ]]; then printf ' LAUNCHER=%q' "$LAUNCHER"; fi
  echo
  sed -n '/^ATOLL_MARK=/d; /^[^#]/,$p' "$0"
}

# The successor is queued before the run starts, since a job that is killed can queue nothing.
queue_successor() {
  local submit=(qsub -W "depend=afterany:${PBS_JOBID:-}") folder=${PBS_O_WORKDIR:-}
  if [[ $SCHEDULER == slurm ]]; then
    submit=(sbatch --parsable "--dependency=afterany:$SLURM_JOB_ID") folder=$SLURM_SUBMIT_DIR
  fi
  successor_script >"$scratch/job.sh"
  if successor=$(cd "$folder" && "${submit[@]}" "$scratch/job.sh" 2>"$scratch/refusal"); then
    successor=${successor%%;*}
    say "job $successor will carry on"
    return
  fi
  say "warning: this node could not queue the next job; submit again to carry on. $successor$(<"$scratch/refusal")"
  if grep -q 'Bad UID' "$scratch/refusal"; then
    say "to let it, list the compute nodes in ~/.rhosts on the server, or ask the site to set flatuid"
  fi
  successor=
}

end_chain() {
  [[ -n $successor ]] || return 0
  say "the chain ends: $1"
  if [[ $SCHEDULER == slurm ]]; then scancel "$successor"; else qdel "$successor"; fi
  successor=
}

# Deleting a job and ending it at its walltime send the same signal. Only the clock tells them apart.
near_walltime() { [[ -n $limit ]] && ((SECONDS >= limit - (limit < 600 ? limit / 10 : 60))); }

# mpirun passes SIGUSR1 on at once, whereas SIGTERM would make it kill the ranks.
on_termination() {
  if [[ -n $launched ]]; then kill -USR1 "$launched" 2>/dev/null; fi
  near_walltime || end_chain "the job was deleted"
}

settle_chain() {
  if (($1 == 0)); then
    end_chain "the run has finished"
  elif [[ -e $OUTPUT/STOP ]]; then
    end_chain "there is a STOP file"
  elif ! near_walltime && ! { (($1 == 75)) && grep -qs '"stopped_by": "walltime"' "$OUTPUT/result.json"; }; then
    end_chain "the run ended before its walltime"
  elif [[ $(progress_mark) == "$mark" ]]; then
    end_chain "this job saved no progress; ask for a longer walltime"
  fi
}

run_job() {
  local index=${PBS_ARRAY_INDEX:-${PBS_ARRAYID:-${SLURM_ARRAY_TASK_ID:-}}}
  local threads=${NCPUS:-${PBS_NUM_PPN:-${SLURM_CPUS_PER_TASK:-auto}}}
  local arguments=("threads=$threads" ${SETTINGS[@]+"${SETTINGS[@]}"}) nodes status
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
  nodes=$(count_nodes "$scratch/hosts")
  GPUS=${GPUS:-$(ask_gpus)}
  if [[ ${GPUS:-0} != 0 ]]; then
    arguments=("gpus_per_node=$GPUS" "${arguments[@]}")
  elif [[ -n $GPUS && -z ${CUDA_VISIBLE_DEVICES+set} ]] && command -v nvidia-smi >/dev/null; then
    say "the job has reserved no GPU, so it takes none; if the site gives them otherwise, set GPUS"
    export CUDA_VISIBLE_DEVICES=
  fi
  # A job that was submitted from inside an allocation inherits these, and srun refuses them beside the job's own --mem.
  if [[ -n ${SLURM_MEM_PER_NODE:-} ]]; then unset SLURM_MEM_PER_CPU SLURM_MEM_PER_GPU; fi
  # Without this, Slurm may confine the ranks, or mpirun's daemons, to one core.
  if [[ -n ${SLURM_CPUS_PER_TASK:-} ]]; then export SRUN_CPUS_PER_TASK=$SLURM_CPUS_PER_TASK; fi

  trap on_termination TERM INT
  if [[ ${CHAIN:-0} == 1 && -z $index ]]; then queue_successor; fi
  if [[ -n ${LAUNCHER:-} && ${#LAUNCHER[@]} == 1 && ! -e $LAUNCHER ]]; then
    read -ra LAUNCHER <<<"$LAUNCHER"
  elif [[ -z ${LAUNCHER+set} ]] && ! use_mpirun "$nodes" "$scratch"; then
    say "error: there is no mpirun; load MPI in the job script"
    end_chain "the run cannot start"
    return 2
  fi
  if [[ -n $limit ]]; then
    # A job of several nodes takes seconds to end after its ranks have.
    local left=$((limit - SECONDS - (nodes == 1 ? 0 : limit < 20 ? limit / 2 : 10)))
    arguments+=("stop.walltime=$((left > 0 ? left : 0))")
  else
    say "warning: the walltime is unknown, so only periodic checkpoints protect the run; set WALLTIME"
  fi

  mkfifo "$scratch/log"
  drop_exit_banner <"$scratch/log" >&2 &
  local logger=$!
  "${LAUNCHER[@]}" "$ATOLL" run "$CONFIG" "${arguments[@]}" "output=$OUTPUT" --resume 2>"$scratch/log" &
  launched=$!
  # A trapped signal ends the wait early.
  while wait "$launched"; status=$?; kill -0 "$launched" 2>/dev/null; do :; done
  wait "$logger"
  if ((status != 0 && status != 75)); then say "the run ended with status $status"; fi
  settle_chain "$status"
  return "$status"
}

ATOLL_HOME=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=pbs/launcher.sh
source "$ATOLL_HOME/pbs/launcher.sh"
if [[ -z ${ATOLL:-} ]]; then
  ATOLL=$ATOLL_HOME/build/atoll
  [[ $ATOLL_HOME != */share/atoll ]] || ATOLL=${ATOLL_HOME%/share/atoll}/bin/atoll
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
