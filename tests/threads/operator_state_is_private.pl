# What glob, each, formline and a format remember belongs to the thread.
use v5.36;
use Skein;

sub in_two_threads ( $work, @arguments ) { return say join ' | ', map { $_->join } map { spawn \&{$work}, $_ } @arguments }

in_two_threads sub ($pattern) { my @names; while ( my $name = glob $pattern ) { push @names, $name; yield } "@names" },
    '{a,b,c}', '{x,y}';

my @letters = qw(a b c);
in_two_threads sub ($) { my $seen; while ( my ( $index, $letter ) = each @letters ) { $seen .= "$index$letter"; yield } $seen },
    1, 2;
say spawn { each @letters; @letters = qw(d e); ( each @letters )[1] }->join;

in_two_threads sub ($name) { for ( 1, 2 ) { formline '@< ', "$name$_"; yield } $^A }, qw(a b);

sub report ($name) {
    my $line = sub ($number) { yield; "$name$number" };
    open my $page, '>', \my $text or die $!;
    format REPORT =
@<
$line->(1)
@<
$line->(2)
.
    $page->format_name('REPORT');
    write $page;
    return $text =~ tr/\n/ /r;
}
in_two_threads \&report, qw(a b);
