# Editing, history, completion and Ctrl-C, with a thread running behind the prompt.
use v5.36;
use lib '.';
use Driving qw(on_terminal slurp stop);

my ($pid, $type) = on_terminal('--repl');
sub result ($keys) { return $type->("$keys\n", qr/\r\n([^\r]*)\r\n.*?skein> /s) }

$type->(q{}, qr/(skein> )/);
say result('my $number = 41');
say result("+ 1\cA\$num\t ");
say result("\cP");
$type->("spawn { sleep 0.2; say uc 'behind' }; ()\n", qr/(skein> )/);
say $type->(q{}, qr/(BEHIND)/);
$type->("say uc 'looping'; eval { 1 while 1 } while 1\n", qr/(LOOPING)/);
say $type->("\cC", qr/(Interrupted).*skein> /s);
$type->("(1,\n", qr/([.]{3} )/);
say $type->("\cC", qr/(Interrupted).*skein> /s);
say result('$number');
$type->("\cD", qr/()/);
say 'status ', stop($pid, 0);
say slurp("$ENV{TMPDIR}/.skein_history") =~ /number/ ? 'history is kept' : 'no history';
