#!/usr/bin/env bash
# Merges the shards into result.json; `submit` starts it. With units missing it exits 4, and its log
# says which shards to run.
#SBATCH --job-name=nqueens-merge
#SBATCH --ntasks=1
#SBATCH --time=10
#SBATCH --output=merge.log

exec "$NQUEENS" merge shard-*.ckpt --format json >result.json
