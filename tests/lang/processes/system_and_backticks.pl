# Commands see %ENV, use the shell only when they must, and leave their status in $?.
use v5.36;
no warnings 'exec';

$| = 1;
say system('sh', '-c', 'exit 3') >> 8;
say system('kill -TERM $$') & 127;
say system('no-such-program-here'), " $!";
system {'sh'} 'renamed', '-c', 'echo $0';
{
    local $ENV{GREETING} = 'hello';
    print `echo \$GREETING`;
}
print `echo "[\$GREETING]"`;
my @lines = `printf 'a\\nb\\n'`;
say scalar @lines, " $?";
say `no-such-program-here` // 'undef';
say length `head -c 300000 /dev/zero`;
