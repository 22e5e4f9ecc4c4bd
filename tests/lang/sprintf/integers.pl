# Integer conversions take flags, a width and a precision.
use v5.36;

say sprintf '[%d] [%5d] [%-5d] [%05d] [%+d] [% d] [%.3d] [%d]', 1, 2, 3, -4, 5, 6, 7, 8.9;
say sprintf '[%x] [%X] [%#x] [%o] [%#o] [%b] [%#010b] [%c] [%%]', 255, 255, 255, 8, 8, 5, 5, 65;
say sprintf '[%u] [%x] [%ld] [%s]', -1, -1, -9223372036854775808, 18446744073709551615;
