# strftime and mktime carry fields over, and follow $ENV{TZ}.
use v5.36;
use POSIX qw(strftime mktime asctime tzset tzname setlocale LC_ALL);

say setlocale(LC_ALL, 'C');
say setlocale(LC_ALL, 'no_such.locale') // 'refused';
local $ENV{TZ} = 'EST5EDT,M3.2.0,M11.1.0';
tzset;
say join ' ', tzname;
say strftime '%a %F %T day %j', 0, 90, 23, 29, 1, 124;
say strftime '%F %T %z %Z', localtime 1_720_000_000;
say length strftime "\x{263A}%Y", gmtime 0;
say mktime 0, 0, 12, 4, 6, 124;
print asctime gmtime 86_400;
