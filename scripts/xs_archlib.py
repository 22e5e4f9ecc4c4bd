#!/usr/bin/env python3
"""Make the folder that %Config calls archlib, in the build folder or, under `meson install`, in the prefix.

MakeMaker and its kin look there for CORE, which has the headers, and for Config.pm. Installers look there for the
modules that come with perl, so everything else is a link into perl's own archlib.
"""

import argparse
import os
import shutil
from pathlib import Path

OWN = {"CORE", "auto", "Config.pm", "Config_heavy.pl", "Config_git.pl"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("source_root", type=Path)
    parser.add_argument("functions", type=Path, help="the header that xs_headers.py has written")
    parser.add_argument("library_path", help="perl's @INC, with colons between")
    parser.add_argument("--stamp", type=Path, help="a file to touch")
    args = parser.parse_args()
    folder = args.folder if args.stamp else Path(os.environ["MESON_INSTALL_DESTDIR_PREFIX"]) / args.folder

    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(args.source_root / "runtime/xs/include", folder / "CORE")
    shutil.copy2(args.functions, folder / "CORE/skein/functions.h")
    shutil.copy2(args.source_root / "runtime/lib/Config.pm", folder)
    shutil.copy2(args.source_root / "runtime/xs/ld", folder / "CORE")
    candidates = [Path(name) for name in args.library_path.split(":") if name]
    for perls in [path for path in candidates if (path / "Config_heavy.pl").exists() and (path / "B.pm").exists()][:1]:
        for entry in perls.iterdir():
            if entry.name not in OWN:
                (folder / entry.name).symlink_to(entry)
    if args.stamp:
        args.stamp.touch()


if __name__ == "__main__":
    main()
