# Skein's error objects read as their message, and are numerically equal only to themselves.
use v5.36;
use Skein;

my @errors = map { eval { with_timeout 0, sub { sleep 60 } } // $@ } 1, 2;
say $errors[0] == $_ ? 'same' : 'different' for @errors;
say $errors[0] eq $errors[1] ? 'one message' : 'two messages';
