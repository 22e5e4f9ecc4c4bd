# A handler runs before the statement after kill, and local puts the old one back.
use v5.36;

sub named ($name) { say "named $name" }
$SIG{USR1} = 'named';
say $SIG{USR1};
{
    local $SIG{USR1} = sub ($name) { say "local $name" };
    kill USR1 => $$;
    say 'after kill';
}
kill 'SIGUSR1', $$;
$SIG{USR2} = 'IGNORE';
say kill USR2 => $$;
say eval { $SIG{__OTHER__} = 1 } // $@ =~ s/ at .*//sr;
