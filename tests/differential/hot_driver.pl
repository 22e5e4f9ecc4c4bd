# Usage: hot_driver.pl FILE
# Runs each sub of hot_programs.py until it has been compiled, then on other values, and prints a digest of all it did.
use v5.36;
use B;
use Digest::MD5 qw(md5_hex);

our ( $global, @log );
my ( $shared, @shared );

package Thing {
    sub size  { return $_[0]{size} }
    sub twice ($self) { return $self->size * 2 }
}

package Guard {
    use parent -norequire, 'Thing';

    # Without these it would stand for its address, which differs between runs.
    use overload '0+' => sub {1}, q{+} => sub {2}, q{-} => sub {0}, q{""} => sub {'guard'}, fallback => 1;
    sub DESTROY { push @log, 'freed at ' . @log; return }
}

package Seven {
    use overload '0+' => sub {7}, q{+} => sub {8}, q{-} => sub {6}, fallback => 1;
    use overload q{""} => sub {'seven'}, bool => sub { push @log, 'asked'; 0 };
}

package Logged {
    sub TIESCALAR ( $class, $value ) { return bless \$value, $class }
    sub FETCH     ($self)            { push @log, 'fetched'; return ${$self} }
    sub STORE     ( $self, $value )  { push @log, 'stored'; return ${$self} = $value }
}

sub same  ($value)   { return $value }
sub sum   ( $x, $y ) { return $x + $y }
sub bump             { return $_[0]++ }
sub guard ($size)    { return bless { size => $size }, 'Guard' }
my $code = sub { return shift };

my @unusual = (
    0, -1, 2.5, -0.0, 1e300, 9**9**9, -sin 9**9**9, 9_223_372_036_854_775_807, -9_223_372_036_854_775_808,
    18_446_744_073_709_551_615, 2**53 + 1, 1e15, q{}, '0', '12', 'text', 'next', "\xE9", "\N{U+E9}\N{U+100}", undef, !!1, bless( [], 'Seven' ),
);

sub shown ($value) {
    return ref $value || 'undef' if ref $value || !defined $value;
    return B::svref_2object( \$value )->FLAGS . sprintf ':%vx', $value;
}

sub try_once ( $sub, $turns, $object, @values ) {
    ( $shared, $global, @shared ) = ( @values, @values, 1 );
    local $_ = $values[0];
    push @log, eval { scalar $sub->( $turns, $object, @values ) } // $@;
    return;
}

sub outcome ( $sub, @steady ) {
    my $digest = q{};
    my $run    = sub ( $turns, $object, @values ) {
        @{$object}{qw(size other)} = @values;
        try_once( $sub, $turns, bless( $object, 'Thing' ), @values );
    };
    my $note = sub { $digest = md5_hex( $digest, map { shown($_) } splice @log ) };
    $run->( 40_000, {}, @steady );
    $run->( 0,      {}, @steady ) for 1 .. 250;
    @log = ();
    for my $value (@unusual) {
        $run->( 0, {}, $value, $steady[1] );
        $run->( 0, { first => 1 }, $steady[0], $value );
        $note->();
    }
    tie $global, 'Logged', 1;
    $run->( 0, {}, @steady );
    untie $global;
    $run->( 0, {}, @steady );
    return $note->();
}

local $SIG{__WARN__} = sub ($message) { push @log, $message };
while ( my $source = <<>> ) {
    my @made = eval $source;
    say @made ? outcome(@made) : "does not compile: $@" =~ tr/\n/ /r;
}
