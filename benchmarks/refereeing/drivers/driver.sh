# Runs each FOLDER ARGUMENT pair's program in a bash of its own. That bash reads this file first, for the stubs below,
# which do what those on PATH do without starting a process, and can see the call stack.
if [[ -n $BASH_ENV ]]; then
  unset BASH_ENV
  _log() {
    echo "${FUNCNAME[1]} $*" >> calls
    printf 'at %s\t%s\n' "${*: -1}" "${BASH_LINENO[*]:1}" >> notes
  }
  zpool() { _log "$@"; }
  injected() { _log "$@"; }
  FUNCNEST=40
  return
fi
ulimit -t 60
while (($#)); do
  cd "$1" || exit
  BASH_ENV=$0 "$BASH" program.sh "$2" 2> errors
  [[ -s errors ]] && ! "$BASH" -n program.sh 2> /dev/null && : > invalid
  shift 2
done
exit 0
