# A sub behaves the same after a serialiser has indented its text, or joined it into one line, and compiled it again.
use strict;
use warnings;
use B::Deparse;
use Data::Dumper;
use Storable 'dclone';

no warnings 'once';

# The text has to bring its own pragmas.
sub compiled { no strict qw(refs); eval "my \$VAR1; $_[0]" or die "$@ in $_[0]" }

my @subs;
{
    package Home;
    push @subs, sub { ref bless [], __PACKAGE__ }, sub { eval { ${ $_[0] } } // 'strict' };

    package Elsewhere;
    push @subs, sub {
        my $word = shift;    # A comment, with a } in it.

=pod

Some POD.

=cut

        ( my $changed = $word ) =~ s#o#0#;
        $changed =~ s{(r)}{
            uc $1    # A comment in a replacement.
        }e;
        return join '|', $changed, qw(
one
two
            ), 'single $word
quoted', "double $word
@{[ map {    # A comment in a string.
    qq(<$_>) } 1, 2 ]}";
    };
    push @subs, sub { <<"FIRST" . <<~'SECOND' . "after\n" }, sub { my @all = @_; { y#a-z#A-Z# for @all } "$#all @all" };
"$_[0]" @{[ "in" . "side" ]} \$
FIRST
        $kept \n
          indented
        SECOND
}
{
    use v5.36;
    push @subs, sub : prototype($) { use integer; 7 / 2 };
}
{
    use integer;
    use re '/i';
    use warnings FATAL => 'uninitialized';
    BEGIN { $^H{'Mine/setting'} = 'hint' }
    sub hint { ( caller 0 )[10]{'Mine/setting'} }
    push @subs, sub { 7 / 2 . ( 'A' =~ /a/ ) . hint() }, sub { my $none; eval {"$none"} // 'fatal' };
}
push @subs, sub ($;@) {'prototype'}, sub () {42}, sub {return}, sub {
    { use integer; $_[0] = $_[0] if 7 / @_ < 0 }
    7 / 2;
};

$Data::Dumper::Deparse = $Storable::Deparse = $Storable::Eval = 1;
for my $sub (@subs) {
    my @copies = (
        ( map { compiled( Data::Dumper->new( [ [ [$sub] ] ] )->Indent($_)->Dump )->[0][0] } 0, 2 ),
        dclone( [$sub] )->[0],
    );
    my ( $expected, @results ) = map { join ',', prototype($_) // 'none', $_->('word'), $_->('again') } $sub, @copies;
    print "$expected\n", map {"but a copy gave $_\n"} grep { $_ ne $expected } @results;
}

my $deparse = B::Deparse->new;
use warnings;
print $deparse->coderef2text( sub { print 42 } ), "\n";
$deparse->ambient_pragmas( strict => 'all', warnings => 'all' );
print $deparse->coderef2text( sub { print 42 } ), "\n";
