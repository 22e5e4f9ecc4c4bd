# `use` calls import while parsing, so what it defines changes how the rest parses.
use v5.36;

package Tools {
    BEGIN { $INC{'Tools.pm'} = 1; our $VERSION = '2.0' }
    sub import ($class, @names) {
        say "import(@names) into ", scalar caller;
        no strict 'refs';
        *{caller() . "::$_"} = sub : prototype(&) { 'ran ' . $_[0]->() } for @names;
    }
    sub unimport ($class, @names) { say "unimport(@names)" }
}
say 'run time';
use Tools 1.0 qw(run);
use Tools ();
no Tools 'run';
say run { 'a block' };
eval 'use Tools 3';
say $@ =~ s/ at .*//sr;
