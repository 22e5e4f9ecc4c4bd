# Time::Piece reads a time by a format, does arithmetic on it, and writes it.
use v5.36;
use Time::Piece;

local $SIG{__WARN__} = sub ($warning) { say $warning =~ s/ at (?!end).*//sr };
for my $case (
    ['2024-02-29 13:05:09 +0130', '%F %T %z'],
    ['3 march 99, 12:30 am',      '%d %B %y, %I:%M %p'],
    ['2023 200',                  '%Y %j'],
    ['1000000000',                '%s'],
    ['2001',                      '%Y-%m-%d'],
    ['2001 or so',                '%Y'],
    ['2001-13',                   '%Y-%m'],
    )
{
    say eval { Time::Piece->strptime(@{$case})->datetime } // $@ =~ s/ at .*//sr;
}
my $time = gmtime 1_706_659_200;
say $time->add_months(1)->strftime('%F %H:%M %Z');
say +($time + 3600)->hms;
