# strptime is strict about spaces before numbers and about zones, and a space after a number ends a word of the format.
use v5.36;
use Time::Piece;
local $SIG{__WARN__} = sub { };
for (
    [ ' 5',     '%d' ], [ '5 7',   '%H:%M %S' ], [ '5 pm', '%I:%M %p' ], [ '+0130', '%z' ],
    [ '+01:30', '%z' ], [ 'GMT',   '%Z' ],       [ 'UTC',  '%Z' ],       [ ' +12',  '%s' ],
    [ '5x',     '%H%n' ]
    )
{
    say "@$_: ", eval { Time::Piece->strptime(@$_)->epoch } // 'refused';
}
