# expected output: from a run under perl
# :crlf and :encoding(UTF-8) change what passes, and :pop and :raw take them away.
use v5.36;

open my $file, '+>:crlf:encoding(UTF-8)', undef or die $!;
say join ' ', PerlIO::get_layers($file);
print {$file} "caf\x{e9}\n\x{263a}\n";
seek $file, 0, 0;
say join ' ', map { length } <$file>;

binmode $file, ':pop';
say join ' ', PerlIO::get_layers($file);
binmode $file;
seek $file, 0, 0;
say unpack 'H*', join '', <$file>;

open my $mixed, '<:crlf', \"a\r\nb\nc\rd\r\n" or die $!;
say length, ' ', tell $mixed while <$mixed>;

{
    use open IO => ':utf8';
    open my $default, '+>', undef or die $!;
    open my $memory, '<', \"\xc3\xa9" or die $!;
    say ord getc $memory;
}

local $SIG{__WARN__} = sub ($warning) { print $warning =~ s/ at .*//r };
say open(my $unknown, '<:nonesuch', \'') ? 'opened' : 'refused';
open my $bytes, '>', \my $narrow or die $!;
print {$bytes} "\x{263a}";
say length $narrow;
