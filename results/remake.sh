#!/usr/bin/env bash
# Remakes the reference results in results/data and the figures beside this script.
# It goes on from the files that are there, so delete those that should be played again.
set -euo pipefail
cd "$(dirname "$0")"
battleship=${BATTLESHIP:-../target/release/battleship}
[ -n "${BATTLESHIP:-}" ] || cargo build --release --bins --example sparring
sparring=$(dirname "$battleship")/examples/sparring
mkdir -p data

# No strategy was tuned on this seed.
run() {
  local name=$1
  shift
  "$battleship" "$@" --seed 20261225 --output "data/$name.json" --resume > /dev/null
}

for level in length sunk; do
  for entry in random:1M hunt:1M parity:1M density:1M exact:100k; do
    strategy=${entry%:*}
    run "$strategy-$level" simulate --strategy "$strategy" --games "${entry#*:}" \
      --announce "$level" --threads 1
  done
  for strategy in lookahead guarded; do
    run "$strategy-$level" simulate --strategy $strategy --games 50k --announce "$level" --luck \
      --threads 1
  done
done
run effort-10 simulate --strategy lookahead:effort=10 --games 10k --announce length --luck \
  --threads 1
for effort in 1 2 35; do
  run "size-8-effort-$effort" simulate --strategy "lookahead:effort=$effort" --games 30k --size 8 \
    --luck --threads 1
done

by_rules() {
  run "rules-$1" compare density lookahead --luck --games "${@:2}"
}
by_rules size-8 30k --size 8
by_rules no-touch 30k --no-touch
by_rules none 50k --announce none
by_rules size-12 30k --size 12
by_rules gamepigeon-8 10k --rules gamepigeon-8
by_rules gamepigeon-9 10k --rules gamepigeon-9
by_rules russian 30k --rules russian
for placer in uniform edges spread clustered human guarded; do
  run "placer-$placer" compare density lookahead adaptive guarded --placer $placer --announce length \
    --games 10k
done
run placer-known simulate --strategy adaptive:expect=guarded --placer guarded --announce length \
  --games 40k
run placer-learnt tournament adaptive guarded/random --announce length --games 20k --match 1000
for entry in uniform/density:10k uniform/adaptive:4k shy/sampler:2k uniform/counter:2k \
  searcher/density:4k switcher/parity:4k; do
  partner=${entry%:*}
  for match in 5 100; do
    for placer in evasive uniform; do
      battleship=$sparring run "match-$match-$placer-${partner/\//-}" tournament \
        $placer/adaptive "$partner" --announce length --games "${entry#*:}" --match $match
    done
  done
done
run lattice compare 'hunt:lattice={n}' -L n 1,2,3,4,5 --games 100k
run details compare hunt density --games 100k --details

# A search cannot be resumed.
search() {
  local name=$1
  shift
  [ -f "data/$name.json" ] ||
    "$battleship" exploit "$@" --turn --seed 20261225 --output "data/$name.json" > /dev/null
}
search exploit random hunt parity density exact lookahead adaptive guarded --announce length
search exploit-size-8 parity density lookahead guarded --games 60k --size 8
search exploit-no-touch parity density lookahead guarded --games 60k --no-touch
search exploit-none parity density lookahead guarded --games 60k --announce none
search exploit-russian parity density lookahead guarded --games 60k --rules russian

python3 plot.py data/{random,hunt,parity,density,lookahead}-sunk.json --output distribution.png
python3 plot.py data/{density,exact,lookahead}-{length,sunk}.json --kind means --output means.png
python3 plot.py data/{random,hunt,parity,density,exact,lookahead}-length.json \
  data/effort-10.json --kind cost --output cost.png
python3 plot.py data/lattice.json --kind sweep --parameter lattice --output sweep.png
python3 plot.py data/details.json --kind heat --output heat.png
python3 plot.py data/exploit.json --output exploit.png
