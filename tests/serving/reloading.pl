# HUP loads the application and its modules anew and drops no request. If they do not compile, the old code goes on, in
# any new instances too.
use v5.36;
use lib q{.};
use File::Temp ();
use List::Util qw(uniq);
use Serving    qw(ask ask_at_once connect_to get read_response start_server stop_program);
use Skein;

my $folder = File::Temp->newdir;

sub save ( $name, $text ) {
    open my $file, '>', "$folder/$name" or die $!;
    print {$file} $text;
    return close $file;
}
save 'app.psgi', 'use Release; sub { select undef, undef, undef, $_[0]{QUERY_STRING} || 0; [200, [], [$Release::NAME]] }';

for my $switches ( [], ['--shared'], ['--workers=2'] ) {
    say "with (@{$switches})";
    save 'Release.pm', '$Release::NAME = "first"';
    my ( $port, $pid, $log ) = start_server "-I$folder", "$folder/app.psgi", @{$switches};
    my $reload = sub ($text) {
        save 'Release.pm', $text;
        kill HUP => $pid;
        my @news;
        while ( @news < ( "@{$switches}" =~ /workers/ ? 2 : 1 ) ) { push @news, grep {/\ASkein:/} readline($log) // die }
        return uniq @news;
    };

    my $in_flight = connect_to $port, get('/?0.7');
    ask $port, '/?0.05';
    print $reload->('$Release::NAME = "second"');
    say ask( $port, '/' ), ', while ', read_response $in_flight;
    print $reload->('$Release::NAME = ;');
    say uniq ask_at_once $port, ('/?0.2') x 4;

    my ( $is_over, %count );
    my @clients = map {
        spawn {
            my $socket = connect_to $port;
            until ($is_over) { print {$socket} get('/?0.002'); $count{ substr read_response($socket), 0, 3 }++ }
        }
    } 1 .. 4;
    $reload->(qq{\$Release::NAME = "number $_"}) for 1 .. 5;
    $is_over = 1;
    $_->join for @clients;
    say 'under load: ', join( q{ }, keys %count ), ', ', ask $port, '/';
    say 'status ', stop_program $pid;
}
