# The part of B that looks at values: names of subs, flags of scalars, and quoting. Skein has no perl op tree to show.
# An object holds a reference to the thing that it describes, so `$$object` is that thing's address as a number.
package B;

use strict;
use warnings;

our $VERSION   = '1.83';
our @EXPORT_OK = (
    qw(svref_2object perlstring cstring cchar class minus_c main_cv sv_undef sv_yes sv_no sub_generation),
    qw(@specialsv_name), grep {/\A[SCG]V[fpst]_/} keys %B::
);
our @specialsv_name = qw(Nullsv &PL_sv_undef &PL_sv_yes &PL_sv_no);

sub import {
    return if @_ < 2;
    require Exporter;
    goto &Exporter::import;
}

my %parents = (
    SV      => ['OBJECT'],
    SPECIAL => ['OBJECT'],
    OP      => ['OBJECT'],
    COP     => ['OP'],
    PVIV    => [qw(PV IV)],
    PVNV    => [qw(PVIV NV)],
    PVMG    => ['PVNV'],
    ( map { $_ => ['SV'] } qw(NULL IV NV PV) ),
    ( map { $_ => ['PVMG'] } qw(AV HV CV GV IO REGEXP PVLV) ),
    FM => ['CV'],
);
for my $class ( keys %parents ) {
    no strict 'refs';
    @{"B::${class}::ISA"} = map {"B::$_"} @{ $parents{$class} };
}

my %class_for_type = qw(ARRAY AV HASH HV CODE CV GLOB GV IO IO FORMAT FM REGEXP REGEXP LVALUE PVLV VSTRING PVMG);

sub _scalar_class {
    my $flags = _flags( $_[0] );
    return 'PVMG' if $flags & ( SVs_OBJECT | SVs_GMG );
    return $flags & SVf_NOK ? 'PVNV' : $flags & SVf_IOK ? 'PVIV' : 'PV' if $flags & SVf_POK;
    return $flags & SVf_NOK ? 'NV' : $flags & ( SVf_IOK | SVf_ROK ) ? 'IV' : 'NULL';
}

sub _special { bless \( my $index = shift ), 'B::SPECIAL' }

