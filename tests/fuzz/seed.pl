# Usage: perl tests/fuzz/seed.pl TARGET FOLDER SKEIN
# Writes a fuzz target's first inputs into FOLDER, making them from the tests. SKEIN is the command.
use v5.36;
use File::Temp;
use FindBin    qw($Bin);
use List::Util qw(uniq);
use Storable   qw(freeze nfreeze nstore);

my ($target, $folder, $skein) = @ARGV;
my $scratch = File::Temp->new;
my @tests   = glob "'$Bin/../lang/*/*.pl'";

sub slurp ($path) {
    open my $file, '<:raw', $path or die "$path: $!";
    my $bytes = do { local $/ = undef; <$file> };
    close $file;
    return $bytes;
}

sub found_in_tests ($pattern) { return map { slurp($_) =~ /$pattern/g } @tests }

sub written_by_skein (@words) { return system($skein, @words) == 0 ? slurp($scratch) : () }

# The journal is the last field of a .skc file: see vm/compiler/store/stored_file.cpp.
sub journal_of ($stored) {
    pos $stored = 24;
    my $number = sub {
        $stored =~ /\G([\x80-\xFF]*.)/gs or die 'The file is cut short';
        my $sum = 0;
        $sum = $sum * 128 + $_ % 128 for reverse unpack 'C*', $1;
        return $sum;
    };
    my $skip_string = sub { my $size = $number->(); pos($stored) += $size };
    $number->();
    $skip_string->();
    $skip_string->() for 1 .. $number->() + 2;
    $number->();
    return substr $stored, pos $stored;
}

# Without their `use` lines, so that the target goes on to load them.
sub stored_programs () {
    my @sources = grep { length() < 900 && !/\b(?:BEGIN|END|use|no)\b/ }
      map { slurp($_) =~ s/^(?:#|use (?:v5|strict|warnings|feature)|no ).*\n//gmr } @tests;
    local $ENV{PERL5OPT} = q{};
    my @files = map { written_by_skein("--compile=$scratch", '-E', $_) } @sources[ 0 .. 39 ];
    return @files[ 0, 1 ], map { journal_of($_) } @files;
}

sub Hooked::STORABLE_freeze ($self, $is_cloning) { return 'state', [] }

sub frozen_values () {
    require Hash::Util;
    require Scalar::Util;
    require Tie::Array;
    require Tie::Hash;
    my ($cycle, %locked) = ([], a => 1);
    push @{$cycle}, $cycle, $cycle;
    Scalar::Util::weaken($cycle->[1]);
    Hash::Util::lock_ref_keys(\%locked, qw(a b));
    tie my @tied, 'Tie::StdArray';
    tie my %tied, 'Tie::StdHash';
    my @values = (
        [ 1, -200, 2**40, 2.5, undef, 'text', "\x{100}", 'x' x 300, v1.2, !!1 ],
        { a => \1, "\x{100}" => [ \\'b' ] },
        [ map { bless {}, 'Plain' } 1, 2 ],
        [ map { bless $_, 'Hooked' } {}, [], \my $hooked ],
        [ \$tied[0], \$tied{a} ],
        $cycle, \%locked, \@tied, \%tied, qr/a+/i,
    );
    return map { (freeze($_), nfreeze($_), nstore($_, "$scratch") && slurp($scratch)) } @values;
}

sub schedules () {
    my @switches = ('--virtual-time', '--policy=random', "--record=$scratch");
    return map { written_by_skein(@switches, "--seed=$_", "--preempt=${_}0ops", "$Bin/schedule.pl") } 1 .. 6;
}

my %seeds = (
    source   => sub { return map({ slurp($_) } @tests), found_in_tests(qr/^(?!use |#)(\S.*;)$/m) },
    pattern  => sub { map { "$_\nab 12 \xC3\xA9A" } found_in_tests(qr{(?:[=!]~ [ms]?|qr|split )/(.+?)/}) },
    pack     => sub { map { "$_\n12,ab,\x02\x81\x00cd" } found_in_tests(qr/pack[( ]['"](.+?)['"]/) },
    sprintf  => sub { map { "$_\n12,ab,0.5" } found_in_tests(qr/['"]([^'"\n]*%[^'"\n]+)['"]/) },
    stored   => \&stored_programs,
    schedule => \&schedules,
    storable => \&frozen_values,
    inspector => sub { return 'threads', 'stats', 'repl =1 + 1', 'repl ?$a', map {"$_ 0.000001"} qw(top profile trace) },
);
my $make  = $seeds{$target} or die "The fuzz targets are: @{[ sort keys %seeds ]}\n";
my $count = 0;
for my $seed (uniq $make->()) {
    open my $file, '>:raw', "$folder/" . ++$count or die "$folder: $!";
    print {$file} $seed;
    close $file or die "$folder: $!";
}
