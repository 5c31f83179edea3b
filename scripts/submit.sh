#!/usr/bin/env bash
# Checks a config, writes a job script into the run's folder, and submits it.
set -euo pipefail
home=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)

usage() {
  cat <<END
Usage: $0 CONFIG [KEY=VALUE...] [OPTION...]

  --nodes N        nodes, with one rank each (default 1)
  --gpus G         GPUs on each node (default 1); 0 runs on the CPUs
  --cpus C         cores on each node (default 4 for each GPU, or 4)
  --mem SIZE       memory on each node, as in 500M or 64G, or none (default 1800M for each core)
  --walltime T     [[HH:]MM:]SS for each job (default 01:00:00)
  --chain          go on in further jobs until the run finishes
  --seeds A-B      an array job with one run for each seed
  --queue NAME     the queue or partition
  --account NAME   the account to charge
  --scheduler S    openpbs, torque or slurm (default: the one installed)
  --launcher WORDS what starts one rank on each node, as in 'srun --mpi=pmix' (default: \$LAUNCHER, or mpirun)
  --dry-run        print the job script and the command, and submit nothing

The run's folder is runs/NAME for NAME.toml, unless the key \`output\` is set. Submitting again resumes the run.
END
}

refuse() { printf 'atoll: error: %s\n' "$*" >&2 && exit 2; }

# expect OPTION VALUE PATTERN DESCRIPTION
expect() { [[ $2 =~ ^($3)$ ]] || refuse "$1 cannot be '$2'; give $4"; }

find_scheduler() {
  # Slurm may have a qsub too, which answers in neither of these ways.
  case $(timeout 10 qsub --version 2>&1 </dev/null) in
    *pbs_version*) echo openpbs ;;
    *Version:*) echo torque ;;
    *)
      command -v sbatch >/dev/null || refuse "found no OpenPBS, Torque or Slurm here; name it with --scheduler"
      echo slurm
      ;;
  esac
}

