package Refusals;

use v5.36;
use Exporter 'import';
our @EXPORT_OK = qw(show_refusals);

# Runs each line of code, and prints what was denied.
sub show_refusals ($lines) {
    for my $code (split /\n/, $lines) {
        my $is_allowed = eval "package main; no warnings; $code; 1";
        say "$code: ", $is_allowed ? 'allowed' : $@ =~ /is denied by a limit \((.*?)\)/ ? $1 : $@;
    }
    return;
}

1;
