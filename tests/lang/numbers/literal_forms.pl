# Numbers are written in four bases, with underscores and exponents.
use v5.36;

say join ' ', 1_000_000, 0xff, 0XFF, 0b1010, 0755, 0o17, 1.5e3, 1E-2, .5, 5., 0x1.8p1;
say join ' ', hex('ff'), hex('0x1F'), oct('755'), oct('0x1f'), oct('0b101'), oct('0o17');