find_atoll() {
  if [[ -x $home/scripts/build.sh && -z ${ATOLL:-} ]]; then
    ATOLL=${ATOLL_BUILD_DIR:-$home/build}/atoll
    [[ -x $ATOLL && ! -e ${ATOLL%/*}/.this-machine-only ]] || "$home/scripts/build.sh" || exit
  elif [[ -z ${ATOLL:-} ]]; then
    ATOLL=$home/../../bin/atoll # as installed
  fi
  realpath -e "$ATOLL"
}

# A node of 2 GB a core has less than that for its jobs.
# A Slurm that knows of no node so large, as when it does not count memory, would refuse the job.
default_memory() {
  local megabytes=$((1800 * cpus)) largest
  largest=$(timeout 10 sinfo --noheader --Node --format=%m ${queue:+"--partition=$queue"} 2>/dev/null | sort -n | tail -n 1)
  if [[ $largest =~ ^[0-9]+$ ]] && ((largest < megabytes)); then echo none; else echo "${megabytes}M"; fi
}

directives() {
  local request
  if [[ $scheduler == slurm ]]; then
    request="--nodes=$nodes --ntasks-per-node=1 --cpus-per-task=$cpus"
    ((gpus == 0)) || request+=" --gres=gpu:$gpus"
    printf '#SBATCH %s\n' --job-name=atoll "$request" ${megabytes:+"--mem=${megabytes}M"} "--time=$walltime" \
      ${queue:+"--partition=$queue"} ${account:+"--account=$account"}
    return
  elif [[ $scheduler == openpbs ]]; then
    request=select=$nodes:ncpus=$cpus:mpiprocs=1
    ((gpus == 0)) || request+=:ngpus=$gpus
    request+=${megabytes:+:mem=${megabytes}mb}
    echo '#PBS -k oed' # writes the log while the job runs
    # Otherwise two chunks may land on one host.
    ((nodes == 1)) || echo '#PBS -l place=scatter'
  else
    request=nodes=$nodes:ppn=$cpus
    ((gpus == 0)) || request+=:gpus=$gpus
    # Torque counts the whole job's.
    [[ -z $megabytes ]] || echo "#PBS -l mem=$((nodes * megabytes))mb"
  fi
  printf '#PBS %s\n' '-N atoll' "-l $request" "-l walltime=$walltime" '-j oe' "-W umask=$(umask)" \
    ${queue:+"-q $queue"} ${account:+"-A $account"}
}

# The job gets this shell's modules through PATH and LD_LIBRARY_PATH; `qsub -V` would also hand it our GPUs.
job_script() {
  echo '#!/usr/bin/env bash'
  directives
  printf '\nexport PATH=%q\n' "$PATH"
  if [[ -n ${LD_LIBRARY_PATH:-} ]]; then printf 'export LD_LIBRARY_PATH=%q\n' "$LD_LIBRARY_PATH"; fi
  printf 'cd %q || exit 1\n' "$PWD"
  printf '%s=%q\n' SCHEDULER "$scheduler" ATOLL "$atoll" CONFIG "$config" OUTPUT "$output" \
    WALLTIME "$walltime" CHAIN "$chain" GPUS "$gpus" ${launcher:+LAUNCHER "$launcher"}
  printf 'SETTINGS=(%s )\n' "$(printf ' %q' "${settings[@]}")"
  printf 'source %q\n' "$home/pbs/job.sh"
}

config='' nodes=1 gpus=1 cpus='' walltime=01:00:00 chain=0 seeds='' queue='' account='' scheduler='' dry_run=0
mem='' launcher=${LAUNCHER:-} settings=()
while (($# > 0)); do
  case $1 in
    -h | --help) usage && exit ;;
    --chain) chain=1 ;;
    --dry-run) dry_run=1 ;;
    --*=*) set -- '' "${1%%=*}" "${1#*=}" "${@:2}" ;;
    --nodes | --gpus | --cpus | --mem | --walltime | --seeds | --queue | --account | --scheduler | --launcher)
      (($# > 1)) || refuse "$1 needs a value"
      printf -v "${1#--}" %s "$2"
      shift
      ;;
    -*) refuse "there is no option $1; see --help" ;;
    *) if [[ -z $config ]]; then config=$1; else settings+=("$1"); fi ;;
  esac
  shift
done

[[ -n $config ]] || refuse "name a config; see --help"
expect --nodes "$nodes" '[1-9][0-9]*' "a number from 1"
expect --gpus "$gpus" '0|[1-9][0-9]*' "a number from 0"
cpus=${cpus:-$((gpus > 0 ? 4 * gpus : 4))}
expect --cpus "$cpus" '[1-9][0-9]*' "a number from 1"
expect --walltime "$walltime" '[0-9]+(:[0-9]+){0,2}' HH:MM:SS
expect --seeds "$seeds" '([0-9]+-[0-9]+)?' "a range, as in 1-8"
expect --queue "$queue" '[^[:space:]]*' "one word"
expect --account "$account" '[^[:space:]]*' "one word"
mem=${mem:-$(default_memory)}
expect --mem "$mem" 'none|[1-9][0-9]{0,8}[MGTmgt][Bb]?' "a size, as in 500M or 64G, or none"
[[ -n $scheduler ]] || scheduler=$(find_scheduler)
expect --scheduler "$scheduler" 'openpbs|torque|slurm' "openpbs, torque or slurm"
if [[ -n $seeds ]]; then
  ((10#${seeds%-*} < 10#${seeds#*-})) || refuse "--seeds $seeds must hold two seeds or more; for one, set seed=N"
  ((chain == 0)) || refuse "an array job cannot be a chain; submit it again to resume its unfinished seeds"
fi

# Spelt in full, because Slurm reads a bare number as minutes and PBS as seconds.
seconds=0
for part in ${walltime//:/ }; do seconds=$((60 * seconds + 10#$part)); done
((seconds > 0)) || refuse "--walltime must be more than nothing"
printf -v walltime %02d:%02d:%02d $((seconds / 3600)) $((seconds / 60 % 60)) $((seconds % 60))

case ${mem^^} in
  NONE) megabytes= ;;
  *M*) megabytes=${mem//[^0-9]/} ;;
  *G*) megabytes=$((${mem//[^0-9]/} << 10)) ;;
  *T*) megabytes=$((${mem//[^0-9]/} << 20)) ;;
esac

if ((gpus > 0)); then device=gpu; else device=cpu; fi
settings=("device=$device" ${settings[@]+"${settings[@]}"})
atoll=$(find_atoll)
output=$("$atoll" run "$config" "${settings[@]}" --check | sed -n 's/^output=//p')
output=${output:-runs/$(basename "$config" .toml)}

case $scheduler in
  openpbs) command=(qsub ${seeds:+-J "$seeds"} job.sh) ;;
  torque) command=(qsub ${seeds:+-t "$seeds"} job.sh) ;;
  slurm) command=(sbatch --parsable ${seeds:+"--array=$seeds"} job.sh) ;;
esac
if ((dry_run)); then
  job_script
  printf '\n# Submitted in %q with: %s\n' "$output" "${command[*]}"
  exit
fi

mkdir -p "$output" || refuse "cannot make the folder $output; set output to another"
script=$output/job.sh
[[ ! -e $script ]] || grep -q '^SCHEDULER=' "$script" || refuse "$script is not Atoll's; set output to another folder"
job_script >"$script"
rm -f "$output/STOP" "$output"/seed-*/STOP
echo "atoll: results and logs will be in $output" >&2
cd "$output"
# These describe the allocation that this shell may be in, and not the new job.
unset SLURM_MEM_PER_CPU SLURM_MEM_PER_GPU SLURM_MEM_PER_NODE
exec "${command[@]}"
