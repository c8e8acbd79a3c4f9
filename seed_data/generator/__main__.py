"""`python -m seed_data.generator [OUT_DIR]`"""

import argparse
from pathlib import Path

from .build import build_files


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m seed_data.generator", description="Write the demo dataset.")
    parser.add_argument("out_dir", nargs="?", type=Path, default=Path(__file__).parent.parent)
    out_dir: Path = parser.parse_args().out_dir
    for name, content in build_files().items():
        path = out_dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content, encoding="utf-8", newline="\n")
        print(path)


if __name__ == "__main__":
    main()
