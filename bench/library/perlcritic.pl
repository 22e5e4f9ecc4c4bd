# Perl::Critic, which is all of `perlcritic`, parses a module of Perl's library with PPI and applies every policy to it.
use v5.36;
use Config;
use Perl::Critic;

my $critic = Perl::Critic->new(-profile => q{}, -severity => 1, -exclude => [qw(TidyCode PodSpelling)]);
say scalar(() = $critic->critique("$Config{privlib}/File/Basename.pm"));
