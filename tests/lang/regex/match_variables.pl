# The special variables describe the last match, in characters.
use v5.36;

"\x{100} key=value;" =~ /((?<name>\w+)=(?<name>\w+))(x)?/;
say join '|', length $`, $&, $', $+, $^N;
say join ',', map { $_ // 'undef' } @-, '/', @+;
say "@{^CAPTURE}";
say "$+{name} @{ $-{name} }";
say join ',', re::regnames(), re::regnames_count(), re::regname('name');
eval { ${ \$1 } = 1 };
print $@ =~ s/ at .*//r;
