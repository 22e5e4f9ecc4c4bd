use v5.36;
use ExtUtils::MakeMaker;
WriteMakefile( NAME => 'Probe', VERSION_FROM => 'Probe.pm' );
