#compdef tbda
# Zsh completion for tbda. The commands and options come from its --help.

if (( CURRENT == 2 )); then
  local -a commands=(${(f)"$($words[1] --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\) \+/\1:/p')"})
  _describe command commands
elif [[ $PREFIX == -* ]]; then
  compadd -- $($words[1] $words[2] --help 2>/dev/null | grep -oP '^  (-\w,)?\K--[\w-]+')
else
  _files
fi
