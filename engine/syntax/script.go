package syntax

// FirstStatement finds a script's first statement, which starts after any comments and space and ends before the
// first semicolon outside quotes and comments. With no such semicolon, end is the script's length.
func FirstStatement(script string) (start, end int) {
	for end < len(script) && script[end] != ';' {
		n, blank := pieceLength(script[end:])
		if blank && start == end {
			start += n
		}
		end += n
	}
	return start, end
}
