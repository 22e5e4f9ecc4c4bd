# CHECK chooses what becomes of a character or a byte that the encoding lacks.
use v5.36;
use Encode qw(:fallbacks decode encode);

for my $check ( FB_DEFAULT, FB_PERLQQ, FB_HTMLCREF, FB_XMLCREF, sub ($code) {"<$code>"} ) {
    say encode( 'ascii', "a\x{263a}b", $check );
}
printf "%vx\n", decode( 'UTF-8', "a\xffb" );

my $partial = "ok\xe2\x82";
say decode( 'UTF-8', $partial, FB_QUIET ), ' leaves ', length $partial;

my $bad = "\xe9!";
eval { decode( 'UTF-8', $bad, FB_CROAK ); 1 } or say $@ =~ s/ at .*//sr;
