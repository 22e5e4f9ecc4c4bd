# expected output: from a run under perl
use v5.36;

our $value;
format STDOUT =
[@<]
$value // return
.
for $value ('a', undef) {
    my $written = write;
    say $written ? 'written' : 'abandoned';
}
