#compdef glbake

local curcontext=$curcontext
local -a commands templates specs

if (( CURRENT > 2 )); then
    local subcommand=$words[2]
    curcontext=${curcontext%:*:*}:glbake-$subcommand:
    shift words
    (( CURRENT-- ))
else
    local subcommand=help
    specs=('(- :)'{-h,--help}'[list the commands]' '(- :)--version[show the version]')
fi

# @TABLES@

[[ $subcommand != help ]] || specs+=(':command:{_describe command commands}')
_arguments -s -S : $specs
