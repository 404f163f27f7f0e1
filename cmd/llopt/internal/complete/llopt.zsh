#compdef llopt
# Completion of llopt for zsh. In ~/.zshrc, after compinit: eval "$(llopt --completion zsh)"
_llopt() {
	local line
	local -a choices
	for line in ${(f)"$(${~words[1]} __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"}; do
		choices+=("${${line%$'\t'}/$'\t'/:}")
	done
	if ((${#choices})); then
		_describe llopt choices
		[[ $PREFIX == -* || $CURRENT -gt 2 ]] && return
	fi
	compset -P '-*='
	_files
}
if [[ $funcstack[1] == _llopt ]]; then
	_llopt "$@"
else
	compdef _llopt llopt
fi
