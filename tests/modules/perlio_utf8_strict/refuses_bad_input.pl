# :utf8_strict dies on ill-formed UTF-8, and on surrogates and noncharacters unless they are allowed.
# needs: libperlio-utf8-strict-perl
use v5.36;

my @inputs = ("caf\xc3\xa9", "a\xe9b", "a\xc3", "\xed\xa0\x80", "\xef\xbf\xbf", "\xc0\x80", "\xf4\x90\x80\x80", "\xe2\x82x");
for my $options (q{}, qw[(allow_surrogates) (allow_noncharacters) (loose) (nonsense)]) {
    for my $bytes (@inputs) {
        my $codes = eval {
            open my $in, "<:utf8_strict$options", \$bytes or die $!;
            sprintf '%vx', scalar <$in>;
        };
        say "$options ", $codes // $@ =~ s/ at .*//sr;
    }
}

open my $file, '+>:utf8_strict', undef or die $!;
print {$file} 'x', "\x{263a}" x 10_000;
seek $file, 0, 0;
say 'characters that straddle a buffer: ', length <$file>;
say join q{ }, PerlIO::get_layers($file);
