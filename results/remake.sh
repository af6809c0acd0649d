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
  for strategy in lookahead adaptive guarded; do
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
run placer-others compare random hunt parity exact --placer guarded --announce length --games 10k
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
    "$battleship" exploit "$@" --seed "${seed:-20261225}" --output "data/$name.json" > /dev/null
}
search exploit random hunt parity density exact lookahead adaptive --announce length --turn
search exploit-guarded guarded --announce length --turn

# A short search is enough to show that the slow strategies are less safe than guarded.
search_by_rules() {
  search "exploit-$1" random hunt parity density lookahead guarded --games 60k --turn "${@:2}"
  search "exploit-$1-slow" exact adaptive --games 4k --turn "${@:2}"
}
search_by_rules size-8 --size 8
search_by_rules no-touch --no-touch
search_by_rules none --announce none
search exploit-russian parity density lookahead guarded --games 60k --turn --rules russian

# Each of these takes about 20 minutes of one core.
for level in length sunk; do
  for each in 20261225 20261226 20261227; do
    seed=$each search "exploit-guarded-$level-$each" guarded --announce $level --games 2M
  done
done

# A hider who knows adaptive. Fleets that beat its models end its trust in them, and then keep it
# from returning. The others are hard for guarded. None repeats, since adaptive would learn it.
hardest() {
  for each in $(seq "$1"); do
    "$battleship" exploit "${@:2}" --announce length --seed "$each" --format layouts
  done
}
finalists() {
  for file in "$@"; do
    python3 -c 'import json, sys
for fleet in json.load(sys.stdin)["results"][0]["hardest"]: print(fleet["layout"])' < "$file"
  done
}
if [ ! -f data/knowing-hider.txt ]; then
  mapfile -t for_models < <(hardest 35 adaptive --turn --games 4k --top 1)
  mapfile -t for_guarded < <(
    finalists data/exploit-guarded{,-{length,sunk}-2026122{5,6,7}}.json
    hardest 24 guarded --games 25k --top 5
  )
  searches=$((${#for_guarded[@]} / 5))
  used=0
  for game in {0..99}; do
    if ((game < 14 || game % 4 == 0)); then
      echo "${for_models[used++]}"
    else
      # The fleets of one search are alike, so the searches take turns.
      turn=$((game - used))
      echo "${for_guarded[turn % searches * 5 + turn / searches]}"
    fi
  done > data/knowing-hider.txt
fi
SPARRING_FLEETS=data/knowing-hider.txt battleship=$sparring run match-knowing tournament adaptive \
  scripted/random --announce length --games 10k --match 100
for placer in uniform edges spread; do
  run "match-$placer" tournament adaptive $placer/random --announce length --games 10k --match 100
done

python3 plot.py data/{random,hunt,parity,density,lookahead}-sunk.json --output distribution.png
python3 plot.py data/{density,exact,lookahead}-{length,sunk}.json --kind means --output means.png
python3 plot.py data/{random,hunt,parity,density,exact,lookahead}-length.json \
  data/effort-10.json --kind cost --output cost.png
python3 plot.py data/lattice.json --kind sweep --parameter lattice --output sweep.png
python3 plot.py data/details.json --kind heat --output heat.png
python3 plot.py data/exploit{,-guarded}.json --output exploit.png
