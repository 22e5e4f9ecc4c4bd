# A thread's `local` handler is its own: a broken pipe reaches that thread, and others see what they saw before.
use v5.36;
use Skein;

sub write_to_nobody ($handler) {
    local $SIG{PIPE} = $handler;
    local $^W = 1;
    yield;
    pipe my $reader, my $writer or die $!;
    close $reader;
    return syswrite($writer, 'lost') // ($!{EPIPE} ? 'EPIPE' : "$!");
}
$SIG{PIPE} = 'DEFAULT';
my $caught  = 0;
my @writers = map { spawn \&write_to_nobody, $_ } 'IGNORE', sub ($) { $caught++ };
yield;
say "main sees $SIG{PIPE} and $^W";
say $_->join for @writers;
say "caught $caught";