sub svref_2object {
    my ($target) = @_;
    no warnings 'experimental::builtin';
    my $type = builtin::reftype($target) // _fail('argument is not a reference');
    return bless \$target, 'B::' . ( $class_for_type{$type} // _scalar_class($target) );
}

sub _object_or_null { defined $_[0] ? svref_2object( $_[0] ) : _special(0) }
sub _fail           { my ( undef, $file, $line ) = caller 1; die "$_[0] at $file line $line.\n" }

sub sv_undef { _special(1) }
sub sv_yes   { _special(2) }
sub sv_no    { _special(3) }
sub class    { ref( $_[0] ) =~ s/.*:://r }
sub minus_c  { $^C = 1; return }

# Modules test whether its address is zero to learn that global destruction has begun.
sub main_cv { ${^GLOBAL_PHASE} eq 'DESTRUCT' ? _special(0) : svref_2object( \&main_cv ) }

my %escape = ( "\a" => 'a', "\b" => 'b', "\t" => 't', "\n" => 'n', "\f" => 'f', "\r" => 'r' );

sub _escaped {
    my ( $character, $format, %also ) = @_;
    my $letter = $escape{$character} // $also{$character};
    return "\\$letter" if defined $letter;
    return $character =~ /[ -~]/ ? "\\$character" : sprintf $format, ord $character;
}

sub perlstring {
    my ($text) = @_;
    return '0' if !defined $text;
    my @style = utf8::is_utf8($text) ? ( '\x{%x}', "\e" => 'e' ) : '\%03o';
    return q{"} . $text =~ s/([^ -~]|["\\\$\@])/_escaped( $1, @style )/ger . q{"};
}

sub cstring {
    my ($text) = @_;
    return '0'          if !defined $text;
    utf8::encode($text) if utf8::is_utf8($text);
    $text =~ s/([^ -~]|["\\])/_escaped( $1, '\%03o', "\013" => 'v' )/ge;
    return q{"} . $text =~ s/[?](?=[?].)/\\077/gr . q{"};
}

sub cchar {
    my $text = length $_[0] ? $_[0] : "\0";
    utf8::encode($text) if utf8::is_utf8($text);
    return q{'} . substr( $text, 0, 1 ) =~ s/([^ -~]|['\\])/_escaped( $1, '\%03o', "\013" => 'v' )/er . q{'};
}

sub B::OBJECT::DESTROY { }

sub B::OBJECT::AUTOLOAD {
    _fail("$B::OBJECT::AUTOLOAD is not supported by Skein, whose B only describes values");
}

sub B::SV::object_2svref { ${ $_[0] } }
sub B::SV::FLAGS         { _flags( ${ $_[0] } ) }
sub B::SV::REFCNT        { _reference_count( $_[0] ) }
sub B::SV::IOK           { $_[0]->FLAGS & SVf_IOK }
sub B::SV::NOK           { $_[0]->FLAGS & SVf_NOK }
sub B::SV::POK           { $_[0]->FLAGS & SVf_POK }
sub B::SV::ROK           { $_[0]->FLAGS & SVf_ROK }
sub B::SV::TRUE          { !!${ ${ $_[0] } } }
sub B::PVMG::SvSTASH     { _object_or_null( _class_of( ${ $_[0] } ) ) }

{
    no overloading;
    sub B::IV::RV        { svref_2object( ${ ${ $_[0] } } ) }
    sub B::IV::IV        { int ${ ${ $_[0] } } }
    sub B::IV::int_value { $_[0]->IV }
    sub B::NV::NV        { 0 + ${ ${ $_[0] } } }
    sub B::PV::PV        { $_[0]->POK ? "${ ${ $_[0] } }" : undef }
    sub B::AV::FILL      { $#{ ${ $_[0] } } }
    sub B::AV::ARRAY     { map { svref_2object( \$_ ) } @{ ${ $_[0] } } }
    sub B::GV::NAME      { *{ ${ $_[0] } }{NAME} }
    sub B::GV::AV        { _object_or_null( *{ ${ $_[0] } }{ARRAY} ) }
    sub B::GV::HV        { _object_or_null( *{ ${ $_[0] } }{HASH} ) }
    sub B::GV::CV        { _object_or_null( *{ ${ $_[0] } }{CODE} ) }
    sub B::GV::IO        { _object_or_null( *{ ${ $_[0] } }{IO} ) }
    sub B::GV::FORM      { _object_or_null( *{ ${ $_[0] } }{FORMAT} ) }
}

sub B::HV::NAME     { _package_name( ${ $_[0] } ) }
sub B::GV::SV       { _object_or_null( _scalar_of( ${ $_[0] } ) ) }
sub B::GV::STASH    { _object_or_null( _home_of( ${ $_[0] } ) ) }
sub B::GV::SAFENAME { $_[0]->NAME =~ s/\A([\0-\x1f])/'^' . chr( 64 + ord $1 )/er }
sub B::GV::GvFLAGS  { _glob_flags( ${ $_[0] } ) }
sub B::GV::EGV      { $_[0] }
sub B::GV::FILE     { $_[0]->CV->isa('B::CV') ? $_[0]->CV->FILE : undef }
sub B::GV::LINE     { $_[0]->CV->isa('B::CV') && ( _source_of( ${ $_[0]->CV } ) )[2] || 0 }
sub B::GV::is_empty { !!0 }
sub B::IO::IoFLAGS  { ( _state_of( ${ $_[0] } ) )[0] }
sub B::IO::IoTYPE   { ( _state_of( ${ $_[0] } ) )[1] }
sub B::IO::LINES    { ( _state_of( ${ $_[0] } ) )[2] }
sub B::CV::GV       { svref_2object( _glob_of( ${ $_[0] } ) ) }
sub B::CV::STASH    { _object_or_null( ( _source_of( ${ $_[0] } ) )[0] ) }
sub B::CV::FILE     { ( _source_of( ${ $_[0] } ) )[1] }
sub B::CV::CvFLAGS  { _sub_flags( ${ $_[0] } ) }
sub B::CV::XSUB     { $_[0]->CvFLAGS & CVf_ISXSUB ? 0 + ${ $_[0] } : 0 }
sub B::CV::PV       { prototype ${ $_[0] } }

# A sub's ops are shown as just its statements. That is all that Test2, Sub::Info, Sub::Identify and Future ask of them,
# to learn its lines; any other question about an op dies.
sub B::CV::START {
    my ( $stash, $file, @lines ) = _source_of( ${ $_[0] } );
    my $op = bless \( my $null = 0 ), 'B::NULL';
    for my $line ( reverse @lines ) {
        my $statement = { stash => $stash, file => $file, line => $line, next => $op };
        $op = bless \$statement, 'B::COP';
    }
    return $op;
}
sub B::CV::ROOT     { $_[0]->START }    # Modules ask whether it is a B::NULL, to tell a declaration from a definition.
sub B::COP::name    {'nextstate'}
sub B::COP::file    { ${ $_[0] }->{file} }
sub B::COP::line    { ${ $_[0] }->{line} }
sub B::COP::next    { ${ $_[0] }->{next} }
sub B::COP::stash   { svref_2object( ${ $_[0] }->{stash} ) }
sub B::COP::stashpv { $_[0]->stash->NAME }

1;
