# An unterminated here-document is reported at the line where it starts.
# exit: 255
# stderr: \ACan't find string terminator "END" anywhere before EOF at unterminated_here_document\.pl line 6\.\n\Z
use v5.36;

print <<'END';
never closed
