# expected output: from Skein's specified behaviour
# `$*name` finds the nearest declaration among the callers, not among the enclosing blocks.
use v5.36;

sub whoami { return "user is $*user" }
sub rename_to ($name) { $*user = $name }
sub as_admin ($code) { my $*user = 'admin'; return $code->() }
sub note ($step) { push @*steps, $step }
sub limit { return $*limits{rows} }

sub request {
    my $*user = 'guest';
    my @*steps = ();
    my %*limits = (rows => 50);
    say whoami();
    say as_admin(\&whoami);
    say whoami();
    as_admin(sub { rename_to('root'); note('sudo') });
    say whoami();
    rename_to('member');
    note('rename');
    say whoami();
    say 'steps: ', join(' ', @*steps), '; limit: ', limit();
    eval { as_admin(sub { die "oops\n" }) };
    say whoami();
}
request();

say eval { whoami() } // ($@ =~ /\*user/ ? 'not found, and named' : "unexpected: $@");
