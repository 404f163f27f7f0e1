# Completion of llopt for bash. In ~/.bashrc: eval "$(llopt --completion bash)"
_llopt() {
	local line=${COMP_LINE:0:COMP_POINT} words word
	read -ra words <<<"$line"
	[[ $line == *' ' ]] && words+=('')
	COMPREPLY=()
	while IFS=$'\t' read -r word _; do
		# Bash replaces only what follows an =, and quotes nothing.
		[[ $COMP_WORDBREAKS == *=* ]] && word=${word##*=}
		if [[ $line != *[\'\"]"$2" ]]; then
			word=${word//</\\<}
			word=${word//>/\\>}
		fi
		COMPREPLY+=("$word")
	done < <("${1/#\~/$HOME}" __complete "${words[@]:1}" 2>/dev/null)
	# A command must not hide the files that begin as it does.
	if ((${#words[@]} == 2)) && [[ $2 != -* && ${words[1]} != -* ]] && compgen -f -- "$2" >/dev/null; then
		COMPREPLY=()
	fi
}
complete -o default -F _llopt llopt
