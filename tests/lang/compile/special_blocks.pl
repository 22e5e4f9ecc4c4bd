# Special blocks run by phase: CHECK, UNITCHECK and END newest first.
use v5.36;

say "main in ${^GLOBAL_PHASE}";
END { say 'END 1' }
INIT { say "INIT 1 in ${^GLOBAL_PHASE}" }
CHECK { say "CHECK 1 in ${^GLOBAL_PHASE}" }
UNITCHECK { say 'UNITCHECK 1' }
BEGIN { say "BEGIN 1 in ${^GLOBAL_PHASE}" }
END { say 'END 2' }
INIT { say 'INIT 2' }
CHECK { say 'CHECK 2' }
UNITCHECK { say 'UNITCHECK 2' }
BEGIN { say 'BEGIN 2' }
eval 'say "eval"; UNITCHECK { say "UNITCHECK in eval" } BEGIN { say "BEGIN in eval" } END { say "END in eval" }';
