# Arrays and hashes wait too. An initialiser that dies has had its run, as in perl; one that is cancelled has not.
use v5.36;
use Skein;

my $runs = 0;
sub slowly (@values) { $runs++; yield for 1 .. 3; return @values }
sub rows ()          { state @rows = slowly( 1, 2 ); state %names = slowly( a => 3 ); return "@rows $names{a}" }
say $_->join for map { spawn \&rows } 1 .. 2;
say "runs: $runs";

sub fail ()    { die "failed\n" }
sub failing () { state $value = fail(); return $value // 'undef' }
say eval {failing} // $@ =~ s/\n//r for 1 .. 2;

sub recursive ($depth) { state $value = $depth ? recursive(0) . ' inside' : 'unused'; return $value // 'undef' }
say recursive(1);

my $attempts = 0;
sub cached () { state $value = do { sleep 60 if !$attempts++; "attempt $attempts" }; return $value }
my ( $first, $second ) = map { spawn \&cached } 1 .. 2;
yield;
$first->cancel;
say $second->join;
