# splice removes a run of elements and puts others in its place.
use v5.36;

my @array = 'a' .. 'g';
say join('', splice @array, 1, 2), " @array";
say join('', splice @array, 1, 0, 1, 2, 3), " @array";
say scalar(splice @array, -3, 2, 'X'), " @array";
say join('', splice @array, 1, -2), " @array";
say join('', splice @array, 2), " @array";
splice @array, 1, 0, @array;
say "@array";
