#!/usr/bin/env bash
#SBATCH --job-name=atoll
#SBATCH --nodes=2 --ntasks-per-node=1 --cpus-per-task=16 --gres=gpu:4
#SBATCH --mem=32G
#SBATCH --time=01:00:00

# A job for Slurm. Submit it from the checkout, or once installed from anywhere; pbs/job.sh lists the variables.
#   sbatch pbs/slurm.sbatch
#   CONFIG=configs/rank-accuracy.toml sbatch pbs/slurm.sbatch
#   CHAIN=1 sbatch pbs/slurm.sbatch        go on in further jobs until the run finishes
#   sbatch --array=1-8 pbs/slurm.sbatch    one run for each seed

# Load the modules that Atoll was built with here, as in: module load gcc openmpi

cd "$SLURM_SUBMIT_DIR" || exit 1
SCHEDULER=slurm
ATOLL_HOME=${ATOLL_HOME:-.}
CONFIG=${CONFIG:-$ATOLL_HOME/configs/tsp-classic.toml}
SETTINGS=()
# shellcheck source=pbs/job.sh
source "$ATOLL_HOME/pbs/job.sh"
