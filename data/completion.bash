# shellcheck shell=bash
# Completion for tracelight and tracelight-cli. Commands and options come from their own --help.

_tracelight_values() {
  case $1:$2 in
  *:--format) echo text csv json ;;
  *:--reader) echo ctf babeltrace uftrace ftrace chrome ;;
  stats:--by) echo event cpu process mode submode function trace ;;
  cpu-usage:--by) echo thread process cpu all ;;
  groups:--by | groups:--sum) echo fields. context. ;;
  latency:--by) echo name thread name,thread ;;
  latency:--kind) echo syscall sched irq hardirq softirq span function disk lock signal ;;
  outliers:--kind) echo span function syscall sched disk lock signal ;;
  *:--group) echo thread process program all ;;
  flame:--source) echo calls off-cpu stacks spans ;;
  *:--within) echo thread process host ;;
  export:--to) echo chrome folded ctf share ;;
  export:--weight) echo time calls ;;
  record:--trigger) echo crash ;;
  record:--trigger-rate) echo once once: every: ;;
  record:--preset) echo kernel tracepoints functions all flight ;;
  esac
}

_tracelight() {
  local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} command='' words
  local program=${1/#\~/$HOME}

  # Bash cuts --format=json into three words.
  if [[ $word == = ]]; then
    word=
  elif [[ $option == = ]]; then
    option=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  if [[ $1 == *-cli ]] && ((COMP_CWORD > 1)); then
    command=${COMP_WORDS[1]}
  fi

  if [[ $1 == *-cli && ${command:-help} == help ]]; then
    words="$("$program" --help | sed -n 's/^  \([a-z][a-z-]*\)  .*/\1/p') --help --version"
  elif [[ $word == -* ]]; then
    words=$("$program" ${command:+"$command"} --help 2>/dev/null |
      sed -n 's/^  \(-., \)\?\(--[a-z-]\+\).*/\2/p')
  else
    words=$(_tracelight_values "$command" "$option")
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _tracelight tracelight tracelight-cli
