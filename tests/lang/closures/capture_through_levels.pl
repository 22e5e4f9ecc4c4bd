# A closure reaches variables of any enclosing sub.
use v5.36;

sub outer ($first) {
    my @seen;
    my %count;
    sub ($second) { sub ($third) { push @seen, $third; $count{$second}++; "$first $second (@seen) $count{$second}" } };
}
my $middle = outer('a');
say $middle->('b')->('c');
say $middle->('b')->('d');
say outer('x')->('y')->('z');
