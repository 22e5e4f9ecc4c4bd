package Coro::Util;

# Perl's own look-ups and pipes park only their thread here, so these need no event loop.
use v5.36;
use Coro ();
use Exporter 'import';
use Socket   ();
use Storable ();

our $VERSION   = '6.57';
our @EXPORT    = qw(gethostbyname gethostbyaddr);    ## no critic (ProhibitAutomaticExportation) -- as the module of this name does
our @EXPORT_OK = qw(inet_aton fork_eval);

sub inet_aton                     ($name)             { return Socket::inet_aton($name) }
sub gethostbyname : prototype($)  ($name)             { return CORE::gethostbyname($name) }
sub gethostbyaddr : prototype($$) ($address, $family) { return CORE::gethostbyaddr($address, $family) }

sub fork_eval : prototype(&@) ($code, @arguments) {
    pipe my $reader, my $writer or Coro::_refuse("Can't make a pipe: $!");
    binmode $_ for $reader, $writer;
    my $pid = fork // Coro::_refuse("Can't fork: $!");
    if (!$pid) {
        print {$writer} eval { Storable::freeze({ results => [$code->(@arguments)] }) } // Storable::freeze({ error => $@ });
        _exit(close $writer ? 0 : 1);
    }
    close $writer;
    my $frozen = do { local $/ = undef; readline $reader };
    waitpid $pid, 0;
    my $outcome = length $frozen ? Storable::thaw($frozen) : Coro::_refuse('The process of fork_eval ended without a result');
    die $outcome->{error} if !$outcome->{results};
    return wantarray ? @{ $outcome->{results} } : $outcome->{results}[-1];
}

1;
