# No kind of code escapes the count, or catches its end.
use v5.36;
use lib '../scheduling';
use Command 'skein';

my %endless = (
    begin      => 'BEGIN { eval { 1 while 1 } } print "on"',
    end        => 'END { print "on" } END { 1 while 1 }',
    destructor => 'sub DESTROY { 1 while 1 } bless []; print "on"',
    last_words => 'sub DESTROY { 1 while 1 } our @left = map { bless [] } 1, 2',
    sort_block => 'eval { @a = sort { 1 while 1 } 1, 2 }; print "on"',
    pattern    => 'eval { "a" =~ /(?{ 1 while 1 })/ }; print "on"',
    signal     => '$SIG{USR1} = sub { 1 while 1 }; eval { kill USR1 => $$; sleep 9 }; print "on"',
    goto       => 'again: goto again',
    stepped    => 'use Skein; $i = Skein::Interpreter->new; $i->goto(Skein::Continuation->new(sub { 1 while 1 })); 1 while $i->step',
    tied       => 'sub TIEHANDLE { bless [] } sub PRINT { } tie *STDERR, "main"; 1 while 1',
);
for my $name (sort keys %endless) {
    my ($text, $status) = skein '--max-ops=20000', '-e', $endless{$name};
    say "$name: $status ", $text =~ s/ at .*//sr;
}
my ($text, $status) = skein qw(--max-ops=20000 --preempt=100ops -MSkein -e), 'spawn { 1 while 1 }; 1 while 1';
say "preempted: $status ", $text =~ s/ at .*//sr;
