# Thirty more jobs for stalls.pl:  skein --preempt=1ms bench/stalls.pl ./bench/stalls_more.pl
use v5.36;
use Compress::Zlib qw(compress crc32 uncompress);
use Digest::MD5 'md5';
use Digest::SHA 'sha256';
use Encode qw(decode encode);
use List::Util qw(max shuffle sum uniq);
use MIME::Base64;
use Storable qw(freeze thaw);

my $size = $ENV{SIZE} // 1;
sub items () { return map { $_ * 7919 % 1_000_003 } 1 .. 1e6 * $size }
sub text ()  { return 'warp weft ' x (2e6 * $size) }

sub on_items ($job) { return sub { my @items = items; sub { $job->(\@items) } } }
sub on_text ($job, $prepare = sub ($text) { $text }) { return sub { my $text = $prepare->(text); sub { $job->($text) } } }

(
    join          => on_items(sub ($items) { my $all = join q{,}, @$items }),
    repeat        => sub { sub { my $long = 'warp' x (1e7 * $size) } },
    range         => sub { sub { my @all = 1 .. 2e6 * $size } },
    copy          => on_items(sub ($items) { my @copy = @$items }),
    reverse       => on_items(sub ($items) { my @copy = reverse @$items }),
    numeric_sort  => on_items(sub ($items) { my @sorted = sort { $a <=> $b } @$items }),
    slice         => on_items(sub ($items) { my @some = @$items[ 0 .. $#$items ] }),
    map           => on_items(sub ($items) { my @rows = map { [$_] } @$items }),
    hash_growth   => sub { sub { my %seen; $seen{$_} = 1 for 1 .. 1.1e6 * $size } },
    hash_assign   => on_items(sub ($items) { my %pairs = @$items }),
    keys          => sub { my %hash = items; sub { my @keys = keys %hash } },
    sum           => on_items(sub ($items) { sum(@$items) + max @$items }),
    uniq          => on_items(sub ($items) { my @once = uniq @$items }),
    shuffle       => on_items(sub ($items) { my @deck = shuffle @$items }),
    pack          => on_items(sub ($items) { my @again = unpack 'N*', pack 'N*', @$items }),
    storable      => on_items(sub ($items) { thaw freeze $items }),
    concatenate   => on_text(sub ($text) { my $twice = "$text $text" }),
    tr            => on_text(sub ($text) { $text =~ tr/a-z/A-Z/ }),
    case          => on_text(sub ($text) { my $upper = uc $text }),
    index         => on_text(sub ($text) { index $text, 'warp warp' for 1 .. 20 }),
    all_matches   => on_text(sub ($text) { my @words = $text =~ /w(\w+)/g }),
    search        => on_text(sub ($text) { $text =~ /\w+\s+\w+\s+[0-9]/ }),
    backtrack     => sub { my $text = 'a' x (3000 * $size); sub { $text =~ /^(\w+)\w*\1\d/ } },
    xor           => on_text(sub ($text) { my $mixed = $text ^. reverse $text }),
    digests       => on_text(sub ($text) { md5($text) . sha256($text) . crc32($text) }),
    base64        => on_text(sub ($text) { decode_base64 encode_base64 $text }),
    encode        => on_text(sub ($text) { decode 'UTF-8', encode 'UTF-8', $text }),
    uncompress    => on_text(\&uncompress, \&compress),
    lines         => on_text(sub ($text) { open my $in, '<', \$text or die $!; my @lines = <$in> }, sub ($text) { $text =~ s/t /\n/gr }),
    read_pipe     => sub { sub { open my $in, '-|', 'head', '-c', 2e7 * $size, '/dev/zero' or die $!; 1 while sysread $in, my $block, 512 } },
);
