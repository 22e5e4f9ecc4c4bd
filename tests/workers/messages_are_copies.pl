use v5.36;
use Skein::Worker;
use Scalar::Util qw(dualvar isweak weaken);
no warnings 'experimental::builtin';

my $echo = Skein::Worker->new(sub ($parent) {
    my $count = 0;
    while (my ($message) = $parent->recv) { $parent->send($message); $count++ }
    return ($count, 'done');
});
sub echoed ($value) { $echo->send($value); return scalar $echo->recv }

my $shared = [1];
my $data   = bless {left => $shared, right => $shared, text => "\x{263A}", most => ~0, flag => !!1}, 'Thing';
weaken($data->{self} = $data);
my $copy = echoed($data);
say ref $copy, $copy == $data ? ' itself' : ' copied';
say 'sharing kept'    if $copy->{left} == $copy->{right} && $copy->{left} != $shared;
say 'weak cycle kept' if $copy->{self} == $copy && isweak $copy->{self};
say 'boolean kept'    if builtin::is_bool($copy->{flag});
say ord $copy->{text}, " $copy->{most}";
say echoed(qr/a.c/i);
say join q{ }, map { ($_ + 0, $_) } echoed(dualvar 5, 'five');
say echoed(undef) // 'undef';

my $deep;
$deep = [$deep] for 1 .. 50_000;
my $depth = 0;
for (my $link = echoed($deep); $link; $link = $link->[0]) { $depth++ }
say $depth;

print eval { $echo->send($_) } // $@ =~ s/ at \S+ line.*//r for \*STDOUT, sub { };
$echo->close;
say join q{ }, $echo->join;
say 'drained' if !(() = $echo->recv);
print eval { $echo->send(1) } // $@ =~ s/ at \S+ line.*//r;
