# Two threads that require each other's files both finish. A `require` that a cancellation gives up waiting for is
# started afresh.
use v5.36;
use Skein;

our $attempts = 0;
my %source = (
    'Left.pm'  => 'Skein::yield(); require Right; 1',
    'Right.pm' => 'Skein::yield(); require Left; 1',
    'Stuck.pm' => 'sleep 60 if !$main::attempts++; 1',
);
unshift @INC, sub ($, $file) { return $source{$file} ? \"$source{$file}" : () };

say $_->join for spawn(sub { require Left; 'left' }), spawn(sub { require Right; 'right' });

my ($first, $second) = map { spawn { require Stuck; "loaded at attempt $attempts" } } 1, 2;
yield;
$first->cancel;
say $second->join;
