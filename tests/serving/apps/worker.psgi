# Says which worker it was loaded in.
use v5.36;

sub ($env) {
    if ( $env->{QUERY_STRING} ) {
        say {*STDERR} 'napping';
        select undef, undef, undef, $env->{QUERY_STRING};
    }
    return [ 200, [], [ $env->{PATH_INFO} eq '/runtime' ? getppid . " $$" : 'done' ] ];
};
