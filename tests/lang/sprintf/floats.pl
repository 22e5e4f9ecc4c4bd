# Float conversions round to even on the exact binary value.
use v5.36;

say sprintf '[%f] [%.2f] [%8.3f] [%-8.1f] [%+08.2f]', 1.5, 2.675, 3.14159, 2, 3.14159;
say sprintf '[%.0f] [%.0f] [%.0f]', 0.5, 1.5, 2.5;
say sprintf '[%e] [%.2E] [%g] [%g] [%g] [%.17g] [%#g]', 1234.5, 0.00012, 100000, 1000000, 0.00001, 0.1, 1;
say sprintf '[%f] [%d] [%5g]', 9**9**9, 9**9**9, -9**9**9;
