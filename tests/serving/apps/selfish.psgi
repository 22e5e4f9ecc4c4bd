# Takes the process for its own, as applications do. The path names what it does, and the query is its argument.
use v5.36;
use Cwd        qw(getcwd);
use File::Temp qw(tempfile);
use POSIX      ();
use Time::HiRes qw(sleep time);

our $current;
my ( $identity, $served ) = ( rand, 0 );
END { say {*STDERR} 'END' if $ENV{SHOW_END} }

my %action = (
    global    => sub ($name) { $current = $name; sleep 0.3; $current },
    directory => sub ($path) { chdir "/$path" or die $!; sleep 0.3; getcwd . q{ } . qx{pwd} =~ s/\n//r },
    umask     => sub ($mask) { umask oct $mask; sleep 0.3; sprintf '%o', umask },
    pid       => sub ($) { sleep 0.3; $$ },
    capture   => sub ($name) {
        my $file = tempfile();
        open my $saved, '>&', \*STDOUT or die $!;
        open STDOUT,    '>&', $file    or die $!;
        system 'echo', '-n', $name;
        sleep 0.3;
        syswrite STDOUT, uc $name;
        open STDOUT, '>&', $saved or die $!;
        seek $file, 0, 0;
        return scalar readline $file;
    },
    signal => sub ($name) {
        my $count = 0;
        local $SIG{USR1} = sub { $count++ };
        sleep 0.1;
        kill USR1 => $$ if $name eq 'sender';
        sleep 0.2;
        return "$name $count";
    },
    identity => sub ($seconds) { sleep $seconds || 0; $identity },
    count    => sub ($seconds) { sleep $seconds || 0; ++$served },
    compute  => sub ($seconds) { my $end = time + $seconds; 1 while time < $end; 'computed' },
    user     => sub ($) { my $was = "$< $> $( $)"; eval { $> = 0 }; "$was, then $>" },
    exit     => sub ($) { exit 3 },
    quit     => sub ($) { POSIX::_exit(3) },
    exec     => sub ($) { exec 'true' },
    kill     => sub ($) { kill TERM => $$; sleep 5 },
    alarm    => sub ($) { Time::HiRes::alarm(0.01); sleep 5 },
    grow     => sub ($) { my @rows; push @rows, 'x' x 1000 while 1 },
    closer   => sub ($) { POSIX::close($_) for 3 .. 200; 'closed' },
    forker   => sub ($) { sleep 0.1; my $child = fork // die $!; if ( !$child ) { sleep 2; POSIX::_exit(0) } 'forked' },
    large    => sub ($size) { 'x' x $size },
);

sub ($env) {
    my ( $name, $argument ) = ( substr( $env->{PATH_INFO}, 1 ), $env->{QUERY_STRING} );
    return [ 200, [], [ map { $env->{"psgi.$_"} ? 'yes ' : 'no ' } qw(multithread multiprocess) ] ] if $name eq 'flags';
    if ( $name eq 'handle' ) {
        open my $body, '<', \( 'x' x $argument ) or die $!;
        return [ 200, [ 'Content-Length' => $argument ], $body ];
    }
    return sub ($respond) {
        my $writer = $respond->( [ 200, [ 'Content-Length' => $argument ] ] );
        $writer->write( 'x' x 100_000 ) for 1 .. $argument / 100_000;
        $writer->close;
        }
        if $name eq 'writer';
    return [ 200, [], [ $action{$name}->($argument) ] ];
};
