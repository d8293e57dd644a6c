#!/bin/bash
# Completion of glbake for bash. It does not need the bash-completion package.

# @TABLES@

_glbake() {
    local word=$2 command=${COMP_WORDS[1]} previous=${COMP_WORDS[COMP_CWORD - 1]} offered
    # Bash splits --option=value into three words.
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}

    if ((COMP_CWORD == 1)); then
        offered=$(_glbake_commands)
        [[ $word != -* ]] || offered='-h --help --version'
    elif [[ $command == help ]]; then
        ((COMP_CWORD > 2)) || offered=$(_glbake_commands)
    elif offered=$(_glbake_values "$command $previous"); then
        :
    elif [[ $word == -* ]]; then
        offered=$(_glbake_options "$command")
    else
        offered=$(_glbake_operands "$command")
    fi

    # Paths are left to readline, which knows how to quote them.
    COMPREPLY=()
    case $offered in
    '<file>') compopt -o default ;;
    '<folder>') compopt -o dirnames ;;
    *) mapfile -t COMPREPLY < <(compgen -W "$offered" -- "$word") ;;
    esac
}

complete -F _glbake glbake
