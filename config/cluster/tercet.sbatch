#!/bin/sh
# One job of slurm-submit. Change these to suit the work, and add your --partition or --account.
#SBATCH --job-name=tercet
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=2
#SBATCH --mem=4G
#SBATCH --time=04:00:00
set -eu

export OMP_NUM_THREADS="$SLURM_CPUS_PER_TASK"
# Not SLURM_ARRAY_TASK_COUNT, which is less when only the failed shards are run again.
[ -z "${SLURM_ARRAY_TASK_ID-}" ] || set -- "$@" --shard "$SLURM_ARRAY_TASK_ID/$TERCET_SHARDS"
exec "${TERCET:-tercet}" "$@"
