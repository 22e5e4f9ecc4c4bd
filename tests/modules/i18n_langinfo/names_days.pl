# langinfo answers for the locale that setlocale chose.
use v5.36;
use I18N::Langinfo qw(langinfo DAY_1 ABMON_12 RADIXCHAR D_FMT);
use POSIX          qw(setlocale LC_ALL);

setlocale(LC_ALL, 'C');
say langinfo for DAY_1, ABMON_12, RADIXCHAR, D_FMT;
