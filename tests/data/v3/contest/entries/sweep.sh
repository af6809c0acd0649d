# A bot for a 3x3 board with one ship of length 2. Its game's seed picks its ship and its first shot.
while read -r word seed rest; do
  case $word in
    game)
      cells="A1 A2 A3 B1 B2 B3 C1 C2 C3"
      set -- $cells $cells
      shift $((seed % 9))
      column=$((seed / 9 % 3 + 1))
      ;;
    place) echo "A$column-B$column" ;;
    shoot)
      echo "$1"
      shift
      ;;
  esac
done
