use v5.36;
my %function = ( lc => \&CORE::lc, push => \&CORE::push, join => \&CORE::join );
my @list;
say $function{lc}->('ABC');
say $function{push}->( \@list, 1, 2 );
say $function{join}->( q{-}, @list );
say prototype $function{push};
eval { $function{push}->( {}, 1 ); 1 } or say $@ =~ s/[ ]at[ ].*//sr;
eval { $function{lc}->( 1, 2 );    1 } or say $@ =~ s/[ ]at[ ].*//sr;
