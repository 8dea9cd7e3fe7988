#compdef trialview
# Commands and flags come from --help, so they cannot go out of date.

local -a names command flags
names=(${(f)"$(trialview --help | sed -n '/^Subcommands:/,$s/^  \([a-z]*\) .*/\1/p')"})
(( CURRENT > 2 && ${names[(Ie)${words[2]}]} )) && command=(${words[2]})

if [[ $PREFIX == -* ]]; then
    flags=(${=$(trialview $command --help | grep -o '^  -[-a-z,]*' | tr , ' ')})
    compadd -a flags
else
    (( CURRENT == 2 )) && compadd -a names
    _files
fi
