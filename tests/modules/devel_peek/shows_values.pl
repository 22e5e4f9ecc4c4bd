# Dump shows the forms and flags of a value, and what it refers to. Fields of perl's own structures are left out here.
use v5.36;
use Devel::Peek qw(Dump SvREFCNT CvGV);
use File::Temp;

my $log = File::Temp->new;
open my $saved, '>&', \*STDERR or die $!;
open STDERR, '>&', $log or die $!;
my ($text, $number) = ("a\n\x{100}", 2.5);
Dump($_) for $text, $number, bless [1, {key => undef}], 'Thing';
seek $log, 0, 0;
my @lines = grep {/^ *(?:SV|IV|NV|PV|CUR|KEYS|STASH|Elt)\b/} <$log>;
open STDERR, '>&', $saved or die $!;
print s/0x[[:xdigit:]]+/ADDRESS/gr for @lines;

my @references = (\$text, \$text);
say SvREFCNT($text) - SvREFCNT($number);
say CvGV(\&Devel::Peek::debug_flags);
