# Once only daemons are left, the program ends without giving them another turn.
use v5.36;
use Skein;

END { say 'END' }
(spawn { say 'a daemon ran' })->daemon(1);
say 'main';
