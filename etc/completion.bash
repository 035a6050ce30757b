# shellcheck shell=bash
# Bash completion for shmcheck. The flags come from its own --help.

_shmcheck() {
  local word=${COMP_WORDS[COMP_CWORD]} choices
  if ((COMP_CWORD == 1)); then
    choices='estimate nodes job node doctor clean --help --version'
  elif [[ $word == -* ]]; then
    choices=$(shmcheck "${COMP_WORDS[1]}" --help 2>/dev/null | grep -oE -- '--[a-z0-9-]+' | sort -u)
  else
    return 0
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _shmcheck shmcheck
