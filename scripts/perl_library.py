#!/usr/bin/env python3
"""Describe a Perl library from its Config.pm, in lines: version, archname, osvers, and that file's folder's name."""

import argparse
import re
import sys
from pathlib import Path

TABLE = Path(__file__).resolve().parent.parent / "vm/release/releases.def"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library_path", help="perl's @INC, with colons between")
    args = parser.parse_args()
    known = [int(minor) for minor in re.findall(r"^RELEASE\((\d+)", TABLE.read_text(encoding="utf-8"), re.MULTILINE)]
    if not args.library_path:
        print(f"5.{known[0]}.0\nlinux\nunknown\n5.{known[0]}")
        return
    # Debian has a second, smaller library for its installer.
    files = [Path(name) / "Config.pm" for name in args.library_path.split(":") if (Path(name) / "B.pm").exists()]
    if not files or not files[0].exists():
        sys.exit(f"No folder of {args.library_path} has perl's Config.pm and B.pm")
    settings = dict(re.findall(r"^\s*(\w+) => '(.*)',$", files[0].read_text(encoding="utf-8"), re.MULTILINE))
    if int(settings["version"].split(".")[1]) not in known:
        sys.exit(f"{files[0].parent} is the library of Perl {settings['version']}, and Skein needs one of 5.{known[0]} "
                 f"to 5.{known[-1]}: name its folders with -Dperl_library_path")
    print(settings["version"], settings["archname"], settings["osvers"], files[0].parent.name, sep="\n")


if __name__ == "__main__":
    main()
