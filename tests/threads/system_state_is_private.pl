# expected output: from Skein's specified behaviour
# Threads that walk a database or a glob in turns each see all of it, and each keeps its own last status and line number.
use v5.36;
use Skein;
use File::Glob ();

sub walk ($next, $pause) {
    my @names;
    while (defined(my $name = $next->())) { push @names, $name; yield if $pause }
    return "@names";
}
my %next = (
    getpwent    => sub { scalar getpwent },
    getgrent    => sub { scalar getgrent },
    gethostent  => sub { scalar gethostent },
    getnetent   => sub { scalar getnetent },
    getprotoent => sub { scalar getprotoent },
    getservent  => sub { scalar getservent },
    glob        => sub { scalar glob '{a,b,c}' },
    csh_glob    => sub { scalar File::Glob::csh_glob('{a,b,c}') },
);
for my $name (sort keys %next) {
    my $alone = walk($next{$name}, 0);
    say "$name: ", join q{ }, map { $_->join eq $alone ? 'whole' : 'part' } map { spawn \&walk, $next{$name}, 1 } 1, 2;
}

setpwent;
my ($first, $second) = (scalar getpwent, spawn { getpwent; endpwent }->join && scalar getpwent);
setpwent;
say 'rewinding: ', $first ne $second && getpwent eq $first ? 'private' : 'shared';

system 'exit 1;';
spawn { system 'exit 2;' }->join;
say 'native status: ', ${^CHILD_ERROR_NATIVE} >> 8;

sub read_lines ($count) { open my $text, '<', \("\n" x $count) or die $!; my @lines = <$text>; return $. }
read_lines(2);
spawn { read_lines(5) }->join;
say "last line number: $.";
