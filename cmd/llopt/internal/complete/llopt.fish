# Completion of llopt for fish. In config.fish: llopt --completion fish | source
function __llopt_choices
    set -l words (commandline -opc)
    set -l word (commandline -ct)
    $words[1] __complete $words[2..] "$word" 2>/dev/null
end
complete -c llopt -a '(__llopt_choices)'
