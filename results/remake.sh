#!/usr/bin/env bash
# Remakes the reference results in results/data and the figures beside this script.
# It goes on from the files that are there, so delete those that should be played again.
set -euo pipefail
cd "$(dirname "$0")"
battleship=${BATTLESHIP:-../target/release/battleship}
[ -n "${BATTLESHIP:-}" ] || cargo build --release
mkdir -p data

# No strategy was tuned on this seed.
run() {
  local name=$1
  shift
  "$battleship" "$@" --seed 20261225 --output "data/$name.json" --resume > /dev/null
}

for level in length sunk; do
  for entry in random:1M hunt:1M parity:1M density:1M exact:100k lookahead:200k; do
    strategy=${entry%:*}
    run "$strategy-$level" simulate --strategy "$strategy" --games "${entry#*:}" \
      --announce "$level" --threads 1
  done
done
run effort-0 simulate --strategy lookahead:effort=0 --games 200k --announce length --threads 1
run effort-50 compare lookahead:effort=50 lookahead --games 30k --announce length --threads 1
run lattice compare 'hunt:lattice={n}' -L n 1,2,3,4,5 --games 100k
run details compare hunt density --games 100k --details

python3 plot.py data/{random,hunt,parity,density,lookahead}-sunk.json --output distribution.png
python3 plot.py data/{density,exact,lookahead}-{length,sunk}.json --kind means --output means.png
python3 plot.py data/{random,hunt,parity,density,exact,lookahead}-length.json \
  data/effort-0.json --kind cost --output cost.png
python3 plot.py data/lattice.json --kind sweep --parameter lattice --output sweep.png
python3 plot.py data/details.json --kind heat --output heat.png
