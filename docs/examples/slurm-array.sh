#!/bin/sh
# Shares scenes.txt among eight jobs: sbatch slurm-array.sh
#SBATCH --array=1-8
#SBATCH --cpus-per-task=16
#SBATCH --gres=gpu:1
#SBATCH --mem=8G
# The 8 is written out: SLURM_ARRAY_TASK_COUNT changes when some are sent again, as with --array=3,5.
exec landsift batch --list scenes.txt --config batch.conf --shard "$SLURM_ARRAY_TASK_ID/8"
