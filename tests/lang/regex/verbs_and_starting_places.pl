# A leading verb is not reached where the match cannot start, and a verb in a negative assertion fails only that assertion.
use v5.36;

my @cases = (
    [ qr/(*COMMIT)abc/,          'xyzabc' ], [ qr/(*COMMIT)abc/,   'xayabc' ], [ qr/(*COMMIT)[a-c]/, '1c' ],
    [ qr/.(*COMMIT)c/,           'cacb' ],   [ qr/\w(*COMMIT)Bab/, 'BaBab' ],  [ qr/(?!aa|(*PRUNE)[a-c]+)-/, 'b-' ],
    [ qr/b(?!(*SKIP)(*F)|\S*) b/, 'bb bbb' ],
);
say "$_->[0]: ", $_->[1] =~ $_->[0] ? "$-[0] to $+[0]" : 'no match' for @cases;
