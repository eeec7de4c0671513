# Bash completion for tbda. The commands, options and choices come from its --help.

_tbda() {
  local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} help choices
  # Bash splits --format=json into three words.
  if [[ $word == = ]]; then
    word=
  elif [[ $option == = ]]; then
    option=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  help=$("$1" "${COMP_WORDS[@]:1:COMP_CWORD > 1}" --help 2>/dev/null)
  if [[ $word == -* ]]; then
    choices=$(grep -oP '^  (-\w,)?\K--[\w-]+' <<<"$help")
  elif ((COMP_CWORD == 1)); then
    choices=$(sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\) .*/\1/p' <<<"$help")
  else
    choices=$(awk -v option="$option" '$1 == option && gsub(/\|/, " ", $2) { print $2 }' <<<"$help")
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _tbda tbda
