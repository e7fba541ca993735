# shellcheck shell=bash
# Completion for blitlens. It takes every name from --help, and so is never out of date.

# _blitlens_listed SECTION HELP: prints the names listed in that section of the help text.
_blitlens_listed() {
  sed -n "/^$1/,/^\$/s/^  \([a-z][a-z-]*\) .*/\1/p" <<<"$2"
}

_blitlens() {
  local word=$2 before=$3 subcommand=() help choices
  [[ ${COMP_WORDS[1]} =~ ^(doctor|info|snapshot|race|export|compare)$ ]] && ((COMP_CWORD > 1)) &&
    subcommand=("${COMP_WORDS[1]}")
  help=$("$1" "${subcommand[@]}" --help 2>/dev/null)

  if [[ $before == --strategy ]]; then
    choices=$(_blitlens_listed Strategies "$help")
  elif [[ $before == --filter ]]; then
    choices=$(_blitlens_listed Filters "$help")
  elif [[ $word == -* ]]; then
    choices=$(sed -n 's/^  \(-.,\)\?\(--[a-z-]*\).*/\2/p' <<<"$help")
  elif [[ $before =~ ^--[a-z-]+$ ]]; then
    choices=$(sed -n "s/^  $before [^{]*{\(.*\)}.*/\1/p" <<<"$help" | tr , ' ')
  elif ((COMP_CWORD == 1)); then
    choices=$(_blitlens_listed Subcommands "$help")
  fi
  mapfile -t COMPREPLY < <(compgen -W "${choices-}" -- "$word")
  # The first argument may be a file instead of a subcommand.
  if ((COMP_CWORD == 1 && ${#COMPREPLY[@]})) && [[ $word != -* ]]; then
    compopt -o filenames 2>/dev/null
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$word")
  fi
}

complete -o default -F _blitlens blitlens
