# POSIX rounds, splits and classifies numbers.
use v5.36;
use POSIX qw(floor ceil fmod frexp modf round lround isnan signbit fmax strtol strtod DBL_MAX INT_MIN NAN);

say join ' ', floor(-1.5), ceil(-1.5), round(2.5), lround(-2.5), fmod(7.5, 2), fmax(1, 2);
say join ' ', frexp(48), modf(3.25);
say join ' ', isnan(NAN), isnan(1), signbit(-2) ? 'negative' : 'positive';
say join ' ', strtol('0x1Fzz'), strtol('777', 8), strtod('1.5e3 m');
say join ' ', DBL_MAX, INT_MIN;
say eval { POSIX::OPEN_MAX() } // $@ =~ s/, used at .*//sr;
say eval { &floor(1, 2) }      // $@ =~ s/ at .*//sr;
