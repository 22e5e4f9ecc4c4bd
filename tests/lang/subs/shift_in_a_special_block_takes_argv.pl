use v5.36;

BEGIN { @ARGV = qw(a b c d) }
BEGIN { say shift }
INIT  { say pop }
END   { say eval 'shift' }
