# Perl::Tidy, which is all of `perltidy`, formats a module of Perl's library.
use v5.36;
use Config;
use Perl::Tidy;

Perl::Tidy::perltidy(source => "$Config{privlib}/Getopt/Long.pm", destination => \my $tidied, argv => '-npro -se') and die "failed\n";
say length $tidied;
