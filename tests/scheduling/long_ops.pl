# Long ops let another thread run, and give the results that they give undivided.
# switches: --preempt=20us
use v5.36;
use Skein;
use Compress::Zlib qw(compress uncompress);
use Data::Dumper;
use Digest::MD5 'md5_hex';
use Encode qw(decode encode);
use List::Util qw(sum uniq);
use MIME::Base64;
use Storable 'dclone';

my $turns = 0;
spawn(sub { while (1) { $turns++; yield } })->daemon(1);
my @numbers = map { $_ * 7919 % 100_003 } 1 .. 300_000;
my $text    = join q{ }, @numbers;
my @jobs    = (
    sort       => sub { sort @numbers },
    numeric    => sub { sort { $b <=> $a } @numbers },
    split      => sub { split / /, $text },
    matches    => sub { $text =~ /(\d+)7 (\d*?)1\b/g },
    search     => sub { $text =~ /(?|(\d+) \d+ \d+ \g1 |(\d+)\z)/ },
    substitute => sub { $text =~ s/(\d)0+/<$1>/gr },
    tr         => sub { $text =~ tr/0-4/a-e/r },
    repeat     => sub { 'warp-weft' x 1e6 },
    reverse    => sub { return (reverse(@numbers), scalar reverse $text) },
    index      => sub { return (index($text, '100002 '), rindex($text, '7919 15838'), index($text, '1x')) },
    hash       => sub { my %at; $at{$_}++ for 1 .. 140_000; delete @at{ 1 .. 50_000 }; $at{$_}++ for 1 .. 300_000; @at{ 1 .. 300_000 } },
    pairs      => sub { my %copy = @numbers; map { ($_, $copy{$_}) } sort keys %copy },
    uniq       => sub { return (uniq(@numbers), sum @numbers) },
    dumper     => sub { Dumper \@numbers },
    storable   => sub { dclone(\@numbers)->@* },
    compress   => sub { my $small = compress $text; return (length $small, uncompress $small) },
    encode     => sub { decode 'UTF-16', encode 'UTF-16', $text },
    base64     => sub { my $coded = encode_base64 $text; return ($coded, decode_base64 $coded) },
    pack       => sub { unpack 'N*', pack 'N*', @numbers },
    destroy    => sub { my @order; { my @all = map { [ $_ % 9000 ? $_ : bless([ \@order, $_ ], __PACKAGE__) ] } 1 .. 90_000 } sort @order },
);
sub DESTROY ($self) { push $self->[0]->@*, $self->[1] }

while (my ($name, $job) = splice @jobs, 0, 2) {
    my $before = $turns;
    my @result = $job->();
    say "$name: ", md5_hex("@result"), $turns > $before + 1 ? q{} : ' undivided';
}
